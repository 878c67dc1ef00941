#include "generate/tiny.h"

const rp_phrase tiny_contexts[TINY_PAIRS] = {{(const int[]){2, 4, 5, 3, 6, 2, 7, 0}, 8},
                                             {(const int[]){2, 7}, 2},
                                             {(const int[]){6, 3, 4, 4, 2, 5}, 6}};
const rp_phrase tiny_replies[TINY_PAIRS] = {
    {(const int[]){5, 6, 4}, 3}, {(const int[]){7}, 1}, {(const int[]){0, 4, 6, 7, 5}, 5}};

rp_seq2seq *tiny_generator(riposte_system kind, bool tied, int words) {
    rp_seq2seq *model = test_take(1, sizeof *model);
    model->design =
        (rp_design){kind, .embedding = 3, .cells = 3, .layers = 2, .tied = tied, .pooled = tied};
    model->vocabulary.words.texts.count = (size_t)words;
    model->vocabulary.reply_words = words;
    model->network = (rp_network){test_pool(), .training = true, .random = {kind}};
    ASSERT_OK(rp_seq2seq_declare(model, &test_error));
    return model;
}

float *reply_losses(const rp_seq2seq *model, const rp_exercise *exercise, bool learning,
                    rp_noise noise) {
    RP_SCOPED_POOL(pool);
    float *losses, *kept = test_take((size_t)exercise->reply_count, sizeof *kept);
    ASSERT_OK(rp_reply_losses(&(rp_pass){model, exact_compute(), &pool, learning, noise}, exercise,
                              &losses, &test_error));
    return memcpy(kept, losses, (size_t)exercise->reply_count * sizeof *kept);
}
