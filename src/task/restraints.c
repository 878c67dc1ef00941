#include "task/restraints.h"

#include "task/items.h"

/* Shares a chance among the questions that ask only for slots marked as wanted. */
static bool ask_for(rp_drafting *at, const bool *wanted, float chance) {
    const rp_task_model *model = at->state->model;
    float shares[RP_MOST_ACTS], total = 0;
    for (size_t i = 0; i < model->acts.question_count; i++) {
        const rp_act *question = &model->acts.items[i];
        shares[i] = question->template_count ? at->out->forecast.moves[rp_act_move(model, i)] : 0;
        for (size_t j = 0; j < question->ask_count; j++)
            if (wanted && !wanted[question->asks[j]]) shares[i] = 0;
        total += shares[i];
    }
    for (size_t i = 0; total > 0 && i < model->acts.question_count; i++)
        at->chances[rp_act_move(model, i)] += chance * shares[i] / total;
    return total > 0;
}

static void share_out_asking(rp_drafting *at) {
    const rp_dialog_state *state = at->state;
    bool wanted[RP_MOST_SLOTS];
    float chance = at->out->forecast.asking;
    for (size_t slot = 0; slot < state->model->schema.slot_count; slot++)
        wanted[slot] = !rp_settled(&state->beliefs[slot]) || state->beliefs[slot].spent;
    if (rp_missing_extra(state) != RP_ABSENT && rp_is_complete(state)) at->extra_question += chance;
    else if (!ask_for(at, wanted, chance)) ask_for(at, NULL, chance / 2);
}

/* How well an act puts a call to the user: it should tell every value at first, and after a
 * correction what changed. It cannot tell a value that is not there. */
static double coverage(const rp_dialog_state *state, const rp_act *act) {
    const rp_schema *schema = &state->model->schema;
    const rp_act *last = rp_move_act(state->model, state->moves[0]);
    bool correcting = last && last->leads_to == act->leads_to;
    double told = 0;
    for (size_t i = 0; i < act->templates->gap_count; i++) {
        uint32_t field = act->templates->gaps[i].field;
        if (field >= schema->slot_count) continue;
        const rp_belief *belief = &state->beliefs[field];
        if (belief->values[0].chance < 0.2F && !schema->fields.items[field].usual.key &&
            !rp_record_cell(state->transcript, state->focus, field))
            return -1;
        told += !correcting || belief->changed;
    }
    return told;
}

/* Gives a chance to the act that does that best, or of equals to the likeliest. */
static void confirm_first(rp_drafting *at, uint32_t tool, float chance) {
    const rp_task_model *model = at->state->model;
    uint32_t best = RP_ABSENT;
    double most = 0;
    for (size_t i = model->acts.question_count; i < model->acts.count; i++) {
        const rp_act *act = &model->acts.items[i];
        if (act->leads_to != tool || act->reports || !act->template_count) continue;
        double score = coverage(at->state, act) + at->out->forecast.moves[rp_act_move(model, i)];
        if (score > most) most = score, best = rp_act_move(model, i);
    }
    if (best != RP_ABSENT) at->chances[best] += chance;
}

/* Asks for the required arguments that the state lacks, if there are any. */
static bool ask_for_arguments(rp_drafting *at, uint32_t number, float chance) {
    const rp_tool *tool = &at->state->model->schema.tools.items[number];
    bool wanted[RP_MOST_SLOTS] = {0};
    for (size_t i = 0; i < tool->argument_count; i++)
        wanted[tool->arguments[i].slot] =
            rp_is_missing(at->state, &tool->arguments[i]) &&
            at->state->beliefs[tool->arguments[i].slot].values[0].chance < 0.2F;
    return ask_for(at, wanted, chance);
}

/* The tool that an act would put to the user, or RP_ABSENT. After a correction that is what even
 * the rare acts do. A script's acts are taken as they are. */
static uint32_t tool_to_confirm(const rp_dialog_state *state, const rp_act *act) {
    const rp_schema *schema = &state->model->schema;
    const rp_act *last = rp_move_act(state->model, state->moves[0]);
    uint32_t tool = act->leads_to;
    if (act->reports || (state->model->acts.scripted && act->template_count)) return RP_ABSENT;
    for (size_t slot = 0;
         tool == RP_ABSENT && !act->template_count && last && slot < schema->slot_count; slot++)
        if (state->beliefs[slot].changed) tool = last->leads_to;
    return tool != RP_ABSENT && schema->tools.items[tool].confirmed ? tool : RP_ABSENT;
}

/* The same call again, with nothing said since, would go round for ever. */
static bool repeats_call(const rp_dialog_state *state, uint32_t tool, const rp_held_value *values) {
    const rp_tool *called = &state->model->schema.tools.items[tool];
    const rp_step *call = state->call;
    if (!call || call->tool != tool || state->heard > call || state->speech > call) return false;
    for (size_t i = 0; i < called->argument_count; i++)
        if (values[i].value.key != state->beliefs[called->arguments[i].slot].called.key)
            return false;
    return true;
}

static riposte_status draft_call(rp_drafting *at, uint32_t number, riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_tool *tool = &state->model->schema.tools.items[number];
    float chance = at->out->forecast.moves[number];
    bool wanted[RP_MOST_SLOTS] = {0}, lacking = false;
    rp_held_value *values;
    RP_NEW(at->pool, values, tool->argument_count);
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        const rp_field *field = &state->model->schema.fields.items[argument->slot];
        values[i] = rp_fill(state, rp_argument_site(state, number, i));
        /* JSON that is nested too deeply for slots cannot be made from words. */
        if (!argument->quoted && field->form == RP_FORM_TEXT && !tool->textual)
            values[i].value = (rp_value){0};
        rp_value given = rp_given_value(state, argument->slot);
        if (given.key) values[i] = (rp_held_value){given, 1, RP_FROM_CALL};
        lacking |= wanted[argument->slot] = argument->required && !values[i].value.key;
    }
    if (tool->opaque || !rp_settle_items(state, tool, values)) return RIPOSTE_OK;
    if (lacking) ask_for(at, wanted, chance);
    else if (rp_missing_extra(state) != RP_ABSENT) at->extra_question += chance;
    else if (tool->confirmed && !rp_is_confirmed(state, number, values))
        confirm_first(at, number, chance);
    else if ((!tool->confirmed || rp_agrees(state)) && !repeats_call(state, number, values)) {
        at->chances[number] = chance;
        at->arguments[number] = values;
    }
    return RIPOSTE_OK;
}

static bool is_allowed(const char *name, const char *const *tools, size_t count) {
    for (size_t i = 0; tools && i < count; i++)
        if (!strcmp(tools[i], name)) return true;
    return !tools;
}

riposte_status rp_restrain(rp_drafting *at, const char *const *tools, size_t tool_count,
                           float least, riposte_error *error) {
    const rp_task_model *model = at->state->model;
    const float *forecast = at->out->forecast.moves;
    bool held_up = rp_missing_extra(at->state) != RP_ABSENT && rp_is_complete(at->state);
    at->extra_question = 0;
    float confirming[RP_MOST_TOOLS] = {0};
    memset(at->chances, 0, rp_move_count(model) * sizeof *at->chances);
    for (size_t i = model->acts.question_count; i < model->acts.count; i++) {
        uint32_t move = rp_act_move(model, i);
        const rp_act *act = &model->acts.items[i];
        uint32_t tool = tool_to_confirm(at->state, act);
        if (held_up && (act->needs_all || act->leads_to != RP_ABSENT))
            at->extra_question += forecast[move];
        else if (tool != RP_ABSENT) confirming[tool] += forecast[move];
        else at->chances[move] = forecast[move];
    }
    for (uint32_t i = 0; i < model->schema.tools.count; i++)
        if (confirming[i] > least && !ask_for_arguments(at, i, confirming[i]))
            confirm_first(at, i, confirming[i]);
    share_out_asking(at);
    for (uint32_t i = 0; i < model->schema.tools.count; i++)
        if (forecast[i] > least && is_allowed(model->schema.tools.items[i].name, tools, tool_count))
            RP_TRY(draft_call(at, i, error));
    return RIPOSTE_OK;
}
