/*
 * Training time, peak memory and turns a second of the task engine, on one core, as rows of
 * rows.py.
 *
 *     bench_task_speed DATA
 *
 * DATA holds dstc6-goal and tool-calls. Training includes reading the logs and writing the model. A
 * turn is answered from its whole history, with nothing kept from the turn before.
 */
#include "task/qdlm.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *name, *train, *dev, *knowledge;
} corpus;

static const corpus CORPORA[] = {
    {"DSTC6", "dstc6-goal/train/*", "dstc6-goal/dev/tst[12]*", "dstc6-goal/kb*"},
    {"banks", "tool-calls/banks-train*", "tool-calls/banks-dev*"},
    {"flights", "tool-calls/flights-train*", "tool-calls/flights-dev*"},
    {"restaurants", "tool-calls/restaurants-train*", "tool-calls/restaurants-dev*"},
};

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void free_paths(void *paths) {
    globfree(paths);
}

static void free_logs(void *logs) {
    riposte_logs_free(logs);
}

static void free_model(void *model) {
    riposte_model_free(model);
}

static void free_agent(void *agent) {
    riposte_agent_free(agent);
}

static riposte_status find_files(rp_pool *pool, const char *data, const char *pattern,
                                 glob_t **paths, riposte_error *error) {
    const char *whole = rp_pool_format(pool, "%s/%s", data, pattern);
    RP_NEED(whole);
    RP_NEW(pool, *paths, 1);
    RP_NEED(rp_pool_defer(pool, free_paths, *paths));
    return glob(whole, 0, NULL, *paths) ? RP_FAIL(RIPOSTE_IO, "no file matches %s", whole)
                                        : RIPOSTE_OK;
}

static riposte_status read_dialogs(rp_pool *pool, const char *data, const char *pattern,
                                   const riposte_dialog **dialogs, size_t *count,
                                   riposte_error *error) {
    glob_t *paths;
    riposte_logs *logs;
    RP_TRY(find_files(pool, data, pattern, &paths, error));
    RP_TRY(riposte_logs_read((const char *const *)paths->gl_pathv, paths->gl_pathc, NULL, &logs,
                             error));
    RP_NEED(rp_pool_defer(pool, free_logs, logs));
    *dialogs = riposte_logs_dialogs(logs, count);
    return RIPOSTE_OK;
}

static riposte_status train(const char *data, const corpus *logs, const char *path,
                            riposte_error *error) {
    RP_SCOPED_POOL(pool);
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    const riposte_dialog *dialogs;
    size_t count;
    options.threads = 1;
    if (logs->knowledge) {
        glob_t *paths;
        RP_TRY(find_files(&pool, data, logs->knowledge, &paths, error));
        options.knowledge_files = (const char *const *)paths->gl_pathv;
        options.knowledge_file_count = paths->gl_pathc;
    }
    RP_TRY(read_dialogs(&pool, data, logs->train, &dialogs, &count, error));
    return riposte_train(dialogs, count, &options, path, error);
}

/* Answers each DSTC6 example, or every agent turn of other logs, for about a second. */
static riposte_status answer(const char *data, const corpus *logs, const char *path, double *rate,
                             riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_ARRAY(riposte_dialog) turns = {0};
    const riposte_dialog *dialogs;
    size_t count, answered = 0;
    RP_TRY(read_dialogs(&pool, data, logs->dev, &dialogs, &count, error));
    for (const riposte_dialog *dialog = dialogs; dialog < dialogs + count; dialog++)
        for (size_t end = dialog->candidate_count ? dialog->turn_count : 1;
             end <= dialog->turn_count; end++)
            if (dialog->turns[end - 1].role == RIPOSTE_AGENT)
                RP_PUSH(&pool, turns, (riposte_dialog){dialog->turns, end});
    riposte_model *model;
    riposte_agent *agent;
    RP_TRY(riposte_model_open(path, &model, error));
    RP_NEED(rp_pool_defer(&pool, free_model, model));
    RP_TRY(riposte_agent_open((const riposte_model *[]){model}, 1, &agent, error));
    RP_NEED(rp_pool_defer(&pool, free_agent, agent));
    riposte_reply_options options = RIPOSTE_REPLY_DEFAULTS;
    const riposte_answer *answers;
    options.threads = 1;
    double start = cpu_seconds();
    for (; cpu_seconds() - start < 1; answered += turns.count)
        RP_TRY(riposte_agent_reply(agent, turns.items, turns.count, &options, &answers, error));
    *rate = (double)answered / (cpu_seconds() - start);
    return RIPOSTE_OK;
}

static riposte_status measure(const char *data, const corpus *logs, const char *path,
                              riposte_error *error) {
    struct rusage usage;
    double start = cpu_seconds(), rate;
    RP_TRY(train(data, logs, path, error));
    double seconds = cpu_seconds() - start;
    getrusage(RUSAGE_SELF, &usage);
    RP_TRY(answer(data, logs, path, &rate, error));
    printf(
        "{\"work\": \"Replying with `qdlm`, %s, one core\", \"unit\": \"turns/s\", \"ours\": %f, "
        "\"check\": \"trains in %.2f s and %ld MB\"}\n",
        logs->name, rate, seconds, usage.ru_maxrss / 1024);
    return RIPOSTE_OK;
}

int main(int argc, char **argv) {
    char path[] = "/tmp/riposte-bench-XXXXXX";
    if (argc != 2) return fputs("usage: bench_task_speed DATA\n", stderr), 2;
    int file = mkstemp(path), status = 0;
    if (file < 0) return perror(path), 1;
    close(file);
    /* A process for each, so that each has its own peak. */
    for (size_t i = 0; i < RP_COUNT(CORPORA) && !status; i++) {
        fflush(stdout);
        pid_t child = fork();
        if (!child) {
            riposte_error error;
            if (measure(argv[1], &CORPORA[i], path, &error) == RIPOSTE_OK) return 0;
            return fprintf(stderr, "%s\n", error.message), 1;
        }
        if (child < 0 || waitpid(child, &status, 0) < 0) status = 1;
    }
    unlink(path);
    return status != 0;
}
