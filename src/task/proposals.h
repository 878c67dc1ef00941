/* From the forecast to replies: filling the likely moves, and holding back calls that are not due.
 */
#ifndef RP_TASK_PROPOSALS_H
#define RP_TASK_PROPOSALS_H

#include "task/filling.h"
#include "task/policy.h"

enum { RP_MOST_PROPOSALS = 48 };

typedef struct {
    uint32_t move;         /* RP_ABSENT for the question of an extra slot */
    float chance;          /* of these very words and values */
    float confidence;      /* that a person would have done the like */
    const char *text;      /* empty for a call in JSON */
    rp_held_value *values; /* of a call, one for each argument */
    bool unworded;         /* an extra slot's question that nobody gave */
} rp_proposal;

typedef struct {
    rp_proposal items[RP_MOST_PROPOSALS];
    size_t count;
    rp_opinions opinions;
    rp_forecast forecast;
    float familiarity; /* the chance that the user's turn is of a kind that the logs have */
} rp_proposals;

/* Up to `wanted` replies, best first. `tools` are the only ones allowed, or NULL for all. */
riposte_status rp_draft_replies(rp_pool *pool, const rp_dialog_state *state,
                                const char *const *tools, size_t tool_count, size_t wanted,
                                rp_proposals *proposals, riposte_error *error);

/* Writes out a proposed call, with the extra slots last. */
riposte_status rp_write_call(rp_pool *pool, const rp_dialog_state *state,
                             const rp_proposal *proposal, riposte_call *call, riposte_error *error);

/* The state, the clusters and their probabilities, as a JSON object. */
riposte_status rp_explain(rp_pool *pool, const rp_dialog_state *state,
                          const rp_proposals *proposals, const char **explanation,
                          riposte_error *error);

/* Scores candidates by the chance of the proposals that they are near, in words. */
riposte_status rp_rank_candidates(rp_pool *pool, const rp_dialog_state *state,
                                  const rp_proposals *proposals, const riposte_dialog *dialog,
                                  double *scores, riposte_error *error);

#endif
