#include "agent/evaluate.h"

#include "agent/agent.h"
#include "agent/checks.h"
#include "agent/report.h"
#include "base/file.h"
#include "base/team.h"
#include "logs/parcels.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { TURNS_AT_ONCE = 1024 };

riposte_dialog rp_asked_dialog(const rp_evaluation *job, size_t asked) {
    const riposte_dialog *whole = &job->dialogs.items[job->asked.items[asked].dialog];
    return (riposte_dialog){whole->turns, job->asked.items[asked].turn + 1, whole->id,
                            .file = whole->file};
}

riposte_status rp_evaluation_progress(const rp_evaluation *job, const char *stage, double fraction,
                                      riposte_error *error) {
    riposte_progress progress = {RIPOSTE_PROGRESS_STEP, stage, .fraction = fraction};
    if (!job->options.progress || job->options.progress(&progress, job->options.progress_user))
        return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_STOPPED, "stopped before the measures were complete");
}

/* Whether the turn is a call that its text does not spell out, as a bAbI call's does. */
static bool is_tool_call(const riposte_turn *turn) {
    return turn->call_count &&
           strncmp(turn->text, turn->calls->name, strlen(turn->calls->name)) != 0;
}

static bool has_task_model(const riposte_model *const *models, size_t count) {
    for (size_t m = 0; m < count; m++)
        if (!models[m]->system->free_text && !models[m]->masked) return true;
    return false;
}

static riposte_status list_turns(rp_evaluation *job, riposte_error *error) {
    bool tool_calls = false;
    for (size_t d = 0; d < job->dialogs.count; d++) {
        const riposte_dialog *dialog = &job->dialogs.items[d];
        for (size_t t = 0; t < dialog->turn_count; t++) {
            const riposte_turn *turn = &dialog->turns[t];
            if (!rp_is_example(turn) || (dialog->candidate_count && t + 1 < dialog->turn_count))
                continue;
            RP_PUSH(job->pool, job->asked, (rp_asked){d, t});
            job->has_candidates |= dialog->candidate_count > 0;
            job->has_calls |= turn->call_count > 0;
            tool_calls |= is_tool_call(turn);
        }
    }
    job->task = job->has_calls || has_task_model(job->models, job->model_count);
    job->scripted = job->task && !tool_calls;
    job->results->shown.item_count = job->asked.count;
    if (job->asked.count && job->asked.count < RP_ABSENT) return RIPOSTE_OK;
    const char *file = job->dialogs.count ? job->dialogs.items->file : NULL;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "%s: no true agent turns to measure against; give logs with the agents' replies",
                   file ? file : "the logs");
}

static void free_agent(void *agent) {
    riposte_agent_free(agent);
}

static riposte_status open_agents(rp_evaluation *job, riposte_error *error) {
    RP_NEW(job->pool, job->agents, job->system_count);
    for (size_t s = 0; s < job->system_count; s++) {
        bool combined = s == job->model_count;
        RP_TRY(riposte_agent_open(job->models + (combined ? 0 : s), combined ? job->model_count : 1,
                                  &job->agents[s], error));
        RP_NEED(rp_pool_defer(job->pool, free_agent, job->agents[s]));
    }
    return RIPOSTE_OK;
}

static riposte_status add_perplexity(rp_evaluation *job, riposte_error *error) {
    double *values;
    RP_NEW(job->pool, values, job->system_count);
    for (size_t s = 0; s < job->system_count; s++) {
        double loss = 0;
        size_t words = 0;
        RP_TRY(rp_evaluation_progress(job, "perplexity", (double)s / (double)job->system_count,
                                      error));
        rp_slice own = rp_team_slice(job->options.team, job->dialogs.count);
        if (s < job->model_count)
            RP_TRY(rp_agent_likelihood(job->agents[s], 0,
                                       (rp_dialogs){job->dialogs.items + own.first, own.count},
                                       job->options.reply.threads, &loss, &words, error));
        double sums[] = {loss, (double)words};
        RP_TRY(rp_team_sum(job->options.team, sums, RP_COUNT(sums), error));
        values[s] = sums[1] > 0 ? exp(sums[0] / sums[1]) : NAN;
    }
    return rp_results_add(job->results, "perplexity", values, error);
}

static riposte_status keep_answer(rp_pool *pool, const riposte_answer *answer, rp_outcome *outcome,
                                  riposte_error *error) {
    *outcome = (rp_outcome){{"", .source = ""}, answer->handoff, .cider = NAN};
    if (!answer->reply_count) return RIPOSTE_OK;
    outcome->reply = answer->replies[0];
    return rp_keep_reply(pool, &outcome->reply, error);
}

static void put_outcome(rp_parcel *parcel, const rp_outcome *outcome) {
    RP_PARCEL_PUT(parcel, *outcome);
    rp_parcel_put_text(parcel, outcome->reply.text);
    rp_parcel_put_text(parcel, outcome->reply.source);
    if (outcome->reply.call) rp_parcel_put_call(parcel, outcome->reply.call);
}

static riposte_status take_outcome(rp_parcel *parcel, rp_pool *pool, rp_outcome *outcome,
                                   riposte_error *error) {
    RP_PARCEL_TAKE(parcel, *outcome);
    outcome->reply.text = rp_parcel_take_text(parcel);
    outcome->reply.source = rp_parcel_take_text(parcel);
    if (!outcome->reply.call) return RIPOSTE_OK;
    riposte_call *call;
    RP_NEW(pool, call, 1);
    *call = rp_parcel_take_call(parcel);
    outcome->reply.call = call;
    return RIPOSTE_OK;
}

/* Each rank has answered a run of the turns, and gets the others' answers. */
static riposte_status pool_outcomes(rp_evaluation *job, riposte_error *error) {
    const riposte_team *team = job->options.team;
    if (rp_ranks(team) == 1) return RIPOSTE_OK;
    rp_pool *pool = &job->results->pool;
    rp_slice turns = rp_team_slice(team, job->asked.count);
    rp_parcel own = {pool};
    for (size_t i = 0; i < turns.count * job->system_count; i++)
        put_outcome(&own, rp_outcome_of(job, turns.first, 0) + i);
    RP_NEED(!own.failed);
    rp_outcome *next = job->outcomes;
    for (int rank = 0; rank < rp_ranks(team); rank++) {
        rp_parcel heard = {0};
        RP_TRY(rp_team_hear(team, pool, rank, own.bytes, &heard.bytes, error));
        while (rp_parcel_has_more(&heard)) RP_TRY(take_outcome(&heard, pool, next++, error));
    }
    return RIPOSTE_OK;
}

static riposte_status answer_turns(rp_evaluation *job, size_t system, riposte_error *error) {
    riposte_dialog *dialogs;
    RP_NEW(job->pool, dialogs, TURNS_AT_ONCE);
    rp_slice own = rp_team_slice(job->options.team, job->asked.count);
    for (size_t first = own.first; rp_slice_has(own, first); first += TURNS_AT_ONCE) {
        size_t count = RP_MIN(own.first + own.count - first, (size_t)TURNS_AT_ONCE);
        double done = (double)system + (double)(first - own.first) / (double)own.count;
        const riposte_answer *answers;
        RP_TRY(rp_evaluation_progress(job, "replies", done / (double)job->system_count, error));
        for (size_t i = 0; i < count; i++) dialogs[i] = rp_asked_dialog(job, first + i);
        RP_TRY(riposte_agent_reply(job->agents[system], dialogs, count, &job->options.reply,
                                   &answers, error));
        for (size_t i = 0; i < count; i++)
            RP_TRY(keep_answer(&job->results->pool, &answers[i],
                               rp_outcome_of(job, first + i, system), error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_handoffs(rp_evaluation *job, riposte_error *error) {
    rp_tally tally;
    RP_TRY(rp_tally_create(job->pool, job->results, job->asked.count, 1, &tally, error));
    for (size_t i = 0; i < job->asked.count * job->system_count; i++)
        tally.cells[i] = job->outcomes[i].handoff;
    return rp_results_add_tally(job->results, &tally,
                                &(rp_formula){"handoff_share", rp_column_mean}, 1, error);
}

/* A mistyped path should not show only after every turn has been answered. */
static riposte_status open_measures_files(rp_evaluation *job, riposte_error *error) {
    const riposte_score_options *options = &job->options.score;
    const char *paths[] = {options->paraphrases, options->vectors, options->wordnet};
    for (size_t i = 0; i < RP_COUNT(paths); i++)
        if (paths[i] && strcmp(paths[i], "-") != 0 && access(paths[i], R_OK) != 0)
            return RP_FAIL(RIPOSTE_IO, "%s: cannot read it: %s; check the path", paths[i],
                           strerror(errno));
    return rp_encoder_read(job->pool, options->encoder, &job->encoder, error);
}

static riposte_status evaluate(rp_evaluation *job, riposte_error *error) {
    rp_new_file *report = NULL;
    if (job->options.report && rp_is_first(job->options.team))
        RP_TRY(rp_file_begin(job->pool, job->options.report, &report, error));
    RP_TRY(open_measures_files(job, error));
    RP_TRY(rp_check_dialogs(job->dialogs, error));
    RP_TRY(list_turns(job, error));
    RP_TRY(open_agents(job, error));
    RP_TRY(add_perplexity(job, error));
    RP_NEW(job->pool, job->outcomes, job->asked.count * job->system_count);
    for (size_t s = 0; s < job->system_count; s++) RP_TRY(answer_turns(job, s, error));
    RP_TRY(pool_outcomes(job, error));
    if (job->has_candidates) RP_TRY(rp_evaluate_ranking(job, error));
    if (job->task) RP_TRY(rp_evaluate_task(job, error));
    RP_TRY(rp_evaluate_text(job, error));
    if (!job->has_candidates && !job->task) RP_TRY(rp_evaluate_ranking(job, error));
    RP_TRY(add_handoffs(job, error));
    if (!report) return RIPOSTE_OK;
    RP_TRY(rp_write_report(job, report->stream, error));
    return rp_file_commit(report, error);
}

riposte_status riposte_evaluate(const riposte_model *const *models, size_t model_count,
                                const riposte_dialog *dialogs, size_t dialog_count,
                                const riposte_evaluate_options *options, riposte_results **results,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_evaluation job = {
        &pool,       RIPOSTE_EVALUATE_DEFAULTS,       models,
        model_count, model_count + (model_count > 1), .dialogs = {dialogs, dialog_count}};
    *results = NULL;
    if (!model_count) return RP_FAIL(RIPOSTE_BAD_CALL, "there is no model to evaluate; give one");
    if (options) job.options = *options;
    job.options.reply.count = 1;
    job.options.reply.explain = false;
    job.options.score.threads = job.options.reply.threads;
    job.options.score.seed = job.options.reply.seed;
    job.options.score.tokenize |= !models[0]->pretokenized;
    rp_results *made;
    RP_TRY(rp_results_create(job.system_count, &job.options.score, &made, error));
    job.results = made;
    return rp_finish_results(evaluate(&job, error), made, results);
}
