/* libFuzzer target: any bytes give a one-line refusal or well-formed dialogs. See fuzz.sh. */
#include "riposte.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check(bool holds) {
    if (!holds) abort();
}

static void check_text(const char *text) {
    json_t *valid = json_string(text);
    check(valid);
    json_decref(valid);
}

static void check_turn(const riposte_turn *turn) {
    check_text(turn->text);
    if (turn->author) check_text(turn->author);
    check(turn->role == RIPOSTE_AGENT || (!turn->call_count && !turn->unlearned));
    for (size_t i = 0; i < turn->call_count; i++) {
        json_t *arguments = json_loads(turn->calls[i].arguments, 0, NULL);
        check(json_is_object(arguments) && *turn->calls[i].name && *turn->calls[i].id);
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
    if (riposte_logs_parse("f", bytes, length, chosen, &logs, &error) != RIPOSTE_OK) {
        check(error.status == RIPOSTE_BAD_INPUT && !strchr(error.message, '\n'));
        check_text(error.message);
        return 0;
    }
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    for (size_t i = 0; i < count; i++) {
        if (dialogs[i].id) check_text(dialogs[i].id);
        for (size_t j = 0; j < dialogs[i].turn_count; j++) check_turn(&dialogs[i].turns[j]);
    }
    riposte_logs_free(logs);
    return 0;
}
