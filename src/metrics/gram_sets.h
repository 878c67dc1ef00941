/*
 * Sentences as bit sets. Each n-gram has a bit for its first use in a sentence, one for its second,
 * and so on, so BLEU's clipped match count is the population count of two ANDed sets. A bit that
 * only one sentence would set is left out.
 */
#ifndef RP_METRICS_GRAM_SETS_H
#define RP_METRICS_GRAM_SETS_H

#include "metrics/sentence.h"

/* 64 bits of a set, not all 0. */
typedef struct {
    uint64_t bits;
    size_t place;
} rp_set_word;

/* The words of order k are words[starts[k][s]] up to words[starts[k][s + 1]], for sentence s. */
typedef struct {
    RP_ARRAY(rp_set_word) words;
    size_t *starts[RP_ORDERS];
    size_t width; /* every place is below this; no two orders share one */
} rp_gram_sets;

riposte_status rp_gram_sets_make(rp_pool *pool, rp_sentences sentences, rp_gram_sets *sets,
                                 riposte_error *error);

#endif
