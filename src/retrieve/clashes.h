/*
 * Which sentences go together. A team that writes "sorry" seldom goes on to "apologies", and never
 * says "hello" last: two words clash if replies hold them, in that order and in different
 * sentences, far less often than chance would have it. So do any two forms of one word, unless it
 * is among the very commonest. Read-only.
 */
#ifndef RP_RETRIEVE_CLASHES_H
#define RP_RETRIEVE_CLASHES_H

#include "retrieve/phrasebook.h"

enum { RP_CLASHING_WORDS = 512 }; /* the commonest, which the table covers */

typedef struct {
    const uint32_t *places; /* by word: among the commonest, or RP_CLASHING_WORDS */
    const uint32_t *stems;  /* by word: the same for words that begin alike */
    const uint8_t *table;   /* by the earlier word's place and the later one's */
} rp_clashes;

riposte_status rp_clashes_learn(const rp_phrasebook *book, const rp_section *out,
                                riposte_error *error);
riposte_status rp_clashes_load(const rp_section *in, const rp_phrasebook *book, rp_clashes *clashes,
                               riposte_error *error);

/* Whether one sentence may stand somewhere after another. */
bool rp_may_follow(const rp_clashes *clashes, rp_list earlier_words, rp_list later_words);

#endif
