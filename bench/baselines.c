/*
 * Times training steps of ffnn and memnet, and writes their first weights and their batches for
 * bench/baselines.py, which runs this.
 *
 *     bench_baselines OUT THREADS LOGS KB...
 */
#include "base/clock.h"
#include "base/stored.h"
#include "task/neural/model.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 32, MOST_STEPS = 900 };

/* For each question, its bags are its turns, its entities, and two for each option. */
static riposte_status put_questions(rp_pool *pool, const rp_question *questions, size_t count,
                                    const rp_section *out, riposte_error *error) {
    rp_sequences bags = {0};
    RP_ARRAY(int) sizes = {0};
    for (const rp_question *question = questions; question < questions + count; question++) {
        RP_PUSH(pool, sizes, question->turn_count);
        RP_PUSH(pool, sizes, question->option_count);
        RP_TRY(rp_sequences_add(pool, &bags, -1, question->turns, question->turn_count, error));
        RP_TRY(rp_sequences_add(pool, &bags, -1, &question->entities, 1, error));
        for (int i = 0; i < question->option_count; i++) {
            rp_phrase own[] = {question->options[i].words, question->options[i].entities};
            RP_TRY(rp_sequences_add(pool, &bags, -1, own, RP_COUNT(own), error));
        }
    }
    RP_TRY(rp_put_vector(out, "sizes", RP_I32, sizes.items, sizes.count, error));
    RP_TRY(rp_put_vector(out, "words", RP_I32, bags.words.items, bags.words.count, error));
    return rp_put_vector(out, "starts", RP_I32, bags.starts.items, bags.starts.count, error);
}

/* One thread is timed by its CPU time, which other work on the machine disturbs less. */
static double seconds(int threads) {
    return threads == 1 ? (double)clock() / CLOCKS_PER_SEC : rp_clock();
}

static riposte_status time_steps(rp_scorer_design design, int threads, const rp_question *questions,
                                 size_t steps, const rp_section *root, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_scorer scorer = {design, {&pool, .training = true}};
    rp_section out = rp_section_of(root, rp_baseline_name(&design));
    rp_compute *compute;
    rp_optimiser optimiser;
    RP_TRY(rp_scorer_declare(&scorer, error));
    RP_TRY(rp_network_save(&scorer.network, &out, error));
    RP_TRY(rp_compute_open(&pool, threads, &compute, error));
    RP_TRY(rp_optimiser_open(&pool, &scorer.network, rp_scorer_optimiser, &optimiser, error));
    double start = seconds(threads), first_loss = 0, total_loss = 0;
    for (size_t step = 0; step < steps; step++) {
        rp_quiz quiz = {questions + step * BATCH, BATCH, true};
        RP_TRY(rp_scorer_run(&scorer, compute, &quiz, error));
        RP_TRY(rp_optimiser_update(&optimiser, compute, BATCH, error));
        if (!step) first_loss = quiz.loss / BATCH;
        total_loss += quiz.loss / BATCH;
    }
    printf("%s %f %f %f\n", rp_baseline_name(&design),
           (double)(steps * BATCH) / (seconds(threads) - start), first_loss,
           total_loss / (double)steps);
    return RIPOSTE_OK;
}

static riposte_status run(const char *path, int threads, rp_dialogs dialogs, char **knowledge_files,
                          riposte_error *error) {
    RP_SCOPED_POOL(pool);
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    rp_facts knowledge = {0};
    rp_baseline model = {0};
    rp_questions all = {0}, dev = {0};
    options.threads = threads;
    for (; *knowledge_files; knowledge_files++)
        RP_TRY(rp_knowledge_read(&pool, *knowledge_files, &knowledge, error));
    RP_TRY(rp_baseline_prepare(&pool, &(rp_training){&options, dialogs, .knowledge = &knowledge},
                               &model, &all, &dev, error));
    size_t steps = RP_MIN(all.count / BATCH, (size_t)MOST_STEPS);
    if (!steps) return RP_FAIL(RIPOSTE_BAD_INPUT, "the logs do not fill one batch");
    uint32_t *order;
    rp_question *questions;
    rp_section root;
    RP_NEW(&pool, order, all.count);
    RP_NEW(&pool, questions, all.count);
    rp_random_permutation(&(rp_random){1}, order, all.count);
    for (size_t i = 0; i < all.count; i++) questions[i] = all.items[order[i]];
    RP_TRY(rp_store_create(&pool, &root, error));
    RP_TRY(put_questions(&pool, questions, steps * BATCH, &root, error));
    for (int memory = 0; memory < 2; memory++) {
        rp_scorer_design design = rp_usual_scorer(memory);
        design.features = (int)model.features.keys.count + 1;
        RP_TRY(time_steps(design, threads, questions, steps, &root, error));
    }
    return rp_store_write(root.store, path, error);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: bench_baselines OUT THREADS LOGS KB...\n", stderr);
        return 2;
    }
    riposte_error error;
    riposte_logs *logs = NULL;
    riposte_status status =
        riposte_logs_read((const char *const *)argv + 3, 1, NULL, &logs, &error);
    if (status == RIPOSTE_OK) {
        rp_dialogs dialogs;
        dialogs.items = riposte_logs_dialogs(logs, &dialogs.count);
        status = run(argv[1], (int)strtol(argv[2], NULL, 10), dialogs, argv + 4, &error);
    }
    riposte_logs_free(logs);
    if (status != RIPOSTE_OK) fprintf(stderr, "%s\n", error.message);
    return status != RIPOSTE_OK;
}
