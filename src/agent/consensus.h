/* Combining several models' replies, and their scores of candidates. */
#ifndef RP_AGENT_CONSENSUS_H
#define RP_AGENT_CONSENSUS_H

#include "agent/propose.h"

/* What one model says of one dialog. */
typedef struct {
    riposte_answer list;
    riposte_texts
        samples; /* of a generator: never chosen, but what the list's replies are held against */
} rp_opinion;

/* Fills every `stride`th opinion, one for each unmasked context. */
riposte_status rp_form_opinions(const rp_proposer *proposer, rp_dialogs contexts,
                                rp_opinion *opinions, size_t stride, riposte_error *error);

/* Makes one answer, of at most `wanted` replies, from each model's opinion. Free text is chosen by
 * minimum Bayes risk. Once a task model takes part it is a vote, since a call that is nearly right
 * is wrong. */
riposte_status rp_consensus(rp_pool *pool, const riposte_model *const *models,
                            const rp_opinion *opinions, size_t count, size_t wanted,
                            riposte_answer *answer, riposte_error *error);

/* Adds one model's scores to `sums`, with mean 0 and deviation 1, as each system has its own scale.
 * A candidate that the model rules out counts as below all the others. */
void rp_add_standard_scores(const double *scores, size_t count, double *sums);

#endif
