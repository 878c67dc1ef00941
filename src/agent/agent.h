/* An agent's working memory, as its own files see it. */
#ifndef RP_AGENT_AGENT_H
#define RP_AGENT_AGENT_H

#include "agent/blocklist.h"
#include "agent/model.h"

/* What one thread uses. */
typedef struct {
    rp_pool lasting;
    void **scratch;  /* by model; opened when the thread first has work */
    rp_pool answers; /* of the latest riposte_agent_reply */
} rp_worker;

struct riposte_agent {
    rp_pool pool;
    const riposte_model **models;
    size_t model_count;
    RP_ARRAY(rp_worker *) workers;
    rp_pool answers;
    rp_blocklist blocklist;
    rp_facts knowledge;
    rp_pool call_result;
};

/* The same, after filling `settled` from the caller's options, which may be NULL. */
riposte_status rp_agent_begin_with(riposte_agent *agent, size_t count,
                                   const riposte_reply_options *options,
                                   riposte_reply_options *settled, riposte_error *error);

riposte_status rp_agent_worker(const riposte_agent *agent, int thread, rp_worker **worker,
                               riposte_error *error);

/* The histories that a model answers: checked, without a closing agent turn, and for free text
 * without the oldest turns of a very long dialog. */
riposte_status rp_contexts(const riposte_model *model, rp_pool *pool, rp_dialogs dialogs,
                           rp_dialogs *contexts, riposte_error *error);

/* Moves all that a reply points to into `pool`. */
riposte_status rp_keep_reply(rp_pool *pool, riposte_reply *reply, riposte_error *error);

/* Enough dialogs to fill a generator's matrix products, and few enough to share out evenly. */
enum { RP_DIALOGS_AT_ONCE = 64 };

/* The agent's first model that fills slots and runs calls, as loaded; or NULL. */
const void *rp_agent_task_model(const riposte_agent *agent);

#endif
