/* What a front end needs to carry a task through by itself. */
#include "agent/agent.h"
#include "task/qdlm.h"

const void *rp_agent_task_model(const riposte_agent *agent) {
    for (size_t i = 0; i < agent->model_count; i++)
        if (agent->models[i]->system == &rp_qdlm_system) return agent->models[i]->loaded;
    return NULL;
}

riposte_status riposte_agent_add_knowledge(riposte_agent *agent, const char *path,
                                           riposte_error *error) {
    if (!rp_agent_task_model(agent))
        return RP_FAIL(RIPOSTE_BAD_CALL, "only a qdlm model runs calls; leave out --kb");
    return rp_knowledge_read(&agent->pool, path, &agent->knowledge, error);
}

riposte_status riposte_agent_run_call(riposte_agent *agent, const riposte_call *call,
                                      const char **result, riposte_error *error) {
    rp_pool_free(&agent->call_result);
    *result = NULL;
    const void *model = rp_agent_task_model(agent);
    if (!model) return RIPOSTE_OK;
    return rp_qdlm_run_call(model, &agent->knowledge, &agent->call_result, call, result, error);
}

bool riposte_agent_keeps_turn(const riposte_agent *agent, const riposte_reply *reply) {
    const void *model = rp_agent_task_model(agent);
    return model && rp_qdlm_keeps_turn(model, reply->text);
}
