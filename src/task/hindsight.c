/*
 * Labels for the tracker, from what followed a turn: which value reached the call, and whether the
 * user had to give the slot again. Where that does not tell, nothing is taught.
 */
#include "task/tracker.h"

typedef struct {
    const rp_dialog_state *state;
    const rp_transcript *dialog;
    const rp_step *user;
    uint32_t slot;
    const rp_step *call; /* the next whose tool takes the slot, or NULL */
    rp_value target;     /* what that call holds, or no value */
    rp_held_value values[RP_MOST_OPTIONS];
} hindsight;

static bool is_known(const rp_held_value *value) {
    return value->mention && value->mention->way != RP_BY_PLACE &&
           (!value->mention->variant || rp_form_of(value->value.text) == RP_FORM_DATE);
}

typedef enum { UNKNOWN, KEEP, MARKED, BY_THE_CALL } verdict;

/* A mention was dubious if the agent took nothing up and the user's very next turn gives the slot
 * again. If that is the same value, the user may just not have been heard. */
static verdict judge_by_next_turn(const hindsight *seen) {
    const rp_schema *schema = &seen->state->model->schema;
    const rp_step *end = seen->dialog->steps + seen->dialog->step_count, *user = seen->user;
    if (end - user < 3 || user[1].type != RP_SPEECH_STEP || user[2].type != RP_USER_STEP ||
        schema->fields.items[seen->slot].form != RP_FORM_TEXT || !rp_is_alone(schema, seen->slot))
        return BY_THE_CALL;
    size_t mentions[3] = {0};
    bool repeated = false;
    for (size_t turn = 0; turn < 3; turn++)
        for (const rp_mention *m = user[turn].mentions;
             m < user[turn].mentions + user[turn].mention_count; m++) {
            mentions[turn] += m->kind == seen->slot;
            repeated |= !turn && m->kind == seen->slot && rp_step_says(user + 2, m->value.key);
        }
    if (!mentions[0] || mentions[1] || user[1].record != RP_ABSENT || !mentions[2])
        return BY_THE_CALL;
    return repeated ? UNKNOWN : KEEP;
}

/* The first call, up to the slot's own, in which another slot has this value. */
static const rp_step *claimant(const hindsight *seen, uint64_t key) {
    const rp_step *call = seen->user;
    while (call != seen->call &&
           (call = rp_next_call(seen->dialog, (size_t)(call - seen->dialog->steps))))
        for (uint32_t at = call->own_cells.from; at < call->own_cells.to; at++) {
            const rp_cell *cell = &seen->dialog->cells.items[at];
            if (cell->field != seen->slot && cell->value.key == key) return call;
        }
    return NULL;
}

static bool is_said_later(const hindsight *seen) {
    for (const rp_step *step = seen->user + 1; step < seen->call; step++)
        if (step->type == RP_USER_STEP && rp_step_says(step, seen->target.key)) return true;
    return false;
}

/* The user passed over the record on offer, whatever values the one taken shares with it. */
static bool was_passed_over(const hindsight *seen) {
    const rp_step *offer = seen->state->unanswered;
    if (!offer || offer->record == RP_ABSENT) return false;
    const rp_step *next = seen->user + 1;
    for (const rp_step *step = next; step < seen->call; step++)
        if (step->type == RP_RESULT_STEP ||
            (step->record != RP_ABSENT && step->record > offer->record))
            return true;
    return false;
}

/* People shorten names. Gives the longest guess that has only words of the target, or 0. */
static size_t find_short_form(const hindsight *seen) {
    size_t best = 0, longest = 0;
    for (size_t i = 1; i < seen->state->choice->option_count; i++) {
        const rp_held_value *value = &seen->values[i];
        if (value->origin == RP_FROM_USER && value->mention->way == RP_BY_PLACE &&
            value->value.text.length > longest &&
            rp_has_terms(seen->target.text, seen->user->terms + value->mention->first,
                         (size_t)(value->mention->end - value->mention->first)))
            longest = seen->values[best = i].value.text.length;
    }
    return best;
}

/* Marks the options that have the target, and counts them. */
static size_t mark_target(const hindsight *seen) {
    rp_decision *choice = seen->state->choice;
    size_t count = 0;
    for (size_t i = 1; i < choice->option_count; i++)
        count += choice->right[i] = seen->values[i].value.key == seen->target.key;
    return count;
}

/* A value that no slot of the call has may have been the slot's for a while. */
static bool has_loose_value(const hindsight *seen) {
    const rp_schema *schema = &seen->state->model->schema;
    for (size_t i = 1; i < seen->state->choice->option_count; i++) {
        const rp_held_value *value = &seen->values[i];
        if (is_known(value) && value->mention->kind == schema->fields.items[seen->slot].kind &&
            (value->origin == RP_FROM_USER || value->step->record == RP_ABSENT) &&
            !claimant(seen, value->value.key))
            return true;
    }
    return false;
}

static verdict judge_offer(const hindsight *seen, const rp_step *rival) {
    size_t count = mark_target(seen);
    if (count && (was_passed_over(seen) || (rival && rival != seen->call))) return KEEP;
    if (count) return MARKED;
    return has_loose_value(seen) || rp_step_says(seen->user, seen->target.key) ? UNKNOWN : KEEP;
}

static verdict judge_said(const hindsight *seen, const rp_step *rival, bool flag) {
    size_t count = mark_target(seen);
    if (count && rival) return rival != seen->call ? KEEP : count > 1 ? MARKED : UNKNOWN;
    if (count) return MARKED;
    const rp_held_value *held = rp_settled(&seen->state->beliefs[seen->slot]);
    if (held && held->value.key == seen->target.key && !is_said_later(seen)) return KEEP;
    size_t short_form = rival ? 0 : find_short_form(seen);
    if (short_form) {
        seen->state->choice->right[short_form] = true;
        return MARKED;
    }
    /* A value that the user never says came by some other word, perhaps in this turn. */
    bool unsaid = !rp_known_before(seen->dialog, (size_t)(seen->call - seen->dialog->steps),
                                   seen->target.key, 1U << RP_USER_STEP);
    return has_loose_value(seen) ||
                   (unsaid && !flag &&
                    seen->target.key !=
                        seen->state->model->schema.fields.items[seen->slot].usual.key)
               ? UNKNOWN
               : KEEP;
}

static verdict judge(const hindsight *seen, rp_tracking_stage stage) {
    verdict early = stage == RP_OFFERED_VALUES ? BY_THE_CALL : judge_by_next_turn(seen);
    if (early != BY_THE_CALL) return early;
    if (!seen->call)
        return rp_next_call(seen->dialog, seen->state->at) && !has_loose_value(seen) ? KEEP
                                                                                     : UNKNOWN;
    if (!seen->target.key) return KEEP;
    bool flag = seen->state->model->schema.fields.items[seen->slot].form == RP_FORM_FLAG;
    const rp_step *rival = flag ? NULL : claimant(seen, seen->target.key);
    return stage == RP_OFFERED_VALUES ? judge_offer(seen, rival) : judge_said(seen, rival, flag);
}

static void find_target(hindsight *seen) {
    const rp_schema *schema = &seen->state->model->schema;
    seen->call = rp_next_call(seen->dialog, seen->state->at);
    while (seen->call && !rp_tool_argument(&schema->tools.items[seen->call->tool], seen->slot))
        seen->call = rp_next_call(seen->dialog, (size_t)(seen->call - seen->dialog->steps));
    const rp_cell *cell = seen->call ? rp_call_cell(seen->dialog, seen->call, seen->slot) : NULL;
    seen->target = cell ? cell->value : (rp_value){0};
}

/* A value that was replaced before the call still filled the slot meanwhile, and what replaces it
 * must be taught as doing so. Gives the only one that the slot could have taken, if so. */
static rp_held_value likely_value(const hindsight *seen) {
    const rp_schema *schema = &seen->state->model->schema;
    rp_held_value likely = {0};
    for (size_t i = 1; i < seen->state->choice->option_count; i++) {
        const rp_held_value *value = &seen->values[i];
        if (!is_known(value) || value->mention->kind != schema->fields.items[seen->slot].kind ||
            claimant(seen, value->value.key))
            continue;
        if (likely.value.key) return (rp_held_value){0};
        likely = *value;
    }
    return rp_is_alone(schema, seen->slot) ||
                   (seen->call && rp_step_says(seen->user, seen->target.key))
               ? likely
               : (rp_held_value){0};
}

/* Gives the right value, or else a likely one, or none. */
static riposte_status teach_slot(hindsight *seen, rp_tracking_stage stage,
                                 rp_decision_lessons *lessons, rp_held_value *right,
                                 riposte_error *error) {
    rp_decision *choice = seen->state->choice;
    *right = (rp_held_value){0};
    rp_slot_options(seen->state, seen->slot, stage, seen->values);
    if (choice->option_count == 1) return RIPOSTE_OK;
    find_target(seen);
    verdict label = judge(seen, stage);
    if (label == UNKNOWN) {
        *right = likely_value(seen);
        return RIPOSTE_OK;
    }
    for (size_t i = 0; i < choice->option_count; i++) {
        if (label == KEEP) choice->right[i] = !i;
        else if (i && choice->right[i]) *right = seen->values[i];
    }
    return rp_chooser_teach(lessons, choice, error);
}

static riposte_status teach_stage(rp_dialog_state *state, rp_tracking_stage stage,
                                  rp_decision_lessons *lessons, riposte_error *error) {
    const rp_schema *schema = &state->model->schema;
    hindsight seen; /* too large to clear for every turn */
    rp_held_value right[RP_MOST_SLOTS];
    seen.state = state;
    seen.dialog = state->transcript;
    seen.user = &seen.dialog->steps[state->at];
    for (seen.slot = 0; seen.slot < schema->slot_count; seen.slot++)
        if (stage != RP_SAID_AS_IF_NEW || rp_takes_guesses(schema, seen.slot))
            RP_TRY(teach_slot(&seen, stage, lessons, &right[seen.slot], error));
    for (size_t slot = 0; stage != RP_SAID_AS_IF_NEW && slot < schema->slot_count; slot++) {
        right[slot].chance = 1;
        if (right[slot].value.key) rp_belief_update(&state->beliefs[slot], 0, &right[slot], 1);
    }
    return RIPOSTE_OK;
}

riposte_status rp_teach_tracker(rp_dialog_state *state, rp_decision_lessons *lessons,
                                riposte_error *error) {
    const rp_step *user = &state->transcript->steps[state->at];
    bool named = false;
    for (size_t i = 0; i < user->mention_count; i++) named |= user->mentions[i].way == RP_BY_NAME;
    RP_TRY(teach_stage(state, RP_OFFERED_VALUES, lessons, error));
    /* Logs with no new values must still show where one would stand. */
    if (named) RP_TRY(teach_stage(state, RP_SAID_AS_IF_NEW, lessons, error));
    return teach_stage(state, RP_SAID_VALUES, lessons, error);
}
