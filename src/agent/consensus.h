/* Combining several models' replies, and their scores of candidates. */
#ifndef RP_AGENT_CONSENSUS_H
#define RP_AGENT_CONSENSUS_H

#include "agent/model.h"

/* The replies that each model puts forward, as in the paper. A beam as wide as the list gives
 * blander ones. */
enum { RP_CONSENSUS_LIST = 20, RP_CONSENSUS_BEAM = 5 };

/* Makes one answer, of at most `wanted` replies, from each model's finished one. Free text is
 * chosen by minimum Bayes risk. Once a task model takes part it is a vote, since a call that is
 * nearly right is wrong. */
riposte_status rp_consensus(rp_pool *pool, const riposte_model *const *models,
                            const riposte_answer *opinions, size_t count, size_t wanted,
                            riposte_answer *answer, riposte_error *error);

/* Adds one model's scores to `sums`, with mean 0 and deviation 1, as each system has its own scale.
 * A candidate that the model rules out counts as below all the others. */
void rp_add_standard_scores(const double *scores, size_t count, double *sums);

#endif
