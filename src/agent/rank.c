#include "agent/agent.h"
#include "agent/consensus.h"
#include "base/threads.h"

typedef struct {
    const riposte_agent *agent;
    const riposte_dialog *dialogs;
    riposte_reply_options options;
    size_t *starts; /* of each dialog's scores, and their end */
    double *scores;
} rank_job;

static riposte_status score_with(const rank_job *job, const rp_worker *worker, size_t place,
                                 rp_dialogs dialogs, double *scores, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_model *model = job->agent->models[place];
    rp_request request = {.options = &job->options, .pool = &scratch};
    RP_TRY(rp_contexts(model, &scratch, dialogs, &dialogs, error));
    RP_TRY(rp_model_mask(model, &scratch, dialogs, &request.contexts, error));
    return model->system->score(model->loaded, worker->scratch[place], &request, scores, error);
}

static riposte_status rank_some(void *shared, int thread, size_t first, size_t end,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rank_job *job = shared;
    rp_dialogs dialogs = {job->dialogs + first, end - first};
    size_t start = job->starts[first], total = job->starts[end] - start;
    if (!total) return RIPOSTE_OK;
    rp_worker *worker;
    RP_TRY(rp_agent_worker(job->agent, thread, &worker, error));
    for (size_t i = 0; i < total; i++) job->scores[start + i] = 0;
    if (job->agent->model_count == 1)
        return score_with(job, worker, 0, dialogs, job->scores + start, error);

    double *own;
    RP_NEW(&scratch, own, total);
    for (size_t m = 0; m < job->agent->model_count; m++) {
        RP_TRY(score_with(job, worker, m, dialogs, own, error));
        for (size_t i = first; i < end; i++)
            rp_add_standard_scores(own + job->starts[i] - start, job->dialogs[i].candidate_count,
                                   job->scores + job->starts[i]);
    }
    return RIPOSTE_OK;
}

riposte_status riposte_agent_rank(riposte_agent *agent, const riposte_dialog *dialogs, size_t count,
                                  const riposte_reply_options *options, double *scores,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rank_job job = {agent, dialogs, .scores = scores};
    RP_TRY(rp_agent_begin_with(agent, count, options, &job.options, error));
    RP_NEW(&scratch, job.starts, count + 1);
    for (size_t i = 0; i < count; i++)
        job.starts[i + 1] = job.starts[i] + dialogs[i].candidate_count;
    return rp_share_work(rank_some, &job, count, RP_DIALOGS_AT_ONCE, job.options.threads, error);
}
