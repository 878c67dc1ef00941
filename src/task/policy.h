/*
 * The agent's next move. A classifier over the user's words and the state tells which tool the
 * dialog is heading for; then, for each tool, whether to call it now, ask for a missing slot or say
 * something else; then which question or act. The n-gram model over clusters is joined with it.
 */
#ifndef RP_TASK_POLICY_H
#define RP_TASK_POLICY_H

#include "task/state.h"

enum { RP_CALLING, RP_ASKING, RP_SPEAKING, RP_MOVE_KINDS };

/* The classifier's outputs: a goal for each tool and one for none, the kinds of move for each goal,
 * then the acts. */
static inline uint32_t rp_policy_outputs(const rp_task_model *model) {
    return (uint32_t)((model->schema.tools.count + 1) * (1 + RP_MOVE_KINDS) + model->acts.count);
}

/* What the two models say, before they are joined. */
typedef struct {
    float scores[RP_MOST_OUTPUTS];
    float classes[RP_MOST_MOVES + 1];
    size_t matched; /* clusters of history that the n-gram model had seen */
} rp_opinions;

void rp_policy_consult(const rp_dialog_state *state, rp_opinions *opinions);

typedef struct {
    float moves[RP_MOST_MOVES]; /* for a question, its chance given that one is asked */
    float asking;
} rp_forecast;

void rp_policy_join(const rp_task_model *model, const rp_task_calibration *calibration,
                    const rp_opinions *opinions, rp_forecast *forecast);

static inline float rp_move_chance(const rp_task_model *model, const rp_forecast *forecast,
                                   uint32_t move) {
    const rp_act *act = rp_move_act(model, move);
    return forecast->moves[move] * (act && act->ask_count ? forecast->asking : 1);
}

riposte_status rp_teach_policy(const rp_dialog_state *state, uint32_t move,
                               rp_classifier_lessons *lessons, riposte_error *error);

#endif
