/* Learns a model from a log file: train LOGS MODEL */
#include <riposte.h>
#include <stdio.h>

static bool show(const riposte_progress *progress, void *user) {
    (void)user;
    if (progress->kind == RIPOSTE_PROGRESS_EPOCH)
        printf("%s: epoch %d\n", progress->stage, progress->epoch);
    return true; /* false would stop, and keep the best model so far */
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: train LOGS MODEL\n", stderr);
        return 2;
    }
    const char *paths[] = {argv[1]};
    riposte_logs *logs = NULL;
    riposte_error error;
    riposte_status status = riposte_logs_read(paths, 1, NULL, &logs, &error);
    if (status == RIPOSTE_OK) {
        size_t count;
        const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
        riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
        options.progress = show;
        status = riposte_train(dialogs, count, &options, argv[2], &error);
    }
    if (status != RIPOSTE_OK) fprintf(stderr, "%s\n", error.message);
    riposte_logs_free(logs);
    return status != RIPOSTE_OK;
}
