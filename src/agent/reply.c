#include "agent/agent.h"
#include "agent/consensus.h"

#include "base/threads.h"

typedef struct {
    const riposte_agent *agent;
    const riposte_dialog *dialogs;
    riposte_reply_options options;
    riposte_answer *answers;
} reply_job;

static riposte_status keep_text(rp_pool *pool, const char **text, riposte_error *error) {
    if (*text) RP_NEED(*text = rp_pool_string(pool, *text));
    return RIPOSTE_OK;
}

riposte_status rp_keep_reply(rp_pool *pool, riposte_reply *reply, riposte_error *error) {
    reply->confidence = fmin(fmax(reply->confidence, 0), 1);
    if (!reply->source) reply->source = "";
    RP_TRY(keep_text(pool, &reply->text, error));
    RP_TRY(keep_text(pool, &reply->source, error));
    if (!reply->call) return RIPOSTE_OK;
    riposte_call *call;
    RP_NEW(pool, call, 1);
    *call = *reply->call;
    reply->call = call;
    RP_TRY(keep_text(pool, &call->id, error));
    RP_TRY(keep_text(pool, &call->name, error));
    return keep_text(pool, &call->arguments, error);
}

/* Copies an answer out of the working memory, which is many times its size. */
static riposte_status keep_answer(rp_pool *pool, const riposte_reply_options *options,
                                  riposte_answer *answer, riposte_error *error) {
    riposte_reply *replies;
    RP_NEW(pool, replies, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) {
        replies[i] = answer->replies[i];
        RP_TRY(rp_keep_reply(pool, &replies[i], error));
    }
    answer->replies = replies;
    if (!answer->reply_count || replies[0].confidence < options->min_confidence)
        answer->handoff = true;
    return keep_text(pool, &answer->explanation, error);
}

static riposte_status answer_some(void *shared, int thread, size_t first, size_t end,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const reply_job *job = shared;
    const riposte_agent *agent = job->agent;
    rp_dialogs dialogs = {job->dialogs + first, end - first};
    rp_worker *worker;
    RP_TRY(rp_agent_worker(agent, thread, &worker, error));

    size_t models = agent->model_count;
    rp_opinion *opinions; /* by dialog and model */
    RP_NEW(&scratch, opinions, dialogs.count * models);
    for (size_t m = 0; m < models; m++) {
        rp_proposer proposer = {agent->models[m], worker->scratch[m], &agent->blocklist,
                                &job->options, &scratch};
        rp_dialogs contexts;
        RP_TRY(rp_contexts(proposer.model, &scratch, dialogs, &contexts, error));
        if (models == 1) RP_TRY(rp_propose(&proposer, contexts, job->answers + first, error));
        else RP_TRY(rp_form_opinions(&proposer, contexts, opinions + m, models, error));
    }
    for (size_t i = 0; i < dialogs.count; i++) {
        riposte_answer *answer = &job->answers[first + i];
        if (models > 1)
            RP_TRY(rp_consensus(&scratch, agent->models, opinions + i * models, models,
                                (size_t)job->options.count, answer, error));
        RP_TRY(keep_answer(&worker->answers, &job->options, answer, error));
    }
    return RIPOSTE_OK;
}

riposte_status riposte_agent_reply(riposte_agent *agent, const riposte_dialog *dialogs,
                                   size_t count, const riposte_reply_options *options,
                                   const riposte_answer **answers, riposte_error *error) {
    reply_job job = {agent, dialogs};
    RP_TRY(rp_agent_begin_with(agent, count, options, &job.options, error));
    rp_pool_free(&agent->answers);
    for (size_t i = 0; i < agent->workers.count; i++)
        rp_pool_free(&agent->workers.items[i]->answers);
    RP_TRY(rp_blocklist_update(&agent->blocklist, agent->models, agent->model_count, &job.options,
                               error));
    RP_NEW(&agent->answers, job.answers, count);
    *answers = job.answers;
    return rp_share_work(answer_some, &job, count, RP_DIALOGS_AT_ONCE, job.options.threads, error);
}
