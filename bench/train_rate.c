/*
 * Times some updates of the paper's recipe, after a few that warm it up.
 *
 *     bench_train_rate LOGS SCRATCH THREADS UPDATES lstm|blstm|hred|MODEL
 *
 * Given a model, it times rounds of adversarial training. Prints JSON, with the means of training's
 * figures over all the updates.
 */
#include "base/clock.h"
#include "check.h"

#include <string.h>
#include <time.h>

enum { WARM_UP = 5 };

typedef struct {
    double seconds, cpu_seconds, words;
} moment;

typedef struct {
    long wanted, done;
    moment start;
} stopwatch;

static bool watch(const riposte_progress *progress, void *user) {
    stopwatch *self = user;
    if (progress->kind != RIPOSTE_PROGRESS_STEP || !(progress->words_per_s > 0)) return true;
    if (progress->epoch > 1) return false;
    moment now = {rp_clock(), (double)clock() / CLOCKS_PER_SEC,
                  progress->words_per_s * progress->train_s};
    if (++self->done == WARM_UP) self->start = now;
    if (self->done < WARM_UP + self->wanted) return true;
    printf("{\"words\": %.0f, \"seconds\": %f, \"cpu_seconds\": %f", now.words - self->start.words,
           now.seconds - self->start.seconds, now.cpu_seconds - self->start.cpu_seconds);
    for (size_t i = 0; i < progress->figure_count; i++)
        printf(", \"%s\": %f", progress->figures[i].name, progress->figures[i].value);
    puts("}");
    exit(0); /* spares the judging and saving that a stop would bring */
}

static riposte_system system_named(const char *name) {
    if (strcmp(name, "lstm") == 0) return RIPOSTE_SYSTEM_LSTM;
    if (strcmp(name, "blstm") == 0) return RIPOSTE_SYSTEM_BLSTM;
    return strcmp(name, "hred") == 0 ? RIPOSTE_SYSTEM_HRED : RIPOSTE_SYSTEM_AUTO;
}

int main(int argc, const char **argv) {
    if (argc != 6) {
        fprintf(stderr, "usage: %s LOGS SCRATCH THREADS UPDATES lstm|blstm|hred|MODEL\n", argv[0]);
        return 2;
    }
    stopwatch timer = {strtol(argv[4], NULL, 10)};
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    options.paper_recipe = options.pretokenized = true;
    options.threads = (int)strtol(argv[3], NULL, 10);
    options.progress = watch;
    options.progress_user = &timer;
    options.system = system_named(argv[5]);
    if (options.system == RIPOSTE_SYSTEM_AUTO) {
        options.from = argv[5];
        options.adversarial = true;
        options.similarity_weight = 0;
    }
    riposte_error error;
    riposte_logs *logs;
    size_t count;
    check(riposte_logs_read(&argv[1], 1, NULL, &logs, &error), &error);
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    options.dev = dialogs; /* so that none is set aside, and the words are the peer's */
    options.dev_count = 1;
    check(riposte_train(dialogs, count, &options, argv[2], &error), &error);
    riposte_logs_free(logs);
    fprintf(stderr, "an epoch has fewer than %ld updates\n", WARM_UP + timer.wanted);
    return 1;
}
