/* Rows of token ids, and the numbering of their n-grams. */
#ifndef RP_METRICS_SENTENCE_H
#define RP_METRICS_SENTENCE_H

#include "base/lexicon.h"

enum { RP_ORDERS = 4 };

/* Any ids but RP_ABSENT. */
typedef struct {
    const uint32_t *ids;
    size_t count;
} rp_sentence;

typedef struct {
    const rp_sentence *items;
    size_t count;
} rp_sentences;

/* Turns words into ids, adding new ones to `lexicon`. Both grow in `pool`. */
riposte_status rp_sentence_of_words(rp_pool *pool, rp_lexicon *lexicon, const rp_span *words,
                                    size_t count, rp_sentence *sentence, riposte_error *error);

/* The most tokens that any of them has. */
size_t rp_longest(rp_sentences sentences);

/* How many n-grams of `order` + 1 words a sentence of this length has. */
static inline size_t rp_gram_count(size_t length, int order) {
    return length > (size_t)order ? length - (size_t)order : 0;
}

/* An n-gram is known by the number of all but its last token (RP_ABSENT for none), and that one. */
static inline uint64_t rp_gram_key(uint32_t prefix, uint32_t token) {
    return (uint64_t)prefix << 32 | token;
}

/* Fetches what a large table needs to look up a sentence's n-grams, so that the waits for memory
 * overlap. `grams` is as below, and may hold RP_ABSENT. */
void rp_fetch_grams(const rp_numbering *numbering, rp_sentence sentence, int order,
                    const uint32_t *grams);

/* Numbers a sentence's n-grams of `order` + 1 words. For an order above 0, `grams` comes in with
 * the numbers of the order below, one for each starting position. */
riposte_status rp_number_grams(rp_pool *pool, rp_numbering *numbering, rp_sentence sentence,
                               int order, uint32_t *grams, riposte_error *error);

#endif
