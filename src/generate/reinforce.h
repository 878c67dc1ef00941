/* The policy gradient of a reward for whole replies. */
#ifndef RP_GENERATE_REINFORCE_H
#define RP_GENERATE_REINFORCE_H

#include "generate/seq2seq.h"

typedef struct {
    const rp_phrase *contexts;
    int context_count;
    const rp_phrase *samples; /* `samples_each` for each context, drawn at `temperature` */
    const float *rewards;
    int samples_each; /* 2 or more */
    float temperature;
} rp_trials;

/* Adds `scale` times an unbiased estimate of the gradient of minus the expected reward, summed over
 * the contexts. A sample's baseline is the mean reward of the other samples for its context. */
riposte_status rp_reinforce(const rp_seq2seq *model, rp_compute *compute, const rp_trials *trials,
                            float scale, riposte_error *error);

#endif
