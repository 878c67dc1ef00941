#include "task/filling.h"

#include "text/letters.h"

#include <math.h>

enum { AGREEMENT = 1000, OPENING_WORDS = 5, LEAD_UP_TURNS = 10, MOST_WORDS = 48 };

static void add_words(rp_decision *choice, uint64_t condition, const rp_step *step) {
    for (size_t i = 0; step && i < RP_MIN(step->symbol_count, (uint32_t)MOST_WORDS); i++)
        rp_decision_add(choice, rp_join(condition, step->symbols[i]));
}

size_t rp_record_options(const rp_dialog_state *state, uint32_t move,
                         uint32_t records[RP_MOST_POINTED]) {
    const uint32_t roles[RP_MOST_POINTED] = {state->focus,
                                             state->last_offer,
                                             state->previous_offer,
                                             state->first_offer,
                                             state->next_offer,
                                             state->records.from,
                                             rp_find_fitting(state, state->records.from),
                                             rp_find_fitting(state, state->next_offer)};
    const rp_act *act = rp_move_act(state->model, move);
    uint64_t confirming = act->leads_to != RP_ABSENT;
    rp_decision *choice = state->choice;
    rp_decision_start(choice);
    for (size_t i = 0; i < RP_MOST_POINTED; i++) {
        size_t first = 0;
        while (roles[first] != roles[i]) first++;
        if (first < i || roles[i] >= state->records.to) continue;
        records[choice->option_count] = roles[i];
        rp_decision_open(choice, i ? -1 : 0);
        for (uint64_t role = i; role < RP_MOST_POINTED; role++) {
            if (roles[role] != roles[i]) continue;
            rp_decision_add(choice, rp_join(role, 0));
            rp_decision_add(choice, rp_join(role, move + 1));
            rp_decision_add(choice, rp_join(role + 10, state->moves[0]));
            rp_decision_add(choice, rp_join(role + 40, confirming));
            for (size_t g = 0; act->template_count && g < act->templates->gap_count; g++)
                rp_decision_add(
                    choice, rp_join(role + 50 + 10 * confirming, act->templates->gaps[g].field));
            add_words(choice, rp_join(role + 20, confirming), state->heard);
            /* Which record was booked shows only later, in what the user said back then. */
            if (role < 2 && state->focus != state->last_offer)
                add_words(choice, rp_join(role + 30, state->focus_move), state->reaction);
        }
    }
    return choice->option_count;
}

typedef enum {
    HELD = 1,
    IN_RECORD = 2,
    CALLED = 4,
    USUAL = 8,
    OTHER_FIELD = 16,
    IMPLIED = 32
} source;

typedef struct {
    rp_held_value *values;
    uint32_t sources[RP_MOST_FILLERS], other_fields[RP_MOST_FILLERS];
    size_t count;
} fillers;

static size_t offer(fillers *to, rp_held_value value, source from) {
    size_t at = 0;
    while (at < to->count && to->values[at].value.key != value.value.key) at++;
    if (!at || at == RP_MOST_FILLERS) return 0;
    if (at == to->count) {
        to->values[to->count++] = value;
        to->sources[at] = to->other_fields[at] = 0;
    }
    /* Results spell a value better than people do. */
    if (from == IN_RECORD) to->values[at].value = value.value, to->values[at].mention = NULL;
    to->sources[at] |= from;
    return at;
}

static void gather_from_record(const rp_dialog_state *state, rp_site site, fillers *to) {
    const rp_schema *schema = &state->model->schema;
    const rp_transcript *transcript = state->transcript;
    const rp_field *field = &schema->fields.items[site.field];
    const rp_cell *own = rp_record_cell(transcript, site.record, site.field);
    if (own) offer(to, (rp_held_value){own->value, 0, RP_FROM_RECORD}, IN_RECORD);
    if (own || site.record == RP_ABSENT || site.field >= schema->slot_count) return;
    for (uint32_t at = transcript->records.items[site.record].first; at != RP_ABSENT;
         at = transcript->cells.items[at].next) {
        const rp_cell *cell = &transcript->cells.items[at];
        if (cell->field == RP_ABSENT || schema->fields.items[cell->field].kind != field->kind)
            continue;
        size_t place = offer(to, (rp_held_value){cell->value, 0, RP_FROM_RECORD}, OTHER_FIELD);
        to->other_fields[place] = cell->field + 1;
    }
}

static void gather(const rp_dialog_state *state, rp_site site, fillers *to) {
    const rp_schema *schema = &state->model->schema;
    const rp_belief *belief = site.field < schema->slot_count ? &state->beliefs[site.field] : NULL;
    to->values[0] = (rp_held_value){.chance = 1};
    to->sources[0] = 0;
    to->count = 1;
    for (size_t i = 0; belief && i < RP_RIVAL_VALUES && belief->values[i].chance > 0.02F; i++) {
        offer(to, belief->values[i], HELD);
        to->values[0].chance -= belief->values[i].chance;
    }
    gather_from_record(state, site, to);
    if (!belief) return;
    rp_value usual = schema->fields.items[site.field].usual;
    /* A default date was the logs' own today. */
    if (usual.key && state->today.key && schema->fields.items[site.field].form == RP_FORM_DATE)
        usual = state->today;
    offer(to, (rp_held_value){belief->called, 0, RP_FROM_CALL}, CALLED);
    offer(to, (rp_held_value){usual, 0, RP_FROM_CALL}, USUAL);
    for (size_t i = 0; i < 2; i++)
        offer(to, (rp_held_value){schema->fields.items[site.field].truths[i], 0, RP_FROM_CALL},
              IMPLIED);
}

/* A flag is told by the words since the last call, the more so the later they come. */
static void add_lead_up(const rp_dialog_state *state, uint64_t flag) {
    const rp_step *steps = state->transcript->steps, *step = steps + state->at;
    for (size_t turns = 0; turns < LEAD_UP_TURNS && step-- > steps && rp_is_said(step); turns++) {
        uint64_t condition = rp_join(flag, step->type == RP_USER_STEP ? 0
                                           : turns < 2                ? 1
                                                                      : 2),
                 last = 0;
        for (size_t i = 0; i < RP_MIN(step->symbol_count, (uint32_t)MOST_WORDS);
             last = step->symbols[i++]) {
            rp_decision_add(state->choice, rp_join(condition, step->symbols[i]));
            rp_decision_add(state->choice, rp_join(condition + last, step->symbols[i]));
        }
    }
}

static void describe_value(const rp_dialog_state *state, rp_site site, const fillers *from,
                           size_t i) {
    const rp_held_value *value = &from->values[i];
    rp_decision *choice = state->choice;
    uint64_t sources = from->sources[i], place = rp_join(site.move, site.field + 1);
    uint64_t sureness = (uint64_t)(value->chance * 3.99F),
             origin = sources & HELD ? value->origin + 1 : 0;
    bool calling = site.move < state->model->schema.tools.count;
    bool fresh = value->step && (value->step == state->heard || value->step == state->speech);
    bool said = state->speech && rp_step_says(state->speech, value->value.key);
    uint64_t traits[] = {
        rp_join(1, sources), rp_join(2, origin | sureness << 4),
        rp_join(3, origin | (uint64_t)fresh << 4 | (uint64_t)said << 5 | (sources & CALLED) << 6)};
    for (size_t t = 0; t < RP_COUNT(traits); t++) {
        /* That some other site takes a value from afar is no reason for a call to. */
        if (!calling || origin) rp_decision_add(choice, rp_join(traits[t], calling));
        if (!calling) rp_decision_add(choice, rp_join(traits[t], site.field + 2));
        if (calling && origin) rp_decision_add(choice, rp_join(traits[t] + 1, site.move));
        rp_decision_add(choice, rp_join(traits[t], place));
    }
    if (value->mention) rp_decision_add(choice, rp_join(place + 2, value->mention->way));
    if (value->mention) rp_decision_add(choice, rp_join(6 + site.optional, value->mention->way));
    if (sources & IMPLIED) add_lead_up(state, rp_join(value->value.key, site.field));
    if (sources & OTHER_FIELD) rp_decision_add(choice, rp_join(place + 1, from->other_fields[i]));
    if (site.optional && (origin > RP_FROM_USER + 1 || !origin)) {
        add_words(choice, rp_join(4, origin), state->heard);
        rp_decision_add(choice, rp_join(rp_join(5, origin), state->moves[0]));
    }
}

void rp_value_options(const rp_dialog_state *state, rp_site site,
                      rp_held_value values[RP_MOST_FILLERS]) {
    fillers from;
    from.values = values;
    gather(state, site, &from);
    rp_decision_start(state->choice);
    for (size_t i = 0; i < from.count; i++) {
        bool plain_fact = site.field >= state->model->schema.slot_count && i;
        rp_decision_open(state->choice, plain_fact ? 8 : logf(fmaxf(values[i].chance, 0) + 0.01F));
        if (i) describe_value(state, site, &from, i);
    }
    rp_decision_open(state->choice, -5);
    const rp_held_value *first = &values[from.count > 1];
    const rp_mention *mention = first->mention;
    uint64_t way =
        rp_join(first->origin, from.count == 1 ? 100
                               : !mention      ? 101
                                               : mention->way + 10 * (mention->kind == RP_ABSENT));
    rp_decision_add(state->choice, rp_join(8, way));
    rp_decision_add(state->choice, rp_join(rp_join(9, site.field), way));
    rp_decision_add(state->choice, rp_join(rp_join(10 + site.move, site.field), way));
    if (mention && mention->way <= RP_BY_ALIAS &&
        rp_schema_meaning(&state->model->schema, first->value.key) != RP_ABSENT)
        rp_decision_add(state->choice, rp_join(rp_join(7, way), first->value.key));
}

rp_held_value rp_fill(const rp_dialog_state *state, rp_site site) {
    rp_held_value values[RP_MOST_FILLERS];
    rp_value_options(state, site, values);
    const float *chances = state->choice->chances;
    rp_choose(&state->model->filler, state->choice);
    size_t best = 0;
    for (size_t i = 1; i + 1 < state->choice->option_count; i++)
        if (chances[i] > chances[best]) best = i;
    /* What must be filled is not asked for again while the state has it. */
    if (!best && !site.optional && state->choice->option_count > 2 && values[1].chance > 0.5F)
        best = 1;
    values[best].chance = chances[best];
    return values[best];
}

const char *rp_spell(rp_pool *pool, const rp_field *field, const rp_held_value *value) {
    rp_span text = value->value.text;
    rp_capitals capitals = rp_capitals_of(text);
    bool guessed = field && value->mention && value->mention->kind == RP_ABSENT;
    if (!guessed || field->spelling == RP_AS_TYPED || capitals == RP_CASELESS)
        return rp_pool_copy(pool, text.text, text.length);
    rp_buffer spelled = {0};
    for (const char *word = text.text, *end = text.text + text.length; word < end;) {
        const char *space = memchr(word, ' ', (size_t)(end - word)),
                   *next = space ? space + 1 : end;
        rp_recasing recasing = field->spelling == RP_IN_LOWER_CASE   ? RP_LOWER_ALL
                               : field->spelling == RP_IN_UPPER_CASE ? RP_RAISE_ALL
                                                                     : RP_RAISE_FIRST;
        rp_span part = {word, (size_t)(next - word)};
        if ((field->spelling == RP_AS_PLAIN_TITLE && rp_lower(pool, part, &part, NULL)) ||
            rp_append_recased(pool, &spelled, part, recasing, NULL))
            return NULL;
        word = next;
    }
    return spelled.items;
}

/* It has no bias, and leaves values out: the words themselves must speak for it. */
void rp_agreement_options(const rp_dialog_state *state) {
    const rp_step *said = state->heard;
    rp_decision_start(state->choice);
    rp_decision_open(state->choice, 0);
    rp_decision_open(state->choice, -3.5F);
    for (size_t i = 0, words = 0; i < said->term_count && words < OPENING_WORDS; i++) {
        const rp_term *term = &said->terms[i];
        bool ending = i && term[-1].end == term->start;
        if (term->shape == RP_TERM_MARK || (ending && term->end - term->start == 1)) continue;
        if (said->symbols[said->places[i]] == term->hash) {
            if (!words) rp_decision_add(state->choice, rp_join(AGREEMENT + 1, term->hash));
            rp_decision_add(state->choice, rp_join(AGREEMENT, term->hash));
        }
        words++;
    }
}

bool rp_agrees(const rp_dialog_state *state) {
    rp_agreement_options(state);
    rp_choose(&state->model->filler, state->choice);
    /* Users also say yes to much that is no call, so a real one may stay well under a half. */
    return state->choice->chances[1] > 0.05F;
}

/* Whether the answer has a value for the slot that was not put to the user. Doubt counts as a
 * change. */
static bool may_have_changed(const rp_dialog_state *state, const rp_belief *belief) {
    for (size_t i = 0; i < RP_RIVAL_VALUES; i++) {
        const rp_held_value *held = &belief->values[i];
        if (held->chance > 0.3F && held->step == state->heard && held->origin == RP_FROM_USER &&
            (belief->changed || held != rp_settled(belief)) &&
            !rp_step_says(state->speech, held->value.key))
            return true;
    }
    return false;
}

bool rp_is_confirmed(const rp_dialog_state *state, uint32_t tool, const rp_held_value *values) {
    const rp_tool *called = &state->model->schema.tools.items[tool];
    const rp_act *act = rp_move_act(state->model, state->moves[0]);
    if (!act || !state->heard || !state->speech) return false;
    bool proposed = act->leads_to == tool && !act->ask_count;
    for (size_t i = 0; i < called->argument_count; i++) {
        const rp_belief *belief = &state->beliefs[called->arguments[i].slot];
        if (may_have_changed(state, belief)) return false;
        proposed |= values[i].value.key && rp_step_says(state->speech, values[i].value.key);
    }
    return proposed;
}
