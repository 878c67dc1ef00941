#include "task/proposals.h"

#include <math.h>

/* In log-probability. An exact match of a move that is 400 times less likely ties with one slip. */
static const double COST_OF_A_WORD = 6;

typedef struct {
    uint64_t words[RP_MOST_TERMS];
    size_t count;
} sentence;

static void split(const char *text, sentence *into) {
    rp_span whole = rp_span_of(text);
    rp_term term;
    into->count = 0;
    for (size_t at = 0; into->count < RP_MOST_TERMS && rp_next_term(whole, &at, &term);)
        if (term.shape != RP_TERM_MARK) into->words[into->count++] = term.hash;
}

/* How well a candidate would do as a question never seen: it is no known turn of either speaker and
 * holds no entity. One with words that the logs lack is better. 0 if it will not do. */
static riposte_status novelty(rp_pool *pool, const rp_dialog_state *state, const char *text,
                              double *share, riposte_error *error) {
    const rp_task_model *model = state->model;
    riposte_turn turn = {RIPOSTE_USER, text};
    riposte_dialog alone = {&turn, 1};
    rp_transcript read;
    *share = 0;
    RP_TRY(rp_transcribe(pool, &model->schema, &alone, NULL, &read, error));
    const rp_step *step = read.steps;
    if (!read.step_count || step->mention_count ||
        rp_quantizer_knows(&model->acts.user, rp_step_bag(step)) ||
        rp_quantizer_knows(&model->acts.agent, rp_step_bag(step)))
        return RIPOSTE_OK;
    uint64_t key = rp_value_of(step->text).key;
    for (size_t i = 0; i < state->at; i++) {
        const rp_step *earlier = &state->transcript->steps[i];
        if (earlier->type == RP_USER_STEP && rp_value_of(earlier->text).key == key)
            return RIPOSTE_OK;
    }
    size_t rare = 0;
    for (size_t i = 0; i < step->term_count; i++) rare += !step->terms[i].plain;
    *share = 0.5 + 0.5 * (double)rare / (step->term_count + 1);
    return RIPOSTE_OK;
}

riposte_status rp_rank_candidates(rp_pool *pool, const rp_dialog_state *state,
                                  const rp_proposals *proposals, const riposte_dialog *dialog,
                                  double *scores, riposte_error *error) {
    sentence candidate, proposed[RP_MOST_PROPOSALS];
    size_t row[RP_MOST_TERMS + 1];
    for (size_t p = 0; p < proposals->count; p++) split(proposals->items[p].text, &proposed[p]);
    for (size_t c = 0; c < dialog->candidate_count; c++) {
        split(dialog->candidates[c].text, &candidate);
        scores[c] = -COST_OF_A_WORD * 2 * RP_MOST_TERMS;
        for (size_t p = 0; p < proposals->count; p++) {
            const rp_proposal *proposal = &proposals->items[p];
            double score = log(fmax(proposal->chance, 1e-30)), share = 0;
            if (score <= scores[c]) continue;
            if (proposal->move == RP_ABSENT)
                RP_TRY(novelty(pool, state, dialog->candidates[c].text, &share, error));
            size_t distance = rp_word_distance(candidate.words, candidate.count, proposed[p].words,
                                               proposed[p].count, row);
            scores[c] =
                fmax(scores[c], score + fmax(log(share), -COST_OF_A_WORD * (double)distance));
        }
    }
    return RIPOSTE_OK;
}
