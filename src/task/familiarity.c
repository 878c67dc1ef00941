#include "task/familiarity.h"

#include "base/best.h"

#include <math.h>

void rp_count_rare_words(const rp_dialog_state *state, size_t *words, size_t *rare) {
    const rp_step *step = state->heard;
    for (size_t i = 0; step && i < step->term_count; i++) {
        uint64_t symbol = step->symbols[step->places[i]];
        bool taken = step->terms[i].shape == RP_TERM_MARK;
        for (size_t slot = 0; symbol < RP_TERM_MARK && slot < rp_belief_count(state); slot++) {
            const rp_held_value *held = rp_settled(&state->beliefs[slot]);
            if (held && held->step == step && held->origin == RP_FROM_USER)
                taken |= slot >= state->model->schema.slot_count ||
                         (i >= held->mention->first && i < held->mention->end);
        }
        *words += !taken;
        *rare += !taken && symbol < RP_TERM_MARK;
    }
}

/* Weighs the logs' share of rare words against that of a turn about something else. */
static float judge_rare_words(const rp_dialog_state *state) {
    const float strange_prior = 0.05F, strange_share = 0.5F;
    float share = state->model->calibration.rare_share;
    size_t words = 0, rare = 0;
    rp_count_rare_words(state, &words, &rare);
    if (!rare) return 1;
    float odds = logf(strange_prior / (1 - strange_prior)) +
                 (float)rare * logf(strange_share / share) +
                 (float)(words - rare) * logf((1 - strange_share) / (1 - share));
    float familiarity = 1 / (1 + expf(fminf(odds, 30)));
    return rare == words ? fminf(familiarity, RP_STRANGE) : familiarity;
}

/* ---- The topic of an opening ---- */

/* The weights count the openings that have a word, or that are one common sentence, and hold these.
 */
enum { LEAST_SCORE = RP_TERM_MARK + 1, OPENING_COUNT };

static float weight_of(const rp_chooser *topics, uint64_t key) {
    uint32_t number = rp_numbering_find(&topics->features, key);
    return number == RP_ABSENT ? 0 : topics->weights[number];
}

/* "I need a doctor" has the words of many requests for a flight, but none that names their topic.
 * Such a word is in far more openings than a word of its length is in talk at large, where the
 * commonest words are the shortest. The score joins the best word's log-odds and the mean.
 * `own` is 1 for an opening that was counted. */
static float score_topic(const rp_chooser *topics, const rp_step *step, float own) {
    enum { LONGEST = 8 };
    float best = -9, sum = 0, words = 0, openings = weight_of(topics, OPENING_COUNT);
    for (size_t i = 0; i < step->term_count; i++) {
        const rp_term *term = &step->terms[i];
        if (term->shape == RP_TERM_MARK || (i && step->places[i] == step->places[i - 1])) continue;
        uint64_t symbol = step->symbols[step->places[i]];
        words++;
        if (symbol < RP_TERM_MIXED) {
            sum -= 2;
            continue;
        }
        float length = (float)RP_MIN(term->end - term->start, (uint32_t)LONGEST);
        float share = (fmaxf(weight_of(topics, symbol) - own, 0) + 0.05F) / fmaxf(openings, 1);
        float odds = logf(share / 2) + 0.75F * length;
        best = fmaxf(best, odds);
        sum += fmaxf(odds, -1);
    }
    return best + 2 * sum / fmaxf(words, 1);
}

static uint64_t whole_key(const rp_step *step) {
    return rp_join(rp_bag_key(rp_step_bag(step)), 0);
}

typedef RP_ARRAY(float) counts;

static riposte_status count(rp_pool *pool, rp_chooser *topics, counts *seen, uint64_t key,
                            float amount, riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(pool, &topics->features, key, &number, error));
    while (seen->count <= number) RP_PUSH(pool, *seen, 0);
    seen->items[number] += amount;
    topics->weights = seen->items;
    return RIPOSTE_OK;
}

riposte_status rp_learn_topics(rp_pool *pool, const rp_openings *openings, rp_chooser *topics,
                               riposte_error *error) {
    /* Logs of a few fixed openings must not shut out other words for the same. */
    const float highest_limit = 1.5F;
    enum { ONE_LOST_IN = 100 };
    counts seen = {0};
    rp_chooser wholes = {0};
    counts whole_counts = {0};
    *topics = (rp_chooser){0};
    RP_TRY(count(pool, topics, &seen, OPENING_COUNT, (float)openings->count, error));
    for (size_t i = 0; i < openings->count; i++) {
        const rp_step *step = openings->items[i];
        RP_TRY(count(pool, &wholes, &whole_counts, whole_key(step), 1, error));
        for (size_t at = 0; at < step->symbol_count; at++) {
            size_t first = 0;
            while (step->symbols[first] != step->symbols[at]) first++;
            if (first == at) RP_TRY(count(pool, topics, &seen, step->symbols[at], 1, error));
        }
    }
    RP_ARRAY(rp_scored) lowest = {0};
    for (size_t i = 0; i < openings->count; i++) {
        const rp_step *step = openings->items[i];
        if (weight_of(&wholes, whole_key(step)) >= RP_SHARED_DIALOGS)
            RP_TRY(count(pool, topics, &seen, whole_key(step), 1, error));
        else RP_PUSH(pool, lowest, (rp_scored){-score_topic(topics, step, 1), 0});
    }
    float least = highest_limit;
    if (lowest.count) rp_sort_scored(lowest.items, lowest.count);
    if (openings->count / ONE_LOST_IN < lowest.count)
        least = fminf(least, -lowest.items[openings->count / ONE_LOST_IN].score);
    return count(pool, topics, &seen, LEAST_SCORE, least, error);
}

static bool is_off_topic(const rp_dialog_state *state) {
    const rp_chooser *topics = &state->model->topics;
    return state->heard && state->heard == state->opening &&
           !weight_of(topics, whole_key(state->heard)) &&
           score_topic(topics, state->heard, 0) < weight_of(topics, LEAST_SCORE);
}

float rp_familiarity(const rp_dialog_state *state) {
    /* A call since then shows that it was understood, and has taken its values over. */
    if (state->call > state->heard) return 1;
    return fminf(judge_rare_words(state), is_off_topic(state) ? RP_STRANGE : 1);
}

bool rp_is_evasive(const rp_dialog_state *state, size_t matched) {
    const rp_act *asked = rp_move_act(state->model, state->moves[0]);
    const rp_step *answer = state->heard;
    if (!asked || !asked->ask_count || !answer || answer->mention_count) return false;
    for (size_t slot = 0; slot < rp_belief_count(state); slot++) {
        const rp_held_value *held = rp_settled(&state->beliefs[slot]);
        bool wanted = slot >= state->model->schema.slot_count;
        for (size_t i = 0; i < asked->ask_count; i++) wanted |= asked->asks[i] == slot;
        if (wanted && held && held->step == answer) return false;
    }
    return matched < 2 || !rp_quantizer_knows(&state->model->acts.user, rp_step_bag(answer));
}
