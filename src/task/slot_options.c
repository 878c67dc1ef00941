/* The values that a slot could take at a turn, and the features that speak for each. */
#include "task/codes.h"
#include "task/tracker.h"

enum { WINDOW = 5, MOST_SENTENCE_WORDS = 48, SAME_KIND = 100, SOME_VALUE, EDGE };

typedef enum {
    BIAS,
    WAY,

    LEFT,
    RIGHT,
    AROUND,
    NEAR_LEFT,
    NEAR_RIGHT,
    RANK,
    RANK_WORD,
    LATER_WORD,
    ASKED,
    QUESTION_WORD,
    STATUS,
    VALUE,
    SHAPE,
    INSIDE,
    COMPLETED,
    REPLY_WORD,
    SENTENCE_WORD,
    MOVE
} feature;

/* One slot's choice in the making. */
typedef struct {
    const rp_dialog_state *state;
    rp_decision *choice;
    rp_held_value *values;
    uint32_t slot, kind;
    const rp_step *user;
    uint64_t source; /* of the option in hand */
    bool guessing;   /* it is a guess, whose neighbours may be values just as new */
} options;

static void add_own(const options *to, feature name, uint64_t value) {
    rp_decision_add(to->choice, rp_join(to->source + name + ((to->slot + 1) << 16), value));
}

/* What holds for any slot carries over to rare ones, and to those that training never saw. */
static void add_shared(const options *to, feature name, uint64_t value) {
    rp_decision_add(to->choice, rp_join(to->source + name, value));
}

static void add_both(const options *to, feature name, uint64_t value) {
    add_shared(to, name, value);
    add_own(to, name, value);
}

/* A neighbour that is a value counts the same whether it is a known one or new. */
static uint64_t symbol_at(const options *to, const rp_step *step, ptrdiff_t place) {
    if (place < 0 || place >= (ptrdiff_t)step->symbol_count) return EDGE;
    uint64_t symbol = step->symbols[place];
    if (!to->guessing && symbol == rp_kind_symbol(to->kind)) return SAME_KIND;
    bool open = rp_is_kind_symbol(symbol) &&
                (to->guessing || rp_takes_guesses(&to->state->model->schema, (uint32_t)symbol));
    return open || symbol < RP_TERM_MARK ? SOME_VALUE : symbol;
}

static void add_sentence(const options *to, feature name, uint64_t condition, const rp_step *step,
                         void (*add)(const options *, feature, uint64_t)) {
    for (size_t i = 0; step && i < RP_MIN(step->symbol_count, (uint32_t)MOST_SENTENCE_WORDS); i++)
        add(to, name, rp_join(condition, symbol_at(to, step, (ptrdiff_t)i)));
}

static void add_surroundings(const options *to, const rp_step *step, const rp_mention *mention) {
    ptrdiff_t left = step->places[mention->first] - 1, right = step->places[mention->end - 1] + 1;
    uint64_t before = 0, after = 0;
    for (ptrdiff_t i = 0; i < WINDOW; i++) {
        uint64_t a = symbol_at(to, step, left - i), b = symbol_at(to, step, right + i);
        if (i < 3) add_both(to, LEFT, before = rp_join(before, a));
        if (i < 2) add_both(to, RIGHT, after = rp_join(after, b));
        if (!i) add_both(to, AROUND, rp_join(a, b));
        if (i && a != EDGE) add_both(to, NEAR_LEFT, a);
        if (i && b != EDGE) add_both(to, NEAR_RIGHT, b);
        if (!mention->variant || i > 3) continue;
        /* A variant is two guesses, such as a time's half of the day and its minutes. What words
         * tell of them holds for any speaker and any slot of the kind. */
        for (uint64_t mask = 3; mask <= 12; mask <<= 2) {
            uint64_t guess = rp_join(to->kind, (mention->variant & mask) + (mask << 8));
            rp_decision_add(to->choice, rp_join(guess, a));
            rp_decision_add(to->choice, rp_join(guess + 1, b));
        }
    }
}

/* Where a turn has several values of a kind: which this one is, in a sentence with these words. */
static void add_rivals(const options *to, const rp_step *step, const rp_mention *mention) {
    ptrdiff_t place = step->places[mention->first], next = 0;
    uint64_t earlier = 0;
    for (ptrdiff_t i = step->symbol_count; i--;) {
        if (symbol_at(to, step, i) != SAME_KIND) continue;
        if (i > place) next = i;
        earlier += i < place;
    }
    uint64_t rank = 2 * RP_MIN(earlier, (uint64_t)2) + (next > 0);
    add_both(to, RANK, rank);
    if (!rank || step != to->user) return;
    add_sentence(to, RANK_WORD, rank, step, add_shared);
    for (ptrdiff_t i = RP_MAX(place + 1, next - WINDOW); i < next; i++)
        add_shared(to, LATER_WORD, symbol_at(to, step, i));
}

static void add_shape(const options *to, const rp_step *step, const rp_mention *mention) {
    const rp_term *first = &step->terms[mention->first], *last = &step->terms[mention->end - 1];
    uint64_t pattern = 0;
    for (const rp_term *term = first; term <= last; term++) {
        bool plain = term->plain && mention->way == RP_BY_PLACE;
        if (term == first || term->shape != term[-1].shape) pattern = rp_join(pattern, term->shape);
        add_both(to, INSIDE, plain ? term->hash : term->shape);
        if (plain && term == first) add_both(to, INSIDE, term->hash + 1);
        if (plain && term == last) add_both(to, INSIDE, term->hash + 2);
    }
    add_both(to, SHAPE, pattern);
    add_own(to, SHAPE, (uint64_t)RP_MIN(last - first, 5));
    bool opens = !mention->first, closes = mention->end == step->term_count;
    add_shared(to, SHAPE,
               10 + (opens ? 10 : 2 * first[-1].shape + (first[-1].end == first->start)));
    add_shared(to, SHAPE, 30 + (closes ? 10 : 2 * last[1].shape + (last[1].start == last->end)));
}

/* A guess starts out unlikely, and more so if it holds an ordinary word, ends in a known value or
 * cuts a run of rare ones.
 */
static float guess_prior(const rp_step *step, const rp_mention *guess) {
    float prior = -1.5F;
    for (size_t i = guess->first; guess->way == RP_BY_PLACE && i < guess->end; i++)
        if (step->terms[i].plain && step->terms[i].shape == RP_TERM_LOWER) prior -= 2.5F;
    for (int side = 0; side < 2; side++) {
        size_t edge = side ? guess->end - 1U : guess->first;
        if (guess->way == RP_BY_PLACE && rp_is_kind_symbol(step->symbols[step->places[edge]]))
            prior -= 1.5F;
        size_t at = side ? guess->end : guess->first - (size_t)1;
        if (at < step->term_count && step->symbols[step->places[at]] < RP_TERM_MARK) prior -= 1.5F;
    }
    return prior;
}

static bool asks_for(const rp_dialog_state *state, uint32_t slot) {
    const rp_act *act = state->unanswered ? rp_move_act(state->model, state->moves[0]) : NULL;
    if (state->asked_extra != RP_ABSENT)
        return slot == state->model->schema.slot_count + state->asked_extra;
    for (size_t i = 0; act && i < act->ask_count; i++)
        if (act->asks[i] == slot) return true;
    return false;
}

/* Whether the slot is filled, and who holds the value already. */
static void add_status(const options *to, rp_value value) {
    const rp_belief *beliefs = to->state->beliefs;
    uint64_t holders = 0;
    for (size_t slot = 0; slot < rp_belief_count(to->state); slot++)
        if (rp_settled(&beliefs[slot]) && beliefs[slot].values[0].value.key == value.key)
            holders |= slot == to->slot ? 1 : 2;
    uint64_t status = !rp_settled(&beliefs[to->slot]) ? 0 : 1 + beliefs[to->slot].spent;
    add_both(to, STATUS, 4 * status + holders);
}

static bool open_option(options *to, float prior, rp_held_value value, uint64_t source) {
    if (!rp_decision_open(to->choice, prior)) return false;
    to->values[to->choice->option_count - 1] = value;
    to->source = (source + 1) << 8;
    add_both(to, BIAS, 0);
    add_status(to, value.value);
    return true;
}

static bool is_bare(const rp_step *step) {
    return step->symbol_count == 1 ||
           (step->symbol_count == 2 &&
            step->text.text[step->terms[step->term_count - 1].start] == '.');
}

static void add_mention(options *to, const rp_step *step, const rp_mention *mention, bool guess) {
    const rp_dialog_state *state = to->state;
    rp_origin origin = step == to->user ? RP_FROM_USER : RP_FROM_AGENT;
    /* A code is told by its form, whatever words it is made of. */
    bool code = guess && mention->way == RP_BY_PLACE &&
                state->model->schema.fields.items[to->slot].traits &&
                rp_code_at(step, mention->first).value.key == mention->value.key;
    float prior = guess && !code ? guess_prior(step, mention) : 0;
    /* A value said alone is meant, even if the logs' users never answer so. */
    if (origin == RP_FROM_USER && mention->way == RP_BY_NAME && !guess && is_bare(step) &&
        rp_is_alone(&state->model->schema, to->kind))
        prior += 8;
    /* An extra slot has no features of its own to speak for it. */
    if (to->slot >= state->model->schema.slot_count) prior += 3;
    if (!open_option(to, prior, (rp_held_value){mention->value, 0, origin, step, mention}, origin))
        return;
    add_both(to, WAY, guess ? RP_BY_PLACE : mention->way + ((uint64_t)mention->variant << 8));
    to->guessing = guess;
    add_surroundings(to, step, mention);
    to->guessing = false;
    if (mention->way == RP_BY_PLACE && mention->kind != RP_ABSENT)
        add_both(to, COMPLETED, mention->kind == to->kind);
    if (guess) add_shape(to, step, mention);
    else add_rivals(to, step, mention);
    if (mention->variant)
        add_own(to, VALUE, rp_join(mention->variant & 3, (uint64_t)mention->value.text.text[1]));
    if (origin == RP_FROM_AGENT) {
        add_both(to, MOVE, state->moves[0]);
        add_both(to, ASKED,
                 rp_join(step->record != RP_ABSENT,
                         step > state->transcript->steps ? step[-1].type : 0));
        if (!guess) add_sentence(to, REPLY_WORD, 0, to->user, add_shared);
        return;
    }
    add_both(to, ASKED, 2 * (uint64_t)asks_for(state, to->slot) + guess);
    if (state->model->acts.scripted) add_own(to, MOVE, state->moves[0]);
    else add_sentence(to, QUESTION_WORD, 0, state->unanswered, add_own);
}

/* In a turn with no familiar word nothing marks the place of a value, unless it answers a question.
 */
static bool may_hold_new_value(const options *to, const rp_step *step) {
    for (size_t i = 0; i < step->term_count; i++)
        if (step->terms[i].shape != RP_TERM_MARK && step->symbols[step->places[i]] >= RP_TERM_MARK)
            return true;
    return to->state->model->acts.scripted ? asks_for(to->state, to->slot)
                                           : to->state->unanswered != NULL;
}

static void add_mentions(options *to, const rp_step *step, bool unknown) {
    const rp_schema *schema = &to->state->model->schema;
    bool open = rp_takes_guesses(schema, to->slot);
    for (const rp_mention *mention = step->mentions; mention < step->mentions + step->mention_count;
         mention++) {
        if (unknown && open && mention->way == RP_BY_NAME) add_mention(to, step, mention, true);
        else if (mention->kind == to->kind) add_mention(to, step, mention, false);
    }
    unsigned traits = open ? schema->fields.items[to->slot].traits : 0;
    open &= may_hold_new_value(to, step);
    for (const rp_mention *guess = step->guesses; open && guess < step->guesses + step->guess_count;
         guess++)
        if (rp_has_traits(step, guess, traits)) add_mention(to, step, guess, true);
}

static void add_offer(options *to) {
    const rp_dialog_state *state = to->state;
    uint32_t record = to->user->record;
    if (record == RP_ABSENT && state->unanswered) record = state->unanswered->record;
    const rp_cell *cell = rp_record_cell(state->transcript, record, to->slot);
    const rp_held_value *held = rp_settled(&state->beliefs[to->slot]);
    if (!cell || (held && held->value.key == cell->value.key) ||
        !open_option(to, -2, (rp_held_value){cell->value, 0, RP_FROM_RECORD, to->user},
                     RP_FROM_RECORD))
        return;
    add_own(to, MOVE, state->moves[0]);
    add_sentence(to, REPLY_WORD, 0, to->user, add_both);
}

void rp_slot_options(const rp_dialog_state *state, uint32_t slot, rp_tracking_stage stage,
                     rp_held_value values[RP_MOST_OPTIONS]) {
    const rp_schema *schema = &state->model->schema;
    uint32_t field =
        slot < schema->slot_count ? slot : state->extras[slot - schema->slot_count].field;
    options to = {state,
                  state->choice,
                  values,
                  slot,
                  field == RP_ABSENT ? RP_ABSENT : schema->fields.items[field].kind,
                  &state->transcript->steps[state->at]};
    rp_decision_start(to.choice);
    rp_decision_open(to.choice, 0);
    if (stage == RP_OFFERED_VALUES) {
        if (slot >= schema->slot_count) return;
        if (state->unanswered) add_mentions(&to, state->unanswered, false);
        return add_offer(&to);
    }
    bool mentioned = false;
    for (size_t i = 0; i < to.user->mention_count; i++)
        mentioned |= to.user->mentions[i].kind == to.kind;
    if (mentioned && stage == RP_SAID_VALUES && state->model->acts.scripted_users)
        add_sentence(&to, SENTENCE_WORD, 0, to.user, add_shared);
    add_mentions(&to, to.user, stage == RP_SAID_AS_IF_NEW);
}
