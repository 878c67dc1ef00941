#include "logs/reading.h"

static void release(void *logs) {
    riposte_logs_free(logs);
}

riposte_status try_reading(const char *content, const riposte_read_options *options,
                           const riposte_logs **logs) {
    riposte_logs *made;
    riposte_status status =
        riposte_logs_parse("f", content, strlen(content), options, &made, &test_error);
    REQUIRE(rp_pool_defer(test_pool(), release, made));
    *logs = made;
    return status;
}

const riposte_logs *read_logs(const char *content, const riposte_read_options *options) {
    const riposte_logs *logs;
    ASSERT_OK(try_reading(content, options, &logs));
    return logs;
}

const char *picture_of(const riposte_logs *logs) {
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    rp_buffer picture = {0};
    APPEND(&picture, "%s", "");
    for (size_t i = 0; i < count; i++) {
        if (i) APPEND(&picture, "||");
        for (size_t j = 0; j < dialogs[i].turn_count; j++) {
            const riposte_turn *turn = &dialogs[i].turns[j];
            APPEND(&picture, "%s%c:%s", j ? "|" : "", turn->unlearned ? 'a' : "UAT"[turn->role],
                   turn -> text);
            for (size_t k = 0; k < turn->call_count; k++)
                APPEND(&picture, "%s%s", turn->calls[k].name, turn->calls[k].arguments);
        }
    }
    return picture.items;
}

size_t noted(const riposte_logs *logs, const char *words) {
    const riposte_log_file *file = riposte_logs_files(logs, &(size_t){0});
    for (size_t i = 0; i < file->note_count; i++)
        if (strstr(file->notes[i].reason, words)) return file->notes[i].count;
    return 0;
}

bool warned(const riposte_logs *logs, const char *words) {
    const riposte_log_file *file = riposte_logs_files(logs, &(size_t){0});
    for (size_t i = 0; i < file->warning_count; i++)
        if (strstr(file->warnings[i], words)) return true;
    return false;
}

const riposte_dialog *dialog_at(const riposte_logs *logs, size_t index) {
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    REQUIRE(index < count);
    return &dialogs[index];
}
