/* A retrieved reply's confidence: the chance that the agent's own reply would be close to it. */
#ifndef RP_RETRIEVE_CONFIDENCE_H
#define RP_RETRIEVE_CONFIDENCE_H

#include "retrieve/fit.h"
#include "text/style.h"

/* Two replies are close if they share at least half of their tokens. The reply's placeholders are
 * taken to be dropped, and the truth's to be details that it lacks. */
riposte_status rp_replies_are_close(const rp_style *style, const char *reply, const char *truth,
                                    bool *close, riposte_error *error);

/* A held-out turn: what the system knew of its reply, and how that turned out. */
typedef struct {
    float signals[RP_MOST_WEIGHTS];
    bool close;
} rp_trial;

/* Logistic regression. */
void rp_calibrate(const rp_trial *trials, size_t trial_count, const rp_prior *priors,
                  size_t signal_count, float *weights);

static inline double rp_confidence(const float *weights, const float *signals, size_t count) {
    return 1 / (1 + exp(-(double)rp_weigh(weights, signals, count)));
}

#endif
