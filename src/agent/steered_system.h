/* A steered generator, as its own files see it. */
#ifndef RP_AGENT_STEERED_SYSTEM_H
#define RP_AGENT_STEERED_SYSTEM_H

#include "agent/steered.h"
#include "agent/wrapped.h"

enum { RP_STEERED_LIST = 20 };

typedef struct {
    rp_wrapped generator;
    rp_flow flow;
    double weight; /* of a cluster's lift, against the generator's score */
    json_t *fit;
} rp_steered;

/* Fills the lift of each reply of an answer. `explanation` is optional. */
riposte_status rp_steered_lifts(const rp_steered *model, const riposte_dialog *context,
                                const riposte_answer *answer, double *lifts, json_t **explanation,
                                riposte_error *error);

/* Finds the weight whose first choices are nearest to the dev dialogs' replies. `fit` is a new JSON
 * object, with it under "weight". */
riposte_status rp_steered_fit(const rp_steered *model, const rp_training *training, json_t **fit,
                              riposte_error *error);

#endif
