#include "agent/scripted.h"

#include "support/check.h"

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    (void)scratch;
    const riposte_reply *script = model;
    for (size_t i = 0; i < request->contexts.count; i++) {
        const riposte_dialog *context = &request->contexts.items[i];
        riposte_answer *answer = &answers[i];
        RP_NEW(request->pool, answer->replies, request->options->count);
        for (; answer->reply_count < (size_t)request->options->count &&
               script[answer->reply_count].text;
             answer->reply_count++)
            answer->replies[answer->reply_count] = script[answer->reply_count];
        size_t turns = context->turn_count;
        RP_NEED(answer->explanation = rp_pool_format(request->pool, "[%zu,\"%s\"]", turns,
                                                     turns ? context->turns[turns - 1].text : ""));
    }
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    (void)scratch, (void)error;
    const riposte_reply *script = model;
    for (size_t i = 0; i < request->contexts.count; i++) {
        const riposte_dialog *context = &request->contexts.items[i];
        for (size_t c = 0; c < context->candidate_count; c++)
            *scores++ = script->score * (double)strlen(context->candidates[c].text);
    }
    return RIPOSTE_OK;
}

/* Each turn is one word, and costs its length. */
static riposte_status likelihood(const void *model, void *scratch, rp_dialogs dialogs, double *loss,
                                 size_t *words, riposte_error *error) {
    (void)model, (void)scratch, (void)error;
    for (size_t i = 0; i < dialogs.count; i++)
        for (size_t turn = 0; turn < dialogs.items[i].turn_count; turn++, ++*words)
            *loss += (double)strlen(dialogs.items[i].turns[turn].text);
    return RIPOSTE_OK;
}

const riposte_model *scripted_model(script_kind kind, const riposte_reply *replies) {
    rp_system *system = test_take(1, sizeof *system);
    *system = (rp_system){"scripted", kind != SCRIPT_TASK, .propose = propose, .score = score,
                          .likelihood = kind == SCRIPT_GENERATES ? likelihood : NULL};
    riposte_model *model = test_take(1, sizeof *model);
    *model = (riposte_model){.system = system, .loaded = replies, .style = rp_style_pretokenized()};
    return model;
}

static void free_agent(void *agent) {
    riposte_agent_free(agent);
}

riposte_agent *agent_over(const riposte_model *const *models, size_t count) {
    riposte_agent *agent;
    ASSERT_OK(riposte_agent_open(models, count, &agent, &test_error));
    REQUIRE(rp_pool_defer(test_pool(), free_agent, agent));
    return agent;
}
