#include "task/flow.h"

#include "base/stored.h"
#include "nn/kmeans.h"

enum { EXPLAINED_CLUSTERS = 5 };

static riposte_status load_centres(const rp_section *in, const char *name, size_t width,
                                   rp_parameter *centres, riposte_error *error) {
    rp_stored stored = {RP_F32, RP_ANY_SIZE, width};
    RP_TRY(rp_section_get(in, name, &stored, error));
    if (!stored.rows || stored.rows > RP_MOST_FLOW_CLUSTERS) return RP_DAMAGED(in, name);
    *centres = (rp_parameter){{(float *)stored.data, (int)stored.rows, (int)width, (int)width}};
    return rp_freeze(in->store->pool, centres, error);
}

riposte_status rp_flow_load(const rp_section *in, rp_sentence_encoder encoder, rp_flow *flow,
                            riposte_error *error) {
    *flow = (rp_flow){encoder};
    rp_section ngrams = rp_section_of(in, "ngrams");
    RP_TRY(load_centres(in, "user_centres", encoder.width, &flow->centres[0], error));
    RP_TRY(load_centres(in, "agent_centres", encoder.width, &flow->centres[1], error));
    RP_TRY(rp_ngrams_load(&ngrams, &flow->ngrams, error));
    size_t count = rp_flow_cluster_count(flow, RIPOSTE_AGENT);
    if (flow->ngrams.classes != count) return RP_DAMAGED(&ngrams, "sizes");
    float *shares;
    RP_NEW(in->store->pool, shares, count);
    rp_ngrams no_history = flow->ngrams;
    no_history.history = 0;
    rp_ngrams_predict(&no_history, NULL, 0, shares);
    flow->shares = shares;
    return rp_section_get_json(in, "facts", &flow->facts, error);
}

riposte_status rp_flow_quantize(const rp_flow *flow, riposte_role speaker, const char *const *texts,
                                size_t count, rp_scored *clusters, riposte_error *error) {
    enum { AT_ONCE = 256 };
    RP_SCOPED_POOL(scratch);
    rp_compute *compute;
    rp_matrix vectors;
    RP_TRY(rp_compute_open(&scratch, 1, &compute, error));
    RP_TRY(rp_matrix_new(&scratch, (int)RP_MIN(count, (size_t)AT_ONCE), (int)flow->encoder.width,
                         &vectors, error));
    for (size_t first = 0; first < count; first += AT_ONCE) {
        vectors.rows = (int)RP_MIN(count - first, (size_t)AT_ONCE);
        RP_TRY(flow->encoder.encode(flow->encoder.model, texts + first, (size_t)vectors.rows,
                                    vectors.data, error));
        RP_TRY(rp_nearest_centres(compute, vectors, &flow->centres[speaker == RIPOSTE_AGENT],
                                  clusters + first, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_flow_predict(const rp_flow *flow, rp_pool *pool, const riposte_dialog *context,
                               rp_flow_forecast *forecast, riposte_error *error) {
    size_t count = RP_MIN(context->turn_count, (size_t)flow->ngrams.history);
    uint32_t symbols[RP_LONGEST_HISTORY];
    *forecast = (rp_flow_forecast){
        .turns = count ? context->turns + context->turn_count - count : NULL, .turn_count = count};
    RP_NEW(pool, forecast->probabilities, flow->ngrams.classes);
    RP_NEW(pool, forecast->clusters, count);
    for (size_t i = 0; i < count; i++) {
        const riposte_turn *turn = &forecast->turns[i];
        RP_TRY(rp_flow_quantize(flow, turn->role, &turn->text, 1, &forecast->clusters[i], error));
        symbols[i] = rp_flow_symbol(turn->role, forecast->clusters[i].index);
    }
    rp_ngrams_predict(&flow->ngrams, symbols, count, forecast->probabilities);
    return RIPOSTE_OK;
}

json_t *rp_flow_explain(const rp_flow *flow, const rp_flow_forecast *forecast) {
    json_t *history = json_array(), *next = json_array();
    for (size_t i = 0; i < forecast->turn_count; i++)
        rp_json_push(&history,
                     json_pack("{s:s, s:i, s:f}", "speaker",
                               forecast->turns[i].role == RIPOSTE_AGENT ? "agent" : "user",
                               "cluster", (int)forecast->clusters[i].index, "cosine",
                               (double)forecast->clusters[i].score));
    rp_scored likeliest[EXPLAINED_CLUSTERS];
    rp_best best = {likeliest, .limit = EXPLAINED_CLUSTERS};
    for (uint32_t i = 0; i < flow->ngrams.classes; i++)
        rp_best_offer(&best, forecast->probabilities[i], i);
    rp_sort_scored(likeliest, best.count);
    for (size_t i = 0; i < best.count; i++)
        rp_json_push(&next, json_pack("{s:i, s:f}", "cluster", (int)likeliest[i].index,
                                      "probability", (double)likeliest[i].score));
    return json_pack("{s:o, s:o}", "history", history, "next", next);
}
