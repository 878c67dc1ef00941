#include "task/calibrate.h"

#include "task/familiarity.h"

#include <math.h>

enum { MOST_CASES = 1500 };

static const rp_task_calibration USUAL = {1, 1, 0.1F, 1, 1, 0.03F};

riposte_status rp_walk_lessons(const rp_lessons *lessons, const rp_task_model *model,
                               rp_move_fn visit, void *user, riposte_error *error) {
    const rp_utterance *said = lessons->utterances->items, *end = said + lessons->utterances->count;
    rp_task_model tracking = *model;
    for (size_t i = lessons->dialogs.from; i < lessons->dialogs.to; i += lessons->stride) {
        RP_SCOPED_POOL(pool);
        if (lessons->tracker_count)
            tracking.tracker = lessons->trackers[i / lessons->stride % lessons->tracker_count];
        rp_dialog_state state = {&tracking, &lessons->corpus->items[i], lessons->choice};
        RP_TRY(rp_state_start(&pool, &state, error));
        while (said < end && said->dialog < state.transcript) said++;
        for (; state.at < state.transcript->step_count; rp_state_follow(&state)) {
            const rp_step *step = &state.transcript->steps[state.at];
            if (said < end && said->step == step) {
                RP_TRY(visit(user, &state, rp_act_move(model, said->act), said, error));
                said++;
            } else if (step->tool != RP_ABSENT && rp_is_example(step->turn))
                RP_TRY(visit(user, &state, step->tool, NULL, error));
        }
    }
    return RIPOSTE_OK;
}

typedef struct {
    rp_opinions opinions;
    uint32_t move;
    float call_chance; /* of the call proposed, or 0 */
    bool call_right;
} outcome;

typedef struct {
    rp_pool *pool;
    const rp_task_model *model;
    RP_ARRAY(outcome) outcomes;
    size_t words, rare;
} trial;

static bool is_same_call(const rp_dialog_state *state, const rp_proposal *proposal) {
    const rp_step *call = &state->transcript->steps[state->at];
    const rp_tool *tool = &state->model->schema.tools.items[proposal->move];
    for (size_t i = 0; call->tool == proposal->move && i < tool->argument_count; i++) {
        const rp_cell *cell = rp_call_cell(state->transcript, call, tool->arguments[i].slot);
        if (proposal->values[i].value.key != (cell ? cell->value.key : 0)) return false;
    }
    return call->tool == proposal->move;
}

static riposte_status try_move(void *user, const rp_dialog_state *state, uint32_t move,
                               const rp_utterance *said, riposte_error *error) {
    (void)said;
    trial *tried = user;
    if (tried->outcomes.count == MOST_CASES) return RIPOSTE_OK;
    RP_SCOPED_POOL(pool);
    rp_proposals proposals;
    RP_TRY(rp_draft_replies(&pool, state, NULL, 0, 1, &proposals, error));
    bool calls = proposals.count && proposals.items[0].values;
    RP_PUSH(tried->pool, tried->outcomes,
            (outcome){proposals.opinions, move, calls ? proposals.items[0].chance : 0,
                      calls && is_same_call(state, proposals.items)});
    rp_count_rare_words(state, &tried->words, &tried->rare);
    return RIPOSTE_OK;
}

static double move_loss(const trial *tried, const rp_task_calibration *calibration) {
    double loss = 0;
    for (const outcome *one = tried->outcomes.items;
         one < tried->outcomes.items + tried->outcomes.count; one++) {
        rp_forecast forecast;
        rp_policy_join(tried->model, calibration, &one->opinions, &forecast);
        loss -= log(rp_move_chance(tried->model, &forecast, one->move) + 1e-4);
    }
    return loss;
}

static double call_loss(const trial *tried, const rp_task_calibration *calibration) {
    double loss = 0;
    for (const outcome *one = tried->outcomes.items;
         one < tried->outcomes.items + tried->outcomes.count; one++) {
        double confidence =
            calibration->call_ceiling * powf(one->call_chance, calibration->call_power);
        if (one->call_chance > 0)
            loss -= log((one->call_right ? confidence : 1 - confidence) + 1e-4);
    }
    return loss;
}

typedef struct {
    float *setting;
    float step, least, most;
    double (*loss)(const trial *, const rp_task_calibration *);
} dial;

/* Turns a dial while each step gains more than chance would give. */
static void turn(const trial *tried, rp_task_calibration *calibration, dial one) {
    double best = one.loss(tried, calibration);
    for (int direction = -1; direction <= 1; direction += 2)
        for (;;) {
            float before = *one.setting;
            *one.setting = fminf(fmaxf(before + (float)direction * one.step, one.least), one.most);
            double loss = one.loss(tried, calibration);
            if (loss > best - 0.2) {
                *one.setting = before;
                break;
            }
            best = loss;
        }
}

riposte_status rp_task_calibrate(const rp_lessons *lessons, rp_task_model *model,
                                 riposte_error *error) {
    RP_SCOPED_POOL(pool);
    trial tried = {&pool, model};
    rp_task_calibration *set = &model->calibration;
    *set = USUAL;
    RP_TRY(rp_walk_lessons(lessons, model, try_move, &tried, error));
    const dial dials[] = {{&set->move_sharpness, 0.1F, 0.3F, 1.5F, move_loss},
                          {&set->act_sharpness, 0.1F, 0.3F, 1.5F, move_loss},
                          {&set->ngram_weight, 0.05F, 0.05F, 0.6F, move_loss},
                          {&set->call_power, 0.2F, 0.2F, 4, call_loss},
                          {&set->call_ceiling, 0.01F, 0.3F, 1, call_loss}};
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < RP_COUNT(dials); i++) turn(&tried, set, dials[i]);
    float share = ((float)tried.rare + 100 * USUAL.rare_share) / ((float)tried.words + 100);
    set->rare_share = fminf(fmaxf(1.5F * share, 0.01F), 0.3F);
    return RIPOSTE_OK;
}
