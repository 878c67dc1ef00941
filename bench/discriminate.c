/*
 * How easily a newly trained discriminator tells a system's replies from people's.
 *
 *     bench_discriminate LOGS REPLIES...
 *
 * LOGS is tokenised, and each REPLIES file has a line for each of its agent turns. For each file,
 * a discriminator learns on one half of the turns and is tested on the other, both ways round.
 */
#include "base/file.h"
#include "generate/discriminator.h"

#include <string.h>

enum { VOCABULARY = 20000, CONTEXT_WORDS = 128, EMBEDDING = 128, BATCH = 16, EPOCHS = 2 };

static riposte_status read_replies(rp_pool *pool, const rp_coder *coder, const char *path,
                                   size_t count, rp_phrase **replies, riposte_error *error) {
    rp_buffer file;
    RP_TRY(rp_file_read(pool, path, SIZE_MAX, &file, error));
    RP_NEW(pool, *replies, count);
    for (size_t i = 0; i < count; i++) {
        const char *line = strsep(&file.items, "\n");
        if (!file.items)
            return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: fewer lines than agent turns", path);
        RP_TRY(rp_code_reply(pool, coder, line, &(*replies)[i], error));
    }
    return RIPOSTE_OK;
}

/* Adds the right verdicts on the half that was not learned. */
static riposte_status try_half(const rp_coder *coder, rp_pairs pairs, const rp_phrase *made,
                               int learned_half, double *right, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_discriminator discriminator = {{&pool, .training = true}};
    rp_compute *compute;
    rp_optimiser optimiser;
    RP_TRY(rp_compute_open(&pool, 1, &compute, error));
    RP_TRY(rp_discriminator_declare(&discriminator, rp_vocabulary_size(coder->vocabulary),
                                    EMBEDDING, RP_DISCRIMINATOR_CELLS, error));
    RP_TRY(rp_optimiser_open(&pool, &discriminator.network, rp_discriminator_optimiser, &optimiser,
                             error));
    for (int epoch = 0; epoch <= EPOCHS; epoch++) {
        bool learning = epoch < EPOCHS;
        double right_in_training = 0;
        for (size_t first = learning == learned_half ? 0 : BATCH; first < pairs.count;
             first += 2 * BATCH) {
            rp_pairs some = rp_pairs_slice(pairs, first, BATCH);
            RP_TRY(rp_discriminate_pairs(&discriminator, compute, some, made + first, learning,
                                         learning ? &right_in_training : right, error));
            if (learning)
                RP_TRY(rp_optimiser_update(&optimiser, compute, 2 * (double)some.count, error));
        }
    }
    return RIPOSTE_OK;
}

static riposte_status measure(rp_dialogs dialogs, char **paths, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_vocabulary vocabulary;
    rp_coder coder = {&vocabulary, rp_style_pretokenized(), CONTEXT_WORDS};
    rp_pairs pairs;
    RP_TRY(rp_vocabulary_learn(&pool, dialogs, coder.style, VOCABULARY, NULL, NULL, &vocabulary,
                               error));
    RP_TRY(rp_code_pairs(&pool, &coder, dialogs, &pairs, error));
    for (; *paths; paths++) {
        rp_phrase *made;
        double right = 0, verdicts = 2 * (double)pairs.count;
        RP_TRY(read_replies(&pool, &coder, *paths, pairs.count, &made, error));
        for (int half = 0; half < 2; half++)
            RP_TRY(try_half(&coder, pairs, made, half, &right, error));
        double accuracy = right / verdicts;
        printf("%s: accuracy %.3f ± %.3f\n", *paths, accuracy,
               1.96 * sqrt(accuracy * (1 - accuracy) / verdicts));
    }
    return RIPOSTE_OK;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: bench_discriminate LOGS REPLIES...\n", stderr);
        return 2;
    }
    riposte_error error;
    riposte_logs *logs = NULL;
    riposte_status status =
        riposte_logs_read((const char *const *)argv + 1, 1, NULL, &logs, &error);
    if (status == RIPOSTE_OK) {
        rp_dialogs dialogs;
        dialogs.items = riposte_logs_dialogs(logs, &dialogs.count);
        status = measure(dialogs, argv + 2, &error);
    }
    riposte_logs_free(logs);
    if (status != RIPOSTE_OK) fprintf(stderr, "%s\n", error.message);
    return status != RIPOSTE_OK;
}
