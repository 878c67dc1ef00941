/* Fitting a few weights to held-out turns. */
#ifndef RP_RETRIEVE_FIT_H
#define RP_RETRIEVE_FIT_H

#include <stddef.h>

enum { RP_MOST_WEIGHTS = 12 };

/* What a weight is believed to be before any turn is seen: normal, with this mean and spread. */
typedef struct {
    float mean, spread;
} rp_prior;

/* The negative log-likelihood of the turns. */
typedef double (*rp_cost)(const void *turns, const float *weights);

/* Gives the likeliest weights, which stay near the priors where the turns are few. */
void rp_fit(rp_cost cost, const void *turns, const rp_prior *priors, size_t count, float *weights);

static inline float rp_weigh(const float *weights, const float *signals, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) sum += weights[i] * signals[i];
    return sum;
}

#endif
