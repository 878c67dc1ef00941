/* Gives the flow its sentence vectors. */
#include "agent/steered.h"
#include "retrieve/skip_thought.h"

static riposte_status think(const void *model, const char *const *texts, size_t count,
                            float *vectors, riposte_error *error) {
    return rp_skip_thought_encode(model, texts, count, vectors, error);
}

static riposte_status load_encoder(const rp_section *in, const rp_style *style,
                                   rp_sentence_encoder *encoder, riposte_error *error) {
    rp_section own = rp_section_of(in, "skip_thought");
    const rp_skip_thought *loaded;
    RP_TRY(rp_skip_thought_load(&own, style, &loaded, error));
    *encoder = (rp_sentence_encoder){loaded, rp_skip_thought_width(loaded), think};
    return RIPOSTE_OK;
}

static riposte_status train_encoder(const rp_training *training, const rp_section *out,
                                    riposte_error *error) {
    const riposte_train_options *given = training->options;
    rp_section section = rp_section_of(out, "skip_thought");
    /* The caller's epochs are meant for the generator, and so are the sizes if it is a new one. */
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    if (!given->steer || given->from) {
        options.cells = given->cells;
        options.embedding = given->embedding;
    }
    options.threads = given->threads;
    options.seed = given->seed;
    options.progress = given->progress;
    options.progress_user = given->progress_user;
    rp_training own = {&options, training->train, training->dev, training->style};
    return rp_skip_thought_train(&own, &section, error);
}

riposte_status rp_text_flow_train(const rp_training *training, const rp_section *out, rp_pool *pool,
                                  rp_flow_members *members, riposte_error *error) {
    rp_section flow = rp_section_of(out, "flow");
    rp_sentence_encoder encoder;
    RP_TRY(rp_flow_check(training->options, error));
    RP_TRY(train_encoder(training, out, error));
    RP_TRY(load_encoder(out, training->style, &encoder, error));
    return rp_flow_train(training, encoder, &flow, pool, members, error);
}

riposte_status rp_text_flow_load(const rp_section *in, const rp_style *style, rp_flow *flow,
                                 riposte_error *error) {
    rp_section own = rp_section_of(in, "flow");
    rp_sentence_encoder encoder;
    RP_TRY(load_encoder(in, style, &encoder, error));
    return rp_flow_load(&own, encoder, flow, error);
}

riposte_status rp_text_flow_lifts(const rp_flow *flow, const riposte_dialog *context,
                                  const char *const *texts, size_t count, double *lifts,
                                  json_t **explanation, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_flow_forecast forecast;
    rp_scored *clusters;
    RP_NEW(&scratch, clusters, count);
    RP_TRY(rp_flow_predict(flow, &scratch, context, &forecast, error));
    RP_TRY(rp_flow_quantize(flow, RIPOSTE_AGENT, texts, count, clusters, error));
    for (size_t i = 0; i < count; i++) lifts[i] = rp_flow_lift(flow, &forecast, clusters[i].index);
    if (explanation) RP_NEED(*explanation = rp_flow_explain(flow, &forecast));
    return RIPOSTE_OK;
}

riposte_status rp_text_flow_score(const rp_flow *flow, rp_dialogs contexts, double weight,
                                  double *scores, riposte_error *error) {
    for (size_t d = 0; d < contexts.count; d++) {
        RP_SCOPED_POOL(scratch);
        const riposte_dialog *context = &contexts.items[d];
        size_t count = context->candidate_count;
        const char **texts;
        double *lifts;
        RP_NEW(&scratch, texts, count);
        RP_NEW(&scratch, lifts, count);
        for (size_t i = 0; i < count; i++) texts[i] = context->candidates[i].text;
        RP_TRY(rp_text_flow_lifts(flow, context, texts, count, lifts, NULL, error));
        for (size_t i = 0; i < count; i++) *scores++ += weight * lifts[i];
    }
    return RIPOSTE_OK;
}
