/* Walking through the agent's moves in the logs, and fitting confidences to how they came out. */
#ifndef RP_TASK_CALIBRATE_H
#define RP_TASK_CALIBRATE_H

#include "task/proposals.h"

typedef struct {
    const rp_task_corpus *corpus;
    const rp_utterances *utterances;
    rp_decision *choice;
    rp_range dialogs;
    size_t stride;              /* from one dialog taken to the next */
    const rp_chooser *trackers; /* to take in turn, a dialog each, in place of the model's */
    size_t tracker_count;
} rp_lessons;

/* Gets the state just before a move. `said` is NULL for a call. */
typedef riposte_status (*rp_move_fn)(void *user, const rp_dialog_state *state, uint32_t move,
                                     const rp_utterance *said, riposte_error *error);

riposte_status rp_walk_lessons(const rp_lessons *lessons, const rp_task_model *model,
                               rp_move_fn visit, void *user, riposte_error *error);

/* The dialogs must be new to the model. With few or none, the calibration stays near its defaults.
 */
riposte_status rp_task_calibrate(const rp_lessons *lessons, rp_task_model *model,
                                 riposte_error *error);

#endif
