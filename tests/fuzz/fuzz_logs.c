/* Any bytes give a refusal, or well-formed dialogs. */
#include "fuzz/target.h"

#include <jansson.h>

static void check_turn(const riposte_turn *turn) {
    PROMISE(is_utf8(turn->text));
    if (turn->author) PROMISE(is_utf8(turn->author));
    PROMISE(turn->role == RIPOSTE_AGENT || (!turn->call_count && !turn->unlearned));
    for (size_t i = 0; i < turn->call_count; i++) {
        json_t *arguments = json_loads(turn->calls[i].arguments, 0, NULL);
        PROMISE(json_is_object(arguments) && *turn->calls[i].name && *turn->calls[i].id);
        json_decref(arguments);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const riposte_read_options options[] = {
        {0},
        {0},
        {0},
        {.agents = "Ann,@example.com", .date_order = "mdy", .brand = "Acme"},
        {.question_column = "1", .answer_column = "2", .encoding = "windows-1252"},
        {.text_column = "2", .role_column = "1", .conversation_column = "none"},
    };
    riposte_logs *logs;
    riposte_error error;
    const riposte_read_options *chosen = &options[length % (sizeof options / sizeof *options)];
    if (!is_accepted(riposte_logs_parse("f", bytes, length, chosen, &logs, &error), &error))
        return 0;
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    for (size_t i = 0; i < count; i++) {
        if (dialogs[i].id) PROMISE(is_utf8(dialogs[i].id));
        for (size_t j = 0; j < dialogs[i].turn_count; j++) check_turn(&dialogs[i].turns[j]);
    }
    riposte_logs_free(logs);
    return 0;
}
