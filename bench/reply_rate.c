/* The library's own speed of replying, with the model loaded and the dialogs in memory.
 * Usage: bench_reply_rate MODEL LOGS THREADS SECONDS */
#include "base/clock.h"
#include "riposte.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(riposte_status status, const riposte_error *error) {
    if (status == RIPOSTE_OK) return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

int main(int argc, const char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: %s MODEL LOGS THREADS SECONDS\n", argv[0]);
        return 2;
    }
    riposte_error error;
    riposte_model *model;
    riposte_agent *agent;
    riposte_logs *logs;
    check(riposte_model_open(argv[1], &model, &error), &error);
    check(riposte_agent_open((const riposte_model *[]){model}, 1, &agent, &error), &error);
    check(riposte_logs_read(&argv[2], 1, NULL, &logs, &error), &error);
    size_t count, replies = 0;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    riposte_reply_options options = RIPOSTE_REPLY_DEFAULTS;
    options.threads = (int)strtol(argv[3], NULL, 10);

    const riposte_answer *answers;
    size_t warm_up = count < 256 ? count : 256;
    check(riposte_agent_reply(agent, dialogs, warm_up, &options, &answers, &error), &error);
    double began = rp_clock(), seconds = strtod(argv[4], NULL);
    clock_t cpu_began = clock();
    do {
        check(riposte_agent_reply(agent, dialogs, count, &options, &answers, &error), &error);
        replies += count;
    } while (rp_clock() - began < seconds);
    printf("{\"replies\": %zu, \"seconds\": %f, \"cpu_seconds\": %f}\n", replies,
           rp_clock() - began, (double)(clock() - cpu_began) / CLOCKS_PER_SEC);
    riposte_logs_free(logs);
    riposte_agent_free(agent);
    riposte_model_free(model);
    return 0;
}
