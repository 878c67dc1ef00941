/* The quantized-dialog model on free text: alone, and steering a generator. */
#ifndef RP_AGENT_STEERED_H
#define RP_AGENT_STEERED_H

#include "task/flow.h"

/* Replies with the most typical turns of the predicted clusters. */
extern const rp_system rp_text_qdlm_system;

/* Reranks a generator's best replies by how much the history favours their clusters. */
extern const rp_system rp_steered_system;

/* A flow together with the sentence encoder that it needs. `members` is optional, and grows in
 * `pool`. */
riposte_status rp_text_flow_train(const rp_training *training, const rp_section *out, rp_pool *pool,
                                  rp_flow_members *members, riposte_error *error);
riposte_status rp_text_flow_load(const rp_section *in, const rp_style *style, rp_flow *flow,
                                 riposte_error *error);

/* Fills each text's rp_flow_lift as the agent's next turn. `explanation` is optional. */
riposte_status rp_text_flow_lifts(const rp_flow *flow, const riposte_dialog *context,
                                  const char *const *texts, size_t count, double *lifts,
                                  json_t **explanation, riposte_error *error);

/* Adds `weight` times its lift to the score of each candidate of each context. */
riposte_status rp_text_flow_score(const rp_flow *flow, rp_dialogs contexts, double weight,
                                  double *scores, riposte_error *error);

#endif
