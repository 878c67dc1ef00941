#include "task/items.h"

#include "task/codes.h"
#include "task/paths.h"

static bool repeats_words(const rp_held_value *values, size_t argument) {
    const rp_mention *own = values[argument].mention;
    for (size_t i = 0; own && i < argument; i++)
        if (values[i].mention && values[i].step == values[argument].step &&
            values[i].mention->first < own->end && own->first < values[i].mention->end)
            return true;
    return false;
}

/* Whether a later item was given no earlier than the first, as against assumed or left over. */
static bool is_given(const rp_tool *tool, const rp_held_value *values, size_t argument) {
    for (size_t i = 0; i < tool->argument_count; i++) {
        if (!values[i].value.key ||
            !rp_in_same_item(tool->arguments[i].path, tool->arguments[argument].path))
            continue;
        const rp_held_value *own = &values[i], *first = &values[rp_item_in_front(tool, i)];
        if (repeats_words(values, i)) return false;
        if (own->origin == RP_FROM_RECORD || (own->step && own->step >= first->step)) return true;
    }
    return false;
}

static bool has_form_of(const rp_step *step, const rp_mention *a, const rp_mention *b) {
    return a->end - a->first == b->end - b->first &&
           step->terms[a->first].shape == step->terms[b->first].shape &&
           rp_value_traits(a->value.text) == rp_value_traits(b->value.text);
}

/* How many values of its kind stand in the turn that gave this one. */
static size_t count_alike(const rp_held_value *value) {
    const rp_step *step = value->step;
    const rp_mention *own = value->mention;
    bool guessed = own->way == RP_BY_PLACE;
    const rp_mention *all = guessed ? step->guesses : step->mentions;
    size_t count = 0, covered = 0;
    for (size_t i = 0; i < (guessed ? step->guess_count : step->mention_count); i++) {
        if (all[i].first < covered ||
            !(guessed ? has_form_of(step, own, &all[i]) : all[i].kind == own->kind))
            continue;
        covered = all[i].end;
        count++;
    }
    return count;
}

/* A list that leaves out something named with it is worse than a hand-off. */
static bool leaves_out_item(const rp_dialog_state *state, const rp_tool *tool,
                            const rp_held_value *values, size_t first) {
    const rp_field *fields = state->model->schema.fields.items;
    const rp_held_value *value = &values[first];
    if (!value->value.key || !value->mention || value->origin != RP_FROM_USER) return false;
    /* Of new values, only codes can be told from other rare words. */
    if (value->mention->way == RP_BY_PLACE && !fields[tool->arguments[first].slot].traits)
        return false;
    size_t taken = 0;
    for (size_t i = 0; i < tool->argument_count; i++)
        taken +=
            values[i].value.key && values[i].step == value->step &&
            (fields[tool->arguments[i].slot].kind == fields[tool->arguments[first].slot].kind ||
             (values[i].mention && values[i].mention->way == RP_BY_PLACE));
    return count_alike(value) > taken;
}

bool rp_settle_items(const rp_dialog_state *state, const rp_tool *tool, rp_held_value *values) {
    const rp_field *fields = state->model->schema.fields.items;
    bool given[RP_MOST_SLOTS], whole = true;
    for (size_t i = 0; i < tool->argument_count; i++)
        given[i] = !rp_item_place(tool->arguments[i].path) || is_given(tool, values, i);
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *first = &tool->arguments[rp_item_in_front(tool, i)];
        if (!given[i] && values[i].value.key) values[i] = (rp_held_value){.chance = 1};
        if (!given[i] || values[i].value.key || first == &tool->arguments[i] || !first->required)
            continue;
        values[i] = (rp_held_value){fields[first->slot].usual, values[i].chance, RP_FROM_CALL};
        whole &= values[i].value.key != 0;
    }
    for (size_t i = 0; i < tool->argument_count; i++) {
        const char *path = tool->arguments[i].path;
        whole &= tool->arguments[i].required ||
                 !values[i].value.key == !values[rp_day_argument(tool, i)].value.key;
        if (rp_in_same_list(path, path) && !rp_item_place(path))
            whole &= !leaves_out_item(state, tool, values, i);
    }
    return whole;
}
