#include "task/neural/baselines.h"

#include "task/neural/model.h"
#include "task/parts.h"

static riposte_status train_ffnn_part(const rp_training *training, const rp_section *out,
                                      riposte_error *error) {
    return rp_baseline_train(false, training, out, error);
}

static riposte_status train_memnet_part(const rp_training *training, const rp_section *out,
                                        riposte_error *error) {
    return rp_baseline_train(true, training, out, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    (void)style;
    rp_baseline *loaded;
    RP_NEW(in->store->pool, loaded, 1);
    *model = loaded;
    return rp_baseline_load(in, loaded, error);
}

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    (void)model;
    rp_compute *compute;
    RP_TRY(rp_compute_open(pool, 1, &compute, error));
    *scratch = compute;
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(rp_baseline_answer(model, scratch, request, &request->contexts.items[i], &answers[i],
                                  error));
    return RIPOSTE_OK;
}

static riposte_status score_some(const rp_baseline *model, rp_compute *compute,
                                 const riposte_dialog *context, double *scores,
                                 riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_bagger bagger = {&pool, model->words_only, &model->features};
    const rp_step *steps[RP_CANDIDATES_AT_ONCE];
    rp_option options[RP_CANDIDATES_AT_ONCE];
    float logits[RP_CANDIDATES_AT_ONCE];
    rp_scene scene;
    rp_question question;
    RP_TRY(rp_scene_read(&pool, &model->schema, context, &scene, steps, error));
    RP_TRY(rp_bag_question(&bagger, &scene, &question, error));
    for (size_t i = 0; i < context->candidate_count; i++)
        RP_TRY(rp_bag_reply(&bagger, &scene, steps[i], &options[i], error));
    question.options = options;
    question.option_count = (int)context->candidate_count;
    RP_TRY(
        rp_scorer_run(&model->scorer, compute, &(rp_quiz){&question, 1, .scores = logits}, error));
    for (size_t i = 0; i < context->candidate_count; i++) scores[i] = logits[i];
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    for (size_t d = 0; d < request->contexts.count; d++) {
        riposte_dialog some = request->contexts.items[d];
        for (size_t left = some.candidate_count; left; left -= some.candidate_count) {
            some.candidate_count = RP_MIN(left, (size_t)RP_CANDIDATES_AT_ONCE);
            RP_TRY(score_some(model, scratch, &some, scores, error));
            some.candidates += some.candidate_count;
            scores += some.candidate_count;
        }
    }
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const rp_baseline *self = model;
    const rp_scorer_design *design = &self->scorer.design;
    json_t *facts =
        json_pack("{s:I, s:I, s:i, s:b, s:i, s:i, s:I, s:{s:o}}", "slots",
                  (json_int_t)self->schema.slot_count, "replies", (json_int_t)self->patterns.count,
                  "features", design->features, "entity_inputs", !self->words_only, "embedding",
                  design->embedding, design->memory ? "hops" : "layers", design->layers,
                  "parameters", (json_int_t)rp_network_size(&self->scorer.network), "curves",
                  rp_baseline_name(design), json_deep_copy(self->curve));
    RP_NEED(json_object_update_new(description, facts) == 0);
    return RIPOSTE_OK;
}

#define PART_CALLS                                                                                 \
    .load = load, .open_scratch = open_scratch, .propose = propose, .score = score,                \
    .describe = describe

static const rp_system ffnn_part = {.train = train_ffnn_part, PART_CALLS};
static const rp_system memnet_part = {.train = train_memnet_part, PART_CALLS};

static riposte_status train_ffnn(const rp_training *training, const rp_section *out,
                                 riposte_error *error) {
    return rp_parts_train(&ffnn_part, training, out, error);
}

static riposte_status train_memnet(const rp_training *training, const rp_section *out,
                                   riposte_error *error) {
    return rp_parts_train(&memnet_part, training, out, error);
}

/* The file says which network a part has. */
static riposte_status load_parts(const rp_section *in, const rp_style *style, const void **model,
                                 riposte_error *error) {
    (void)style;
    return rp_parts_load(&ffnn_part, in, model, error);
}

const rp_system rp_ffnn_system = {"ffnn", .train = train_ffnn, .load = load_parts, RP_PARTS_CALLS};
const rp_system rp_memnet_system = {"memnet", .train = train_memnet, .load = load_parts,
                                    RP_PARTS_CALLS};
