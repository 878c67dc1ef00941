/* Choosing matches that cover each word at most once. */
#ifndef RP_METRICS_METEOR_ALIGN_H
#define RP_METRICS_METEOR_ALIGN_H

#include "metrics/meteor/matches.h"

/* One thread's working memory. */
typedef struct rp_aligner rp_aligner;

riposte_status rp_aligner_create(rp_pool *pool, rp_aligner **aligner, riposte_error *error);

typedef struct {
    const rp_match *const *matches; /* they last until the aligner's next call */
    size_t count;
    size_t chunks; /* runs of matches that are adjacent on both sides */
} rp_alignment;

/* METEOR's beam search, which prefers more words covered, then fewer chunks, then less distance.
 * `matches` are as rp_find_matches gives them, for sentences of these `lengths`. */
rp_alignment rp_align(rp_aligner *aligner, const rp_match *matches, size_t count,
                      const size_t lengths[RP_SIDES]);

#endif
