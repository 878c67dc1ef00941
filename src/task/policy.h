/*
 * The agent's next move. The n-gram model over clusters is joined with a network over the user's
 * words and the state. Both first weigh calling each tool, asking for a missing slot and saying
 * something else; the network alone then picks the question.
 */
#ifndef RP_TASK_POLICY_H
#define RP_TASK_POLICY_H

#include "task/state.h"

/* The network's outputs: the tools, asking, speaking, then the acts. */
static inline uint32_t rp_policy_outputs(const rp_task_model *model) {
    return rp_move_count(model) + 2;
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
