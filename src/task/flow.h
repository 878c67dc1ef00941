/*
 * The quantized-dialog model for free text, where no two utterances are equal: k-means over
 * sentence vectors gives each speaker's clusters, and an n-gram model predicts the agent's next
 * one.
 */
#ifndef RP_TASK_FLOW_H
#define RP_TASK_FLOW_H

#include "compute/compute.h"
#include "system/system.h"
#include "task/ngrams.h"

enum { RP_MOST_FLOW_CLUSTERS = 4096 };

/* Fills a row of length 1 or 0 for each text. Any number of threads may call it at once. */
typedef struct {
    const void *model;
    size_t width;
    riposte_status (*encode)(const void *model, const char *const *texts, size_t count,
                             float *vectors, riposte_error *error);
} rp_sentence_encoder;

typedef struct {
    rp_sentence_encoder encoder;
    rp_parameter centres[2]; /* for RIPOSTE_USER and RIPOSTE_AGENT */
    rp_ngrams ngrams;
    const float *shares; /* of the agents' turns in each of their clusters; none is 0 */
    json_t *facts;       /* for `inspect` */
} rp_flow;

/* An agent turn of the training dialogs, and its nearest cluster. */
typedef struct {
    const riposte_dialog *dialog;
    const riposte_turn *turn;
    rp_scored cluster;
} rp_flow_member;

typedef RP_ARRAY(rp_flow_member) rp_flow_members;

/* For refusing the options before any long work. */
riposte_status rp_flow_check(const riposte_train_options *options, riposte_error *error);

/* Reads the options `clusters`, `history`, `seed` and `threads`. Where `history` is 0 it takes the
 * one that predicts the dev dialogs best. `members` is optional, and grows in `pool`. */
riposte_status rp_flow_train(const rp_training *training, rp_sentence_encoder encoder,
                             const rp_section *out, rp_pool *pool, rp_flow_members *members,
                             riposte_error *error);

riposte_status rp_flow_load(const rp_section *in, rp_sentence_encoder encoder, rp_flow *flow,
                            riposte_error *error);

/* Each text's nearest cluster of that speaker, and its cosine. Tools count as the user. */
riposte_status rp_flow_quantize(const rp_flow *flow, riposte_role speaker, const char *const *texts,
                                size_t count, rp_scored *clusters, riposte_error *error);

typedef struct {
    float *probabilities; /* of each of the agent's clusters; none is 0 */
    const riposte_turn *turns;
    rp_scored *clusters; /* of the turns that were looked at, which are the newest */
    size_t turn_count;
} rp_flow_forecast;

/* The forecast lives in `pool`. */
riposte_status rp_flow_predict(const rp_flow *flow, rp_pool *pool, const riposte_dialog *context,
                               rp_flow_forecast *forecast, riposte_error *error);

/* The history's clusters and the likeliest next ones, as a new JSON object or NULL. */
json_t *rp_flow_explain(const rp_flow *flow, const rp_flow_forecast *forecast);

static inline size_t rp_flow_cluster_count(const rp_flow *flow, riposte_role speaker) {
    return (size_t)flow->centres[speaker == RIPOSTE_AGENT].value.rows;
}

/* How much likelier the history makes a cluster than it is anyway, as a logarithm. */
static inline float rp_flow_lift(const rp_flow *flow, const rp_flow_forecast *forecast,
                                 uint32_t cluster) {
    return logf(forecast->probabilities[cluster] / flow->shares[cluster]);
}

/* What the n-gram model sees of a turn. */
static inline uint32_t rp_flow_symbol(riposte_role speaker, uint32_t cluster) {
    return 2 * cluster + (speaker == RIPOSTE_AGENT);
}

#endif
