#include "metrics/variety.h"

enum { DISTINCT_1, DISTINCT_2, DISTINCT_REPLIES, COMMONEST, MEAN_WORDS, MEASURES };

static const char *const names[MEASURES] = {"distinct_1", "distinct_2", "distinct_replies",
                                            "commonest_reply_share", "mean_words"};

static riposte_status count_grams(rp_sentences replies, double *values, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_numbering grams[2] = {0};
    double totals[2] = {0};
    uint32_t *numbers;
    RP_NEW(&pool, numbers, rp_longest(replies));
    for (size_t i = 0; i < replies.count; i++)
        for (int order = 0; order < 2; order++) {
            RP_TRY(rp_number_grams(&pool, &grams[order], replies.items[i], order, numbers, error));
            totals[order] += (double)rp_gram_count(replies.items[i].count, order);
        }
    for (int order = 0; order < 2; order++)
        values[DISTINCT_1 + order] = (double)grams[order].keys.count / fmax(totals[order], 1);
    values[MEAN_WORDS] = totals[0] / (double)replies.count;
    return RIPOSTE_OK;
}

static riposte_status count_replies(rp_sentences replies, double *values, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_numbering distinct = {0};
    size_t *uses, most = 0;
    RP_NEW(&pool, uses, replies.count);
    for (size_t i = 0; i < replies.count; i++) {
        uint64_t key = rp_hash(replies.items[i].ids, replies.items[i].count * sizeof(uint32_t));
        uint32_t number;
        RP_TRY(rp_numbering_add(&pool, &distinct, key, &number, error));
        if (++uses[number] > most) most = uses[number];
    }
    values[DISTINCT_REPLIES] = (double)distinct.keys.count / (double)replies.count;
    values[COMMONEST] = (double)most / (double)replies.count;
    return RIPOSTE_OK;
}

riposte_status rp_add_variety(const rp_corpus *corpus, rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    double *by_measure;
    RP_NEW(&pool, by_measure, MEASURES * corpus->system_count);
    for (size_t s = 0; s < corpus->system_count; s++) {
        double values[MEASURES];
        RP_TRY(count_grams(rp_corpus_replies(corpus, s), values, error));
        RP_TRY(count_replies(rp_corpus_replies(corpus, s), values, error));
        for (int m = 0; m < MEASURES; m++) by_measure[m * corpus->system_count + s] = values[m];
    }
    for (int m = 0; m < MEASURES; m++)
        RP_TRY(rp_results_add(results, names[m], by_measure + m * corpus->system_count, error));
    return RIPOSTE_OK;
}
