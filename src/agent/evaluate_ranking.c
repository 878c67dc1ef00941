/* Picking the true turn from the logs' own candidates, or from 99 other true replies. */
#include "agent/evaluate.h"

#include "base/random.h"
#include "base/team.h"

enum { GROUP = 100 };

typedef struct {
    size_t asked;
    const riposte_candidate *candidates;
    size_t count;
} question;

typedef RP_ARRAY(question) questions;

static riposte_status ask_own_candidates(rp_pool *pool, const rp_evaluation *job, questions *list,
                                         riposte_error *error) {
    size_t unanswerable = 0;
    for (size_t i = 0; i < job->asked.count; i++) {
        const riposte_dialog *dialog = &job->dialogs.items[job->asked.items[i].dialog];
        bool offered = false;
        for (size_t c = 0; c < dialog->candidate_count && !offered; c++)
            offered = rp_same_words(dialog->candidates[c].text, rp_true_turn(job, i)->text);
        if (offered)
            RP_PUSH(pool, *list, (question){i, dialog->candidates, dialog->candidate_count});
        else unanswerable += dialog->candidate_count > 0;
    }
    if (!unanswerable) return RIPOSTE_OK;
    return rp_results_note(
        job->results, error,
        "%zu dialogs were not ranked: their last turn is none of their candidates", unanswerable);
}

/* A generator must run its decoder over every candidate. */
static size_t turns_to_rank(const rp_evaluation *job) {
    enum { WITH_A_GENERATOR = 200, OTHERWISE = 3000 };
    if (job->options.ranked_turns >= 0) return (size_t)job->options.ranked_turns;
    for (size_t m = 0; m < job->model_count; m++)
        if (job->models[m]->system->likelihood) return WITH_A_GENERATOR;
    return OTHERWISE;
}

/* Deals the turns at random into groups, whose true replies are each member's candidates. */
static riposte_status ask_in_groups(rp_pool *pool, const rp_evaluation *job, questions *list,
                                    riposte_error *error) {
    size_t wanted = turns_to_rank(job);
    rp_random random = rp_random_seeded(job->options.reply.seed, GROUP);
    uint32_t *order;
    RP_NEW(pool, order, job->asked.count);
    rp_random_permutation(&random, order, job->asked.count);
    for (size_t first = 0; first < wanted && first + GROUP <= job->asked.count; first += GROUP) {
        riposte_candidate *candidates;
        RP_NEW(pool, candidates, GROUP);
        for (size_t i = 0; i < GROUP; i++) {
            candidates[i] = (riposte_candidate){"", rp_true_turn(job, order[first + i])->text};
            if (first + i < wanted)
                RP_PUSH(pool, *list, (question){order[first + i], candidates, GROUP});
        }
    }
    return RIPOSTE_OK;
}

/* As in `rank`, a tie goes to the earlier candidate. */
static bool is_ahead(const double *scores, size_t one, size_t other) {
    return scores[one] != scores[other] ? scores[one] > scores[other] : one < other;
}

/* Gives how many candidates are ahead of the best that has the true words. */
static size_t count_ahead(const question *asked, const char *truth, const double *scores,
                          size_t *top) {
    size_t best_true = SIZE_MAX, ahead = 0;
    *top = 0;
    for (size_t c = 0; c < asked->count; c++) {
        if (is_ahead(scores, c, *top)) *top = c;
        if ((best_true == SIZE_MAX || is_ahead(scores, c, best_true)) &&
            rp_same_words(asked->candidates[c].text, truth))
            best_true = c;
    }
    for (size_t c = 0; c < asked->count; c++) ahead += is_ahead(scores, c, best_true);
    return ahead;
}

static const size_t cutoffs[] = {1, 2, 5};

static riposte_status rank_some(rp_evaluation *job, size_t system, const question *list,
                                size_t first, size_t end, const rp_tally *tally,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    riposte_dialog *dialogs;
    double *scores;
    size_t total = 0, top;
    RP_NEW(&scratch, dialogs, end - first);
    for (size_t i = first; i < end; total += list[i++].count) {
        dialogs[i - first] = rp_asked_dialog(job, list[i].asked);
        dialogs[i - first].candidates = list[i].candidates;
        dialogs[i - first].candidate_count = list[i].count;
    }
    RP_NEW(&scratch, scores, total);
    rp_slice own = rp_team_slice(job->options.team, end - first);
    double *own_scores = scores;
    for (size_t i = 0; i < own.first; i++) own_scores += dialogs[i].candidate_count;
    RP_TRY(riposte_agent_rank(job->agents[system], dialogs + own.first, own.count,
                              &job->options.reply, own_scores, error));
    RP_TRY(rp_team_merge(job->options.team, scores, total * sizeof *scores, error));
    for (size_t i = first; i < end; scores += list[i++].count) {
        size_t ahead = count_ahead(&list[i], rp_true_turn(job, list[i].asked)->text, scores, &top);
        for (size_t k = 0; k < RP_COUNT(cutoffs); k++)
            rp_tally_row(tally, i, system)[k] = ahead < cutoffs[k];
        if (!ahead || !job->has_candidates) continue;
        riposte_reply given = {rp_pool_string(&job->results->pool, list[i].candidates[top].text),
                               .confidence = NAN, .score = scores[top], .source = "candidates"};
        RP_NEED(given.text);
        RP_TRY(rp_add_mistake(job, list[i].asked, system, "rank", given, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_evaluate_ranking(rp_evaluation *job, riposte_error *error) {
    enum { QUESTIONS_AT_ONCE = 256 };
    static const rp_formula of_groups = {"true_reply_of_100", rp_column_mean};
    static const rp_formula of_candidates[] = {{"precision_at_1", rp_column_mean, 0},
                                               {"precision_at_2", rp_column_mean, 1},
                                               {"precision_at_5", rp_column_mean, 2}};
    RP_SCOPED_POOL(pool);
    questions list = {0};
    rp_tally tally;
    RP_TRY((job->has_candidates ? ask_own_candidates : ask_in_groups)(&pool, job, &list, error));
    RP_TRY(rp_tally_create(&pool, job->results, list.count, RP_COUNT(cutoffs), &tally, error));
    for (size_t s = 0; s < job->system_count; s++)
        for (size_t first = 0; first < list.count; first += QUESTIONS_AT_ONCE) {
            double done =
                ((double)s + (double)first / (double)list.count) / (double)job->system_count;
            RP_TRY(rp_evaluation_progress(job, "ranking", done, error));
            RP_TRY(rank_some(job, s, list.items, first,
                             RP_MIN(first + QUESTIONS_AT_ONCE, list.count), &tally, error));
        }
    if (!job->has_candidates)
        return rp_results_add_tally(job->results, &tally, &of_groups, 1, error);
    return rp_results_add_tally(job->results, &tally, of_candidates, RP_COUNT(of_candidates),
                                error);
}
