#include "task/tracker.h"

enum { MOST_PICKS = 4 };

/* Keeps the likeliest of `limit` values, adding up the chances of equal ones where `merge` is set.
 */
static void insert(rp_held_value *held, size_t limit, rp_held_value value, bool merge) {
    size_t at = 0;
    while (at + 1 < limit && !(merge && held[at].value.key == value.value.key)) at++;
    if (merge && held[at].value.key == value.value.key) {
        float chance = held[at].chance + value.chance;
        if (value.chance < held[at].chance) value = held[at];
        value.chance = chance;
    } else if (value.chance <= held[at].chance) return;
    for (; at && held[at - 1].chance < value.chance; at--) held[at] = held[at - 1];
    held[at] = value;
}

void rp_belief_update(rp_belief *belief, float kept, const rp_held_value *values, size_t count) {
    uint64_t before = rp_settled(belief) ? belief->values[0].value.key : 0;
    for (size_t i = 0; i < RP_RIVAL_VALUES; i++) belief->values[i].chance *= kept;
    for (size_t i = 0; i < count; i++) insert(belief->values, RP_RIVAL_VALUES, values[i], true);
    const rp_held_value *first = belief->values;
    if (kept < 0.5F && (first->origin == RP_FROM_USER || first->value.key != before))
        belief->spent = false;
    belief->changed = rp_settled(belief) && belief->values[0].value.key != before &&
                      belief->values[0].origin == RP_FROM_USER;
}

typedef struct {
    float kept;
    bool mentioned;
    rp_held_value picks[MOST_PICKS];
} slot_choice;

/* The chance that no other slot takes the words of a pick. */
static float unclaimed(const slot_choice *choices, size_t count, size_t slot,
                       const rp_held_value *pick) {
    float free = 1;
    for (size_t other = 0; pick->mention && other < count; other++)
        for (const rp_held_value *rival = choices[other].picks;
             other != slot && rival < choices[other].picks + MOST_PICKS && rival->chance > 0;
             rival++)
            if (rival->mention && rival->step == pick->step &&
                rival->mention->first < pick->mention->end &&
                pick->mention->first < rival->mention->end)
                free *= 1 - 0.99F * rival->chance;
    return free;
}

static void choose_for_slot(const rp_dialog_state *state, uint32_t slot, rp_tracking_stage stage,
                            slot_choice *chosen) {
    rp_held_value values[RP_MOST_OPTIONS];
    rp_decision *choice = state->choice;
    *chosen = (slot_choice){1};
    rp_slot_options(state, slot, stage, values);
    if (choice->option_count == 1) return;
    rp_choose(&state->model->tracker, choice);
    chosen->kept = choice->chances[0];
    for (size_t i = 1; i < choice->option_count; i++) {
        values[i].chance = choice->chances[i];
        chosen->mentioned |=
            values[i].origin == RP_FROM_USER && values[i].mention->way <= RP_BY_ALIAS;
        insert(chosen->picks, MOST_PICKS, values[i], false);
    }
}

/* An extra slot whose values are unknown takes the whole answer to its question. */
static void take_whole_answer(const rp_dialog_state *state, const rp_step *step,
                              slot_choice *choices) {
    if (state->asked_extra == RP_ABSENT || state->extras[state->asked_extra].field != RP_ABSENT)
        return;
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) choices[slot] = (slot_choice){1};
    const rp_term *first = step->terms, *end = first + step->term_count;
    while (end > first && end[-1].shape == RP_TERM_MARK) end--;
    if (end == first) return;
    rp_value value =
        rp_value_of((rp_span){step->text.text + first->start, end[-1].end - first->start});
    choices[state->model->schema.slot_count + state->asked_extra] =
        (slot_choice){.picks = {{value, 1, RP_FROM_USER, step}}};
}

static void track_stage(rp_dialog_state *state, rp_tracking_stage stage) {
    slot_choice choices[RP_MOST_SLOTS + RP_MOST_EXTRAS];
    size_t count = rp_belief_count(state);
    for (uint32_t slot = 0; slot < count; slot++)
        choose_for_slot(state, slot, stage, &choices[slot]);
    if (stage == RP_SAID_VALUES)
        take_whole_answer(state, &state->transcript->steps[state->at], choices);
    for (size_t slot = 0; slot < count; slot++) {
        slot_choice chosen = choices[slot];
        if (!(chosen.picks[0].chance > 0)) continue;
        float total = chosen.kept, likeliest_free = unclaimed(choices, count, slot, chosen.picks);
        for (size_t i = 0; i < MOST_PICKS; i++)
            total += chosen.picks[i].chance *= unclaimed(choices, count, slot, &chosen.picks[i]);
        for (size_t i = 0; i < MOST_PICKS; i++) chosen.picks[i].chance /= total;
        rp_belief_update(&state->beliefs[slot], chosen.kept / total, chosen.picks, MOST_PICKS);
        state->beliefs[slot].dubious =
            chosen.mentioned && chosen.kept > total / 2 && likeliest_free > 0.5F;
    }
}

void rp_track(rp_dialog_state *state) {
    if (state->unanswered || state->focus != RP_ABSENT) track_stage(state, RP_OFFERED_VALUES);
    track_stage(state, RP_SAID_VALUES);
}
