#include "agent/agent.h"

#include "agent/checks.h"
#include "agent/prepare.h"
#include "base/threads.h"

#include <stdlib.h>
#include <string.h>

/* Far more than any free-text system reads. It keeps `--every-turn` linear in a dialog's length. */
enum { MOST_FREE_TEXT_TURNS = 100 };

riposte_status riposte_agent_open(const riposte_model *const *models, size_t count,
                                  riposte_agent **agent, riposte_error *error) {
    *agent = NULL;
    if (!count) return RP_FAIL(RIPOSTE_BAD_CALL, "an agent needs at least one model");
    RP_SCOPED_POOL(pool);
    const riposte_model **copy;
    RP_NEW(&pool, copy, count);
    for (size_t i = 0; i < count; i++) copy[i] = models[i];
    RP_NEED(*agent = malloc(sizeof **agent));
    **agent = (riposte_agent){pool, copy, count};
    pool = (rp_pool){0};
    return RIPOSTE_OK;
}

void riposte_agent_free(riposte_agent *agent) {
    if (!agent) return;
    for (size_t i = 0; i < agent->workers.count; i++) {
        rp_pool_free(&agent->workers.items[i]->answers);
        rp_pool_free(&agent->workers.items[i]->lasting);
    }
    rp_pool_free(&agent->blocklist.pool);
    rp_pool_free(&agent->call_result);
    rp_pool_free(&agent->answers);
    rp_pool_free(&agent->pool);
    free(agent);
}

/* Turns `*threads` into the number that `count` items will use, and makes a worker for each. */
static riposte_status make_workers(riposte_agent *agent, size_t count, int *threads,
                                   riposte_error *error) {
    size_t allowed = count < 2 ? 1 : (size_t)rp_thread_count(*threads);
    *threads = (int)RP_MIN(allowed, RP_MAX(count, (size_t)1));
    while (agent->workers.count < (size_t)*threads) {
        rp_worker *worker;
        RP_NEW(&agent->pool, worker, 1);
        RP_PUSH(&agent->pool, agent->workers, worker);
    }
    return RIPOSTE_OK;
}

riposte_status rp_agent_begin_with(riposte_agent *agent, size_t count,
                                   const riposte_reply_options *options,
                                   riposte_reply_options *settled, riposte_error *error) {
    *settled = options ? *options : (riposte_reply_options)RIPOSTE_REPLY_DEFAULTS;
    RP_TRY(rp_check_reply_options(settled, error));
    if (settled->required_count && !rp_agent_task_model(agent))
        return RP_FAIL(RIPOSTE_BAD_CALL, "only a qdlm model of a task can ask for a slot that "
                                         "training never saw; leave out --require");
    settled->count = RP_MAX(settled->count, 1);
    return make_workers(agent, count, &settled->threads, error);
}

riposte_status rp_agent_worker(const riposte_agent *agent, int thread, rp_worker **worker,
                               riposte_error *error) {
    rp_worker *own = *worker = agent->workers.items[thread];
    if (own->scratch) return RIPOSTE_OK;
    void **scratch;
    RP_NEW(&own->lasting, scratch, agent->model_count);
    for (size_t i = 0; i < agent->model_count; i++) {
        const riposte_model *model = agent->models[i];
        if (model->system->open_scratch)
            RP_TRY(model->system->open_scratch(model->loaded, &own->lasting, &scratch[i], error));
    }
    own->scratch = scratch;
    return RIPOSTE_OK;
}

riposte_status rp_contexts(const riposte_model *model, rp_pool *pool, rp_dialogs dialogs,
                           rp_dialogs *contexts, riposte_error *error) {
    riposte_dialog *items;
    RP_NEW(pool, items, dialogs.count);
    for (size_t i = 0; i < dialogs.count; i++) {
        if (dialogs.items[i].turn_count && !dialogs.items[i].turns)
            return RP_FAIL(RIPOSTE_BAD_CALL, "a dialog has a turn count and no turns");
        riposte_dialog *context = &items[i];
        *context = rp_withhold(dialogs.items[i]);
        if ((model->masked || model->system->free_text) &&
            context->turn_count > MOST_FREE_TEXT_TURNS) {
            context->turns += context->turn_count - MOST_FREE_TEXT_TURNS;
            context->turn_count = MOST_FREE_TEXT_TURNS;
        }
    }
    *contexts = (rp_dialogs){items, dialogs.count};
    return rp_check_dialogs(*contexts, error);
}

typedef struct {
    double loss;
    size_t words;
} likelihood_part;

typedef struct {
    const riposte_agent *agent;
    size_t model;
    rp_dialogs dialogs;
    likelihood_part *parts; /* by batch, so that the sum does not depend on the threads */
} likelihood_job;

static riposte_status weigh_batches(void *shared, int thread, size_t first, size_t end,
                                    riposte_error *error) {
    const likelihood_job *job = shared;
    const riposte_model *model = job->agent->models[job->model];
    rp_worker *worker;
    RP_TRY(rp_agent_worker(job->agent, thread, &worker, error));
    for (size_t batch = first; batch < end; batch++) {
        RP_SCOPED_POOL(scratch);
        size_t start = batch * RP_DIALOGS_AT_ONCE;
        rp_dialogs some = {job->dialogs.items + start,
                           RP_MIN(job->dialogs.count - start, (size_t)RP_DIALOGS_AT_ONCE)};
        likelihood_part *part = &job->parts[batch];
        RP_TRY(rp_check_dialogs(some, error));
        if (model->privacy) RP_TRY(rp_mask_dialogs(model->privacy, &scratch, 1, &some, error));
        RP_TRY(model->system->likelihood(model->loaded, worker->scratch[job->model], some,
                                         &part->loss, &part->words, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_agent_likelihood(riposte_agent *agent, size_t model, rp_dialogs dialogs,
                                   int threads, double *loss, size_t *words, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    *loss = 0;
    *words = 0;
    if (!agent->models[model]->system->likelihood) return RIPOSTE_OK;
    size_t batches = (dialogs.count + RP_DIALOGS_AT_ONCE - 1) / RP_DIALOGS_AT_ONCE;
    likelihood_job job = {agent, model, dialogs};
    RP_NEW(&scratch, job.parts, batches);
    RP_TRY(make_workers(agent, batches, &threads, error));
    RP_TRY(rp_share_work(weigh_batches, &job, batches, 1, threads, error));
    for (size_t i = 0; i < batches; i++) {
        *loss += job.parts[i].loss;
        *words += job.parts[i].words;
    }
    return RIPOSTE_OK;
}
