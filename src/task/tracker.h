/*
 * State tracking. At each user's turn a slot first may take a value that the agent has just said or
 * offered, and then one that the user says. The paper's two classifiers are the two halves of that
 * second choice: the score of keeping the old value tells a dubious mention from a settled one, and
 * the scores of the mentions tell which of several is meant.
 */
#ifndef RP_TASK_TRACKER_H
#define RP_TASK_TRACKER_H

#include "task/state.h"

/* Brings the beliefs up to date with the state's next step, which is the user's. */
void rp_track(rp_dialog_state *state);

/* Whether a slot may take a value never seen before, by its place in the sentence. */
static inline bool rp_takes_guesses(const rp_schema *schema, uint32_t slot) {
    return slot < schema->slot_count && schema->fields.items[slot].form == RP_FORM_TEXT &&
           !schema->fields.items[slot].listed;
}

typedef enum {
    RP_OFFERED_VALUES,
    RP_SAID_VALUES,
    RP_SAID_AS_IF_NEW /* for teaching: the same, with known values treated as never seen */
} rp_tracking_stage;

/* Fills the state's choice for a slot at that step, and a value for each option but the first,
 * which is to keep. */
void rp_slot_options(const rp_dialog_state *state, uint32_t slot, rp_tracking_stage stage,
                     rp_held_value values[RP_MOST_OPTIONS]);

/* Keeps what was believed with the chance `kept`, and adds the values with their chances. */
void rp_belief_update(rp_belief *belief, float kept, const rp_held_value *values, size_t count);

/* Teaches the choices at the state's next step from what followed it, and sets the beliefs so. */
riposte_status rp_teach_tracker(rp_dialog_state *state, rp_decision_lessons *lessons,
                                riposte_error *error);

#endif
