/* The library's own speed of replying, with the model loaded and the dialogs in memory.
 * Usage: bench_reply_rate MODEL LOGS THREADS SECONDS [BEAM DIALOGS_A_CALL] */
#include "base/clock.h"
#include "base/pool.h"
#include "check.h"

#include <time.h>

int main(int argc, const char **argv) {
    if (argc != 5 && argc != 7) {
        fprintf(stderr, "usage: %s MODEL LOGS THREADS SECONDS [BEAM DIALOGS_A_CALL]\n", argv[0]);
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
    if (argc == 7) options.beam = (int)strtol(argv[5], NULL, 10);
    size_t each = argc == 7 ? RP_MAX(strtoul(argv[6], NULL, 10), 1UL) : count;

    const riposte_answer *answers;
    size_t warm_up = RP_MIN(RP_MIN(count, each), (size_t)256);
    check(riposte_agent_reply(agent, dialogs, warm_up, &options, &answers, &error), &error);
    double began = rp_clock(), seconds = strtod(argv[4], NULL);
    clock_t cpu_began = clock();
    do {
        for (size_t first = 0; first < count; first += each)
            check(riposte_agent_reply(agent, dialogs + first, RP_MIN(each, count - first), &options,
                                      &answers, &error),
                  &error);
        replies += count;
    } while (rp_clock() - began < seconds);
    printf("{\"replies\": %zu, \"seconds\": %f, \"cpu_seconds\": %f}\n", replies,
           rp_clock() - began, (double)(clock() - cpu_began) / CLOCKS_PER_SEC);
    riposte_logs_free(logs);
    riposte_agent_free(agent);
    riposte_model_free(model);
    return 0;
}
