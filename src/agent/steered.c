#include "agent/steered_system.h"

static riposte_status train(const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    rp_steered self;
    rp_section steering = rp_section_of(out, "steering");
    json_t *fit;
    RP_TRY(rp_flow_check(training->options, error));
    RP_TRY(rp_wrapped_train(training, out, &self.generator, error));
    RP_TRY(rp_text_flow_train(training, &steering, NULL, NULL, error));
    RP_TRY(rp_text_flow_load(&steering, training->style, &self.flow, error));
    RP_TRY(rp_steered_fit(&self, training, &fit, error));
    return rp_section_put_json(&steering, "fit", fit, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    rp_steered *self;
    rp_section steering = rp_section_of(in, "steering");
    RP_NEW(in->store->pool, self, 1);
    RP_TRY(rp_wrapped_load(in, style, &self->generator, error));
    RP_TRY(rp_text_flow_load(&steering, style, &self->flow, error));
    RP_TRY(rp_section_get_json(&steering, "fit", &self->fit, error));
    if (json_unpack(self->fit, "{s:F}", "weight", &self->weight) != 0)
        return RP_DAMAGED(&steering, "fit");
    *model = self;
    return RIPOSTE_OK;
}

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    const rp_wrapped *generator = model;
    void **inner;
    RP_NEW(pool, inner, 1);
    *scratch = inner;
    return generator->system->open_scratch(generator->model, pool, inner, error);
}

riposte_status rp_steered_lifts(const rp_steered *model, const riposte_dialog *context,
                                const riposte_answer *answer, double *lifts, json_t **explanation,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const char **texts;
    RP_NEW(&scratch, texts, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) texts[i] = answer->replies[i].text;
    return rp_text_flow_lifts(&model->flow, context, texts, answer->reply_count, lifts, explanation,
                              error);
}

static riposte_status rerank(const rp_steered *self, const rp_request *request,
                             const riposte_dialog *context, riposte_answer *answer,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = answer->reply_count, kept = RP_MIN(count, (size_t)request->options->count);
    json_t *explanation = NULL;
    double *lifts;
    rp_scored *order;
    riposte_reply *replies;
    RP_NEW(&scratch, lifts, count);
    RP_NEW(&scratch, order, count);
    RP_NEW(request->pool, replies, kept);
    RP_TRY(rp_steered_lifts(self, context, answer, lifts,
                            request->options->explain ? &explanation : NULL, error));
    if (explanation)
        RP_NEED(answer->explanation =
                    rp_json_text(request->pool, rp_json_keep(&scratch, explanation)));
    for (size_t i = 0; i < count; i++) {
        answer->replies[i].score += self->weight * lifts[i];
        order[i] = (rp_scored){(float)answer->replies[i].score, (uint32_t)i};
    }
    rp_sort_scored(order, count);
    for (size_t i = 0; i < kept; i++) replies[i] = answer->replies[order[i].index];
    answer->replies = replies;
    answer->reply_count = kept;
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    const rp_steered *self = model;
    riposte_reply_options options = *request->options;
    options.count = RP_MAX(options.count, (int)RP_STEERED_LIST);
    RP_TRY(self->generator.system->propose(
        self->generator.model, *(void **)scratch,
        &(rp_request){request->contexts, &options, request->pool}, answers, error));
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(rerank(self, request, &request->contexts.items[i], &answers[i], error));
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    const rp_steered *self = model;
    RP_TRY(self->generator.system->score(self->generator.model, *(void **)scratch, request, scores,
                                         error));
    return rp_text_flow_score(&self->flow, request->contexts, self->weight, scores, error);
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const rp_steered *self = model;
    RP_TRY(self->generator.system->describe(self->generator.model, description, error));
    RP_NEED(json_object_update_new(
                description, json_pack("{s:o, s:o}", "clusters", json_deep_copy(self->flow.facts),
                                       "steering", json_deep_copy(self->fit))) == 0);
    return RIPOSTE_OK;
}

const rp_system rp_steered_system = {"steered",
                                     .free_text = true,
                                     .train = train,
                                     .load = load,
                                     .open_scratch = open_scratch,
                                     .propose = propose,
                                     .score = score,
                                     .likelihood = rp_wrapped_likelihood,
                                     .word_vectors = rp_wrapped_word_vectors,
                                     .describe = describe};
