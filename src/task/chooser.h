/*
 * A log-linear model that picks one of several options, each described by its own features. It is
 * told only which options would have been right, and works out the rest itself.
 */
#ifndef RP_TASK_CHOOSER_H
#define RP_TASK_CHOOSER_H

#include "base/store.h"

enum { RP_MOST_OPTIONS = 256, RP_MOST_FEATURES = 16384 };

/* One choice. It is large: keep one and start it again. What does not fit is dropped. */
typedef struct {
    uint32_t option_count, feature_count;
    uint32_t starts[RP_MOST_OPTIONS + 1];
    float priors[RP_MOST_OPTIONS]; /* added to the score, and not learned */
    bool right[RP_MOST_OPTIONS];
    float chances[RP_MOST_OPTIONS];
    uint64_t features[RP_MOST_FEATURES];
} rp_decision;

static inline void rp_decision_start(rp_decision *choice) {
    choice->option_count = choice->feature_count = 0;
}

/* Opens the next option; false if there is no room for it. */
static inline bool rp_decision_open(rp_decision *choice, float prior) {
    if (choice->option_count == RP_MOST_OPTIONS || choice->feature_count > RP_MOST_FEATURES - 512)
        return false;
    choice->starts[choice->option_count] = choice->feature_count;
    choice->right[choice->option_count] = false;
    choice->priors[choice->option_count++] = prior;
    return true;
}

static inline void rp_decision_add(rp_decision *choice, uint64_t feature) {
    if (choice->feature_count < RP_MOST_FEATURES)
        choice->features[choice->feature_count++] = feature;
}

typedef struct {
    rp_numbering features;
    const float *weights;
} rp_chooser;

/* Fills the chances, and gives the likeliest option. */
uint32_t rp_choose(const rp_chooser *chooser, rp_decision *choice);

typedef struct {
    uint32_t end; /* of its features */
    float prior;
    bool right;
} rp_taught_option;

typedef struct {
    uint32_t first, end; /* options */
    uint32_t count;      /* times seen */
    uint32_t folds;      /* a bit for each that it was seen in */
} rp_taught_choice;

/* Set `pool` and zero the rest. */
typedef struct {
    rp_pool *pool;
    uint32_t fold; /* of the choices being taught, below 32 */
    rp_numbering features, distinct;
    RP_ARRAY(uint32_t) numbers;
    RP_ARRAY(rp_taught_option) options;
    RP_ARRAY(rp_taught_choice) choices;
} rp_decision_lessons;

/* A choice in which no option is right, or every one, teaches nothing and is left out. */
riposte_status rp_chooser_teach(rp_decision_lessons *lessons, rp_decision *choice,
                                riposte_error *error);

/* Learns from the folds whose bits are set. The chooser lives in the lessons' pool. */
riposte_status rp_chooser_fit(const rp_decision_lessons *lessons, uint32_t folds, uint64_t seed,
                              rp_chooser *chooser, riposte_error *error);

riposte_status rp_chooser_save(const rp_chooser *chooser, const rp_section *out,
                               riposte_error *error);
riposte_status rp_chooser_load(const rp_section *in, rp_chooser *chooser, riposte_error *error);

/* Turns scores into probabilities, in place. Gives the place of the highest. */
uint32_t rp_softmax(float *scores, size_t count);

#endif
