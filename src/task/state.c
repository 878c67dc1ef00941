#include "task/state.h"

#include "task/tracker.h"

enum { OPENING_STEPS = 3 };

static void forget_offers(rp_dialog_state *state) {
    state->focus = state->first_offer = state->previous_offer = state->last_offer = RP_ABSENT;
    state->next_offer = state->focus_move = RP_ABSENT;
    state->reaction = NULL;
}

riposte_status rp_state_start(rp_pool *pool, rp_dialog_state *state, riposte_error *error) {
    RP_NEW(pool, state->beliefs, rp_belief_count(state));
    RP_NEW(pool, state->clusters, state->transcript->step_count);
    for (size_t i = 0; i < RP_RECENT_MOVES; i++) state->moves[i] = RP_ABSENT;
    state->asked_extra = RP_ABSENT;
    forget_offers(state);
    return RIPOSTE_OK;
}

rp_value rp_given_value(const rp_dialog_state *state, uint32_t slot) {
    for (size_t i = state->options ? state->options->variable_count : 0; i--;) {
        riposte_setting variable = state->options->variables[i];
        if (strcmp(variable.name, state->model->schema.fields.items[slot].name) == 0)
            return rp_value_of(rp_span_of(variable.value));
    }
    return (rp_value){0};
}

uint32_t rp_missing_extra(const rp_dialog_state *state) {
    for (uint32_t i = 0; i < state->extra_count; i++)
        if (!rp_settled(&state->beliefs[state->model->schema.slot_count + i])) return i;
    return RP_ABSENT;
}

bool rp_is_missing(const rp_dialog_state *state, const rp_argument *argument) {
    const rp_field *field = &state->model->schema.fields.items[argument->slot];
    return argument->required && !rp_settled(&state->beliefs[argument->slot]) &&
           !field->usual.key && field->form != RP_FORM_FLAG &&
           !(state->call && rp_record_cell(state->transcript, state->focus, argument->slot));
}

size_t rp_missing_arguments(const rp_dialog_state *state, const rp_tool *tool) {
    size_t missing = 0;
    for (size_t i = 0; i < tool->argument_count; i++)
        missing += rp_is_missing(state, &tool->arguments[i]);
    return missing;
}

bool rp_is_complete(const rp_dialog_state *state) {
    const rp_schema *schema = &state->model->schema;
    for (size_t i = 0; i < schema->tools.count; i++) {
        const rp_tool *tool = &schema->tools.items[i];
        bool begun = false;
        for (size_t a = 0; a < tool->argument_count; a++)
            begun |=
                tool->arguments[a].required && rp_settled(&state->beliefs[tool->arguments[a].slot]);
        if (begun && !rp_missing_arguments(state, tool)) return true;
    }
    return false;
}

bool rp_fits_state(const rp_dialog_state *state, uint32_t record) {
    for (uint32_t slot = 0; slot < state->model->schema.slot_count; slot++) {
        const rp_held_value *held = rp_settled(&state->beliefs[slot]);
        const rp_cell *cell = held ? rp_record_cell(state->transcript, record, slot) : NULL;
        if (cell && cell->value.key != held->value.key) return false;
    }
    return true;
}

uint32_t rp_find_fitting(const rp_dialog_state *state, uint32_t from) {
    for (uint32_t record = from; record < state->records.to; record++)
        if (rp_fits_state(state, record)) return record;
    return RP_ABSENT;
}

/* As in the paper, a turn with an entity is quantized by the types known, carried over. */
static uint32_t quantize_user(const rp_dialog_state *state, const rp_step *step) {
    const rp_task_model *model = state->model;
    uint64_t vector = 0;
    bool gives = false;
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) {
        const rp_belief *belief = &state->beliefs[slot];
        gives |= belief->dubious || (rp_settled(belief) && belief->values[0].step == step &&
                                     belief->values[0].origin == RP_FROM_USER);
        if (slot < model->schema.slot_count)
            vector = rp_join(vector, belief->dubious ? 2 : rp_settled(belief) != NULL);
    }
    if (gives) return (uint32_t)vector | RP_SLOTS_CLUSTER;
    uint32_t cluster = rp_quantize(&model->acts.user, rp_step_bag(step));
    return RP_MOST_MOVES + RP_MIN(cluster, model->acts.user.cluster_count);
}

/* A request comes first, or after a greeting. */
static bool is_opening(const rp_dialog_state *state, const rp_step *step) {
    const rp_act *act = rp_move_act(state->model, state->moves[0]);
    if (state->at > OPENING_STEPS || state->call || (act && act->ask_count)) return false;
    for (size_t slot = 0; slot < rp_belief_count(state); slot++)
        if (rp_settled(&state->beliefs[slot]) && state->beliefs[slot].values[0].step != step)
            return false;
    return true;
}

static void pass_user(rp_dialog_state *state, const rp_step *step) {
    state->opening = is_opening(state, step) ? step : NULL;
    state->clusters[state->cluster_count++] = quantize_user(state, step);
    for (size_t i = 0; i < step->mention_count; i++)
        state->kinds_said |= (uint64_t)1 << step->mentions[i].kind % 64;
    state->heard = step;
    state->unanswered = NULL;
    state->asked_extra = RP_ABSENT;
    if (!state->reaction) state->reaction = step;
    if (step->record == RP_ABSENT) return;
    state->focus = step->record;
    state->focus_move = RP_ABSENT;
}

static void pass_move(rp_dialog_state *state, uint32_t move) {
    memmove(state->moves + 1, state->moves, (RP_RECENT_MOVES - 1) * sizeof *state->moves);
    state->moves[0] = move;
    state->made[move / 64] |= (uint64_t)1 << move % 64;
    state->clusters[state->cluster_count++] = rp_move_class(state->model, move);
    for (size_t i = 0; i < rp_belief_count(state); i++)
        state->beliefs[i].changed = state->beliefs[i].dubious = false;
}

/* The question for an extra slot is the one given, or else a turn that is new and holds no entity,
 * where that slot is all that is missing. */
static uint32_t find_extra_question(const rp_dialog_state *state, const rp_step *step) {
    for (uint32_t i = 0; i < state->extra_count; i++)
        if (state->extras[i].question &&
            rp_key_of(state->extras[i].question) == rp_value_of(step->text).key)
            return i;
    const rp_acts *acts = &state->model->acts;
    uint32_t missing = rp_missing_extra(state);
    if (missing == RP_ABSENT || !acts->scripted || step->mention_count) return RP_ABSENT;
    return !rp_quantizer_knows(&acts->agent, rp_step_bag(step)) && rp_is_complete(state)
               ? missing
               : RP_ABSENT;
}

static void pass_speech(rp_dialog_state *state, const rp_step *step) {
    const rp_acts *acts = &state->model->acts;
    uint32_t act = rp_quantize(&acts->agent, rp_step_bag(step));
    state->asked_extra = find_extra_question(state, step);
    if (state->asked_extra != RP_ABSENT && acts->question_count) act = 0;
    pass_move(state, rp_act_move(state->model, RP_MIN(act, acts->count - 1)));
    state->speech = state->unanswered = step;
    state->heard = NULL;
    if (step->record == RP_ABSENT) return;
    state->focus = step->record;
    state->focus_move = state->moves[0];
    state->reaction = NULL;
    if (state->last_offer != RP_ABSENT && step->record < state->next_offer) return;
    if (state->first_offer == RP_ABSENT) state->first_offer = step->record;
    state->previous_offer = state->last_offer;
    state->last_offer = step->record;
    state->next_offer = RP_MAX(step->record, step->reach) + 1;
}

/* A call in the history is the truth about its tool's slots. */
static void pass_call(rp_dialog_state *state, const rp_step *step) {
    const rp_task_model *model = state->model;
    pass_move(state, step->tool == RP_ABSENT ? rp_move_count(model) - 1 : step->tool);
    state->call = step;
    state->unanswered = NULL;
    if (step->tool == RP_ABSENT) return;
    const rp_tool *tool = &model->schema.tools.items[step->tool];
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_cell *cell = rp_call_cell(state->transcript, step, tool->arguments[i].slot);
        rp_belief *belief = &state->beliefs[tool->arguments[i].slot];
        *belief = (rp_belief){.spent = true};
        if (!cell) continue;
        belief->values[0] = (rp_held_value){cell->value, 1, RP_FROM_CALL, step};
        belief->called = cell->value;
    }
}

static void pass_result(rp_dialog_state *state, const rp_step *step) {
    forget_offers(state);
    state->result = step;
    state->records = step->records;
    if (step->own_records.to > step->own_records.from)
        state->focus = state->next_offer = step->own_records.from;
}

void rp_state_pass(rp_dialog_state *state) {
    const rp_step *step = &state->transcript->steps[state->at++];
    switch (step->type) {
    case RP_USER_STEP: pass_user(state, step); break;
    case RP_SPEECH_STEP: pass_speech(state, step); break;
    case RP_CALL_STEP: pass_call(state, step); break;
    case RP_RESULT_STEP: pass_result(state, step); break;
    }
}

void rp_state_follow(rp_dialog_state *state) {
    if (state->transcript->steps[state->at].type == RP_USER_STEP) rp_track(state);
    rp_state_pass(state);
}
