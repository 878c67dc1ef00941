/* Finding replies, by beam search or by sampling. The model must be loaded or frozen. */
#ifndef RP_GENERATE_SEARCH_H
#define RP_GENERATE_SEARCH_H

#include "generate/seq2seq.h"

typedef struct {
    int count; /* replies for each context */
    int max_words;
    float word_bonus;

    int beam;
    bool no_repeats; /* no three words in a row come twice */

    float temperature; /* above 0: sample, and ignore the beam */
    uint64_t seed;
    bool may_be_empty; /* for samples */
} rp_search;

typedef struct {
    rp_phrase reply;
    float log_probability; /* its end included */
    float score;           /* with the bonus for each word and the end; -INFINITY: no reply */
} rp_found;

/* Gives `count` results for each context, best first, in `pool`. */
riposte_status rp_search_replies(rp_pool *pool, const rp_seq2seq *model, rp_compute *compute,
                                 const rp_search *search, const rp_phrase *contexts, size_t count,
                                 rp_found **found, riposte_error *error);

/* The search that a model's design asks for. */
rp_search rp_usual_search(const rp_design *design);

#endif
