#include "task/proposals.h"

#include "base/best.h"
#include "task/familiarity.h"
#include "task/restraints.h"
#include "text/letters.h"

#include <math.h>

static const float NEGLIGIBLE = 1e-3F;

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
            score += 0.5 * likeness(&state->model->acts.user, one->cue, rp_step_bag(state->heard));
        if (score > most) most = score, best = one;
    }
    return best;
}

/* A sign such as # may be in both the wording and the value, and JSON writes $9.50 as 9.5. */
static riposte_status append_in_gap(rp_pool *pool, rp_buffer *text, const char *value,
                                    const char *after, riposte_error *error) {
    int32_t last = (int32_t)text->count;
    UChar32 before = 0;
    if (last) U8_PREV((const uint8_t *)text->items, 0, last, before);
    bool money = u_charType(before) == U_CURRENCY_SYMBOL ||
                 u_charType(rp_first_character(after + (*after == ' '))) == U_CURRENCY_SYMBOL;
    if (*value && *value == before && strchr("#$@+(", *value)) value++;
    const char *point = value + strspn(value, "-0123456789");
    bool tenths = point[0] == '.' && rp_is_digit(point[1]) && !point[2];
    return rp_buffer_format(pool, text, error, "%s%s", value, money && tenths ? "0" : "");
}

/* Leaves the text NULL if a gap has no value. */
static riposte_status word_act(rp_drafting *at, uint32_t record, rp_proposal *proposal,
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
        const char *after =
            gap + 1 < template->gaps + template->gap_count ? gap[1].before : template->tail;
        RP_TRY(append_in_gap(at->pool, &text, spelled, after, error));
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

static riposte_status propose_act(rp_drafting *at, uint32_t move, float confidence,
                                  riposte_error *error) {
    const rp_dialog_state *state = at->state;
    const rp_act *act = rp_move_act(state->model, move);
    if (act->needs_result && (!state->result || state->speech > state->result)) return RIPOSTE_OK;
    if (act->needs_record && state->records.from == state->records.to) return RIPOSTE_OK;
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

static riposte_status propose_call(rp_drafting *at, uint32_t number, riposte_error *error) {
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

static riposte_status propose_extra_question(rp_drafting *at, riposte_error *error) {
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
    return calling >= 0.45F && 2 * chance >= calling ? 2 + chance : chance / 8;
}

static void sort_proposals(const rp_drafting *at) {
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
    rp_drafting at;
    at.pool = pool;
    at.state = state;
    at.out = proposals;
    proposals->count = 0;
    proposals->familiarity = rp_familiarity(state);
    rp_policy_consult(state, &proposals->opinions);
    rp_policy_join(model, &model->calibration, &proposals->opinions, &proposals->forecast);
    RP_TRY(rp_restrain(&at, tools, tool_count, wanted > 1 ? 0 : NEGLIGIBLE, error));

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
    /* To ask on and on would get nowhere. */
    const rp_act *next = proposals->count ? rp_move_act(model, proposals->items[0].move) : NULL;
    if (next && next->ask_count && rp_is_evasive(state, proposals->opinions.matched))
        proposals->familiarity = fminf(proposals->familiarity, RP_STRANGE);
    return RIPOSTE_OK;
}
