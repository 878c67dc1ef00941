/*
 * A classifier over sparse features: a linear model, with a small hidden layer beside it for what
 * features mean together. Its outputs fall into groups, each with a softmax of its own.
 */
#ifndef RP_TASK_CLASSIFIER_H
#define RP_TASK_CLASSIFIER_H

#include "base/store.h"

enum { RP_MOST_OUTPUTS = 1056, RP_MOST_HIDDEN = 128, RP_MOST_TARGETS = 3 };

typedef struct {
    uint32_t outputs, hidden;
    rp_numbering features;
    const float
        *rows; /* for each feature, its weights to the outputs and then to the hidden layer */
    const float *top; /* for each hidden unit, its weights to the outputs */
} rp_classifier;

/* Fills one score for each output. */
void rp_classifier_score(const rp_classifier *classifier, const uint64_t *features, size_t count,
                         float *scores);

/* The right output, and the group that it is to win. An empty group is no target. */
typedef struct {
    uint32_t right, from, to;
} rp_target;

typedef struct {
    size_t first, end; /* features */
    rp_target targets[RP_MOST_TARGETS];
} rp_taught_case;

/* Set `pool` and zero the rest. */
typedef struct {
    rp_pool *pool;
    rp_numbering features;
    RP_ARRAY(uint32_t) numbers;
    RP_ARRAY(rp_taught_case) cases;
} rp_classifier_lessons;

riposte_status rp_classifier_teach(rp_classifier_lessons *lessons, const uint64_t *features,
                                   size_t count, const rp_target targets[RP_MOST_TARGETS],
                                   riposte_error *error);

/* `classifier` comes in with its sizes, and lives in the lessons' pool. The lessons are used up. */
riposte_status rp_classifier_fit(rp_classifier_lessons *lessons, uint64_t seed,
                                 rp_classifier *classifier, riposte_error *error);

riposte_status rp_classifier_save(const rp_classifier *classifier, const rp_section *out,
                                  riposte_error *error);
riposte_status rp_classifier_load(const rp_section *in, rp_classifier *classifier,
                                  riposte_error *error);

#endif
