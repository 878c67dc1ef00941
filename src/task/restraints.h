/*
 * What the policy may not do, and what is done instead. A call needs its required arguments, and
 * the user's agreement where the logs always have one; else its chance goes to asking or
 * confirming.
 */
#ifndef RP_TASK_RESTRAINTS_H
#define RP_TASK_RESTRAINTS_H

#include "task/proposals.h"

typedef struct {
    rp_pool *pool;
    const rp_dialog_state *state;
    rp_proposals *out;            /* with the forecast */
    float chances[RP_MOST_MOVES]; /* of the moves that may be made */
    float extra_question;
    rp_held_value *arguments[RP_MOST_TOOLS]; /* of the calls with a chance */
} rp_drafting;

/* Fills the members from `chances` on. `tools` are the only ones allowed, or NULL for all. A call
 * that is no likelier than `least` is not looked into. */
riposte_status rp_restrain(rp_drafting *at, const char *const *tools, size_t tool_count,
                           float least, riposte_error *error);

#endif
