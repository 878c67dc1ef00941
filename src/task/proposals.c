#include "task/proposals.h"

#include "base/best.h"

#include <math.h>

static const float NEGLIGIBLE = 1e-3F;

typedef struct {
    rp_pool *pool;
    const rp_dialog_state *state;
    rp_proposals *out;
    float chances[RP_MOST_MOVES]; /* once what may not be done has gone to what is done instead */
    float extra_question;
    rp_held_value *arguments[RP_MOST_TOOLS];
} drafting;

/* ---- What is done instead ---- */

/* Shares a chance among the questions that ask only for slots marked as wanted. */
static bool ask_for(drafting *at, const bool *wanted, float chance) {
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

static void share_out_asking(drafting *at) {
    const rp_dialog_state *state = at->state;
    bool wanted[RP_MOST_SLOTS];
    float chance = at->out->forecast.asking;
    for (size_t slot = 0; slot < state->model->schema.slot_count; slot++)
        wanted[slot] = !rp_settled(&state->beliefs[slot]) || state->beliefs[slot].spent;
    if (rp_missing_extra(state) != RP_ABSENT && rp_is_complete(state)) at->extra_question += chance;
    else if (!ask_for(at, wanted, chance)) ask_for(at, NULL, chance / 2);
}

/* How many of the slots that the user has just changed an act tells. */
static size_t count_changes_told(const rp_dialog_state *state, const rp_act *act) {
    size_t count = 0;
    for (size_t i = 0; i < act->templates->gap_count; i++) {
        uint32_t field = act->templates->gaps[i].field;
        count += field < state->model->schema.slot_count && state->beliefs[field].changed;
    }
    return count;
}

/* Gives a chance to the likeliest act that puts a call, with all that changed, to the user. */
static void confirm_first(drafting *at, uint32_t tool, float chance) {
    const rp_task_model *model = at->state->model;
    uint32_t best = RP_ABSENT;
    double most = -1;
    for (size_t i = model->acts.question_count; i < model->acts.count; i++) {
        const rp_act *act = &model->acts.items[i];
        if (act->leads_to != tool || !act->template_count) continue;
        double score = (double)count_changes_told(at->state, act) +
                       at->out->forecast.moves[rp_act_move(model, i)];
        if (score > most) most = score, best = rp_act_move(model, i);
    }
    if (best != RP_ABSENT) at->chances[best] += chance;
}

/* The tool that an act with no wording would have put to the user, or RP_ABSENT. After a correction
 * that is what even the rare acts do. */
static uint32_t tool_to_confirm(const rp_dialog_state *state, const rp_act *act) {
    const rp_schema *schema = &state->model->schema;
    const rp_act *last = rp_move_act(state->model, state->moves[0]);
    uint32_t tool = act->leads_to;
    for (size_t slot = 0; tool == RP_ABSENT && last && slot < schema->slot_count; slot++)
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

static riposte_status draft_call(drafting *at, uint32_t number, riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_tool *tool = &state->model->schema.tools.items[number];
    float chance = at->out->forecast.moves[number];
    bool wanted[RP_MOST_SLOTS] = {0}, lacking = false;
    rp_held_value *values;
    RP_NEW(at->pool, values, tool->argument_count);
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        values[i] = rp_fill(state, rp_argument_site(state, number, i));
        lacking |= wanted[argument->slot] = argument->required && !values[i].value.key;
    }
    if (lacking) ask_for(at, wanted, chance);
    else if (rp_missing_extra(state) != RP_ABSENT) at->extra_question += chance;
    else if (tool->confirmed && !rp_is_confirmed(state, number, values))
        confirm_first(at, number, chance);
    else if (!repeats_call(state, number, values)) {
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

static riposte_status apply_rules(drafting *at, const char *const *tools, size_t tool_count,
                                  float least, riposte_error *error) {
    const rp_task_model *model = at->state->model;
    const float *forecast = at->out->forecast.moves;
    bool held_up = rp_missing_extra(at->state) != RP_ABSENT && rp_is_complete(at->state);
    memset(at->chances, 0, rp_move_count(model) * sizeof *at->chances);
    for (size_t i = model->acts.question_count; i < model->acts.count; i++) {
        uint32_t move = rp_act_move(model, i);
        const rp_act *act = &model->acts.items[i];
        if (held_up && (act->needs_all || act->leads_to != RP_ABSENT))
            at->extra_question += forecast[move];
        else if (act->template_count) at->chances[move] += forecast[move];
        else if (forecast[move] > NEGLIGIBLE && tool_to_confirm(at->state, act) != RP_ABSENT)
            confirm_first(at, tool_to_confirm(at->state, act), forecast[move]);
    }
    share_out_asking(at);
    for (uint32_t i = 0; i < model->schema.tools.count; i++)
        if (forecast[i] > least && is_allowed(model->schema.tools.items[i].name, tools, tool_count))
            RP_TRY(draft_call(at, i, error));
    return RIPOSTE_OK;
}

/* ---- Words ---- */

static bool holds(rp_bag bag, uint64_t word) {
    for (size_t i = 0; i < bag.count; i++)
        if (bag.words[i] == word) return true;
    return false;
}

static float likeness(const rp_quantizer *user, rp_bag a, rp_bag b) {
    float shared = 0, total = 1e-6F;
    for (size_t i = 0; i < a.count + b.count; i++) {
        uint64_t word = i < a.count ? a.words[i] : b.words[i - a.count];
        uint32_t known = rp_numbering_find(&user->words, word);
        float weight = known == RP_ABSENT ? 0 : user->rarities[known] * user->rarities[known];
        total += weight;
        shared += holds(i < a.count ? b : a, word) ? weight : 0;
    }
    return shared / total;
}

/* The flags that a call of the tool would have, as facts. */
static size_t find_flags(const rp_dialog_state *state, uint32_t number, uint64_t *facts) {
    const rp_schema *schema = &state->model->schema;
    const rp_tool *tool = &schema->tools.items[number];
    size_t count = 0;
    for (size_t i = 0; i < tool->argument_count && count < RP_MOST_GAPS; i++) {
        uint32_t slot = tool->arguments[i].slot;
        if (schema->fields.items[slot].form == RP_FORM_FLAG)
            facts[count++] =
                rp_join(rp_fill(state, rp_argument_site(state, number, i)).value.key, slot);
    }
    return count;
}

/* Of the wordings that the record allows: a typical one, said after words like the user's. */
static const rp_template *pick_template(const rp_dialog_state *state, const rp_act *act,
                                        uint32_t record) {
    uint64_t facts[RP_MOST_GAPS];
    rp_bag true_now = {
        facts, act->leads_to != RP_ABSENT
                   ? find_flags(state, act->leads_to, facts)
                   : rp_record_facts(&state->model->schema, state->transcript, record, facts)};
    const rp_template *best = NULL;
    double most = -INFINITY;
    for (const rp_template *one = act->templates; one < act->templates + act->template_count;
         one++) {
        size_t met = 0;
        while (met < one->conditions.count && holds(true_now, one->conditions.words[met])) met++;
        if (met < one->conditions.count) continue;
        double score = one->typicality + (act->leads_to != RP_ABSENT ? (double)met : 0);
        if (one->cue.count)
            score += likeness(&state->model->acts.user, one->cue, rp_step_bag(state->heard));
        if (score > most) most = score, best = one;
    }
    return best;
}

/* Leaves the text NULL if a gap has no value. */
static riposte_status word_act(drafting *at, uint32_t record, rp_proposal *proposal,
                               riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_template *template =
        pick_template(state, rp_move_act(state->model, proposal->move), record);
    rp_buffer text = {0};
    if (!template) return RIPOSTE_OK;
    for (const rp_gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++) {
        RP_TRY(rp_buffer_append(at->pool, &text, gap->before, strlen(gap->before), error));
        if (gap->field == RP_FOUND_FIELD) {
            if (!state->result) return RIPOSTE_OK;
            RP_TRY(rp_buffer_format(at->pool, &text, error, "%u", state->result->found));
            continue;
        }
        bool listed = record != RP_ABSENT && record + gap->offset < state->records.to;
        const rp_cell *later =
            listed ? rp_record_cell(state->transcript, record + gap->offset, gap->field) : NULL;
        rp_held_value value = {later ? later->value : (rp_value){0}, 1};
        if (!gap->offset) value = rp_fill(state, (rp_site){proposal->move, gap->field, record});
        if (!value.value.key) return RIPOSTE_OK;
        const char *spelled =
            rp_spell(at->pool, &state->model->schema.fields.items[gap->field], &value);
        RP_NEED(spelled);
        RP_TRY(rp_buffer_append(at->pool, &text, spelled, strlen(spelled), error));
        proposal->chance *= value.chance;
        proposal->confidence *= value.chance;
    }
    if (text.count)
        RP_TRY(rp_buffer_append(at->pool, &text, template->tail, strlen(template->tail), error));
    proposal->text = text.count ? text.items : template->tail;
    return RIPOSTE_OK;
}

static void add_proposal(rp_proposals *out, rp_proposal proposal) {
    for (size_t i = 0; !proposal.values && i < out->count; i++)
        if (!strcmp(out->items[i].text, proposal.text)) {
            out->items[i].chance += proposal.chance;
            if (out->items[i].move == proposal.move)
                out->items[i].confidence += proposal.confidence;
            return;
        }
    if (out->count < RP_MOST_PROPOSALS) out->items[out->count++] = proposal;
}

static riposte_status propose_act(drafting *at, uint32_t move, float confidence,
                                  riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_act *act = rp_move_act(state->model, move);
    uint32_t records[RP_MOST_POINTED];
    float chances[RP_MOST_POINTED] = {1};
    size_t count = 0;
    if (act->template_count && act->templates[0].gap_count)
        count = rp_record_options(state, move, records);
    if (count) {
        rp_choose(&state->model->pointer, state->choice);
        memcpy(chances, state->choice->chances, count * sizeof *chances);
    } else records[count++] = state->focus;
    for (size_t i = 0; i < count; i++) {
        if (chances[i] < NEGLIGIBLE) continue;
        rp_proposal proposal = {move, at->chances[move] * chances[i], confidence * chances[i]};
        RP_TRY(word_act(at, records[i], &proposal, error));
        if (proposal.text) add_proposal(at->out, proposal);
    }
    return RIPOSTE_OK;
}

static riposte_status append_value(rp_pool *pool, rp_buffer *line, const rp_field *field,
                                   const rp_held_value *value, const char *blank,
                                   riposte_error *error) {
    const char *text = value->value.key ? rp_spell(pool, field, value) : blank;
    RP_NEED(text);
    RP_TRY(rp_buffer_append(pool, line, " ", 1, error));
    return rp_buffer_append(pool, line, text, strlen(text), error);
}

static riposte_status propose_call(drafting *at, uint32_t number, riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_schema *schema = &state->model->schema;
    const rp_tool *tool = &schema->tools.items[number];
    rp_proposal proposal = {number, at->chances[number], .text = "", at->arguments[number]};
    rp_buffer line = {0};
    RP_TRY(rp_buffer_append(at->pool, &line, tool->name, strlen(tool->name), error));
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        proposal.chance *= proposal.values[i].chance;
        if (tool->textual)
            RP_TRY(append_value(at->pool, &line, &schema->fields.items[argument->slot],
                                &proposal.values[i], argument->blank, error));
    }
    for (size_t slot = schema->slot_count; tool->textual && slot < rp_belief_count(state); slot++)
        RP_TRY(append_value(at->pool, &line, NULL, state->beliefs[slot].values, "", error));
    if (tool->textual) proposal.text = line.items;
    const rp_task_calibration *calibration = &state->model->calibration;
    proposal.confidence =
        calibration->call_ceiling * powf(proposal.chance, calibration->call_power);
    add_proposal(at->out, proposal);
    return RIPOSTE_OK;
}

static riposte_status propose_extra_question(drafting *at, riposte_error *error) {
    const rp_extra_slot *extra = &at->state->extras[rp_missing_extra(at->state)];
    rp_proposal proposal = {RP_ABSENT, at->extra_question, at->extra_question, extra->question,
                            .unworded = !extra->question};
    if (proposal.unworded) RP_NEED(proposal.text = rp_pool_format(at->pool, "%s?", extra->name));
    add_proposal(at->out, proposal);
    return RIPOSTE_OK;
}

/* ---- The order ---- */

/* A call in JSON goes first just when calling is likelier than speaking, whatever its values. */
static float priority(const rp_dialog_state *state, const rp_proposal *proposal,
                      const float *chances) {
    const rp_schema *schema = &state->model->schema;
    if (!proposal->values) return proposal->confidence + proposal->chance / 1024;
    if (schema->tools.items[proposal->move].textual) return proposal->chance;
    float calling = 0, chance = chances[proposal->move];
    for (size_t i = 0; i < schema->tools.count; i++) calling += chances[i];
    return calling >= 0.45F && 2 * chance >= calling ? 2 + chance : chance / 1024;
}

static void sort_proposals(const drafting *at) {
    rp_proposals *out = at->out;
    for (size_t i = 1; i < out->count; i++) {
        rp_proposal moved = out->items[i];
        size_t j = i;
        for (; j && priority(at->state, &out->items[j - 1], at->chances) <
                        priority(at->state, &moved, at->chances);
             j--)
            out->items[j] = out->items[j - 1];
        out->items[j] = moved;
    }
}

riposte_status rp_draft_replies(rp_pool *pool, const rp_dialog_state *state,
                                const char *const *tools, size_t tool_count, size_t wanted,
                                rp_proposals *proposals, riposte_error *error) {
    const rp_task_model *model = state->model;
    uint32_t moves = rp_move_count(model), tool_moves = (uint32_t)model->schema.tools.count;
    drafting at;
    at.pool = pool;
    at.state = state;
    at.out = proposals;
    at.extra_question = 0;
    proposals->count = 0;
    proposals->familiarity = rp_familiarity(state);
    rp_policy_consult(state, &proposals->opinions);
    rp_policy_join(model, &model->calibration, &proposals->opinions, &proposals->forecast);
    RP_TRY(apply_rules(&at, tools, tool_count, wanted > 1 ? 0 : NEGLIGIBLE, error));

    float families[RP_MOST_MOVES];
    rp_scored order[RP_MOST_MOVES];
    memcpy(families, at.chances, moves * sizeof *families);
    for (uint32_t move = tool_moves; move < moves; move++) {
        uint32_t head = rp_act_move(model, rp_move_act(model, move)->family);
        if (head != move) families[head] += at.chances[move];
    }
    for (uint32_t move = 0; move < moves; move++) {
        if (move >= tool_moves)
            families[move] = families[rp_act_move(model, rp_move_act(model, move)->family)];
        order[move] = (rp_scored){families[move] + at.chances[move] / 1024, move};
    }
    rp_sort_scored(order, moves);
    if (at.extra_question > 0) RP_TRY(propose_extra_question(&at, error));
    float best = 0;
    for (size_t i = 0; i < moves && proposals->count < RP_MOST_PROPOSALS; i++) {
        uint32_t move = order[i].index;
        if (!(at.chances[move] > 0)) continue;
        if (move < tool_moves) RP_TRY(propose_call(&at, move, error));
        else if (proposals->count < wanted || families[move] > best)
            RP_TRY(propose_act(&at, move, families[move], error));
        for (size_t j = 0; j < proposals->count; j++)
            if (!proposals->items[j].values) best = fmaxf(best, proposals->items[j].confidence);
    }
    sort_proposals(&at);
    proposals->count = RP_MIN(proposals->count, wanted);
    return RIPOSTE_OK;
}
