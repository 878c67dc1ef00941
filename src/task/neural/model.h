/* A trained baseline, and the questions that it is trained on. */
#ifndef RP_TASK_NEURAL_MODEL_H
#define RP_TASK_NEURAL_MODEL_H

#include "task/neural/patterns.h"

typedef struct {
    rp_schema schema; /* first, for parts.h */
    bool words_only;
    rp_numbering features;
    rp_patterns patterns;
    rp_scorer scorer;
    json_t *curve;
} rp_baseline;

typedef RP_ARRAY(rp_question) rp_questions;

/* Learns all but the scorer of a model that has only `words_only` set, and makes a question of each
 * agent turn. Its wrong options are the dialog's candidates, other patterns, and the right reply
 * with one value changed. Everything lives in `pool`. */
riposte_status rp_baseline_prepare(rp_pool *pool, const rp_training *training, rp_baseline *model,
                                   rp_questions *train, rp_questions *dev, riposte_error *error);

riposte_status rp_baseline_train(bool memory, const rp_training *training, const rp_section *out,
                                 riposte_error *error);

riposte_status rp_baseline_load(const rp_section *in, rp_baseline *model, riposte_error *error);

/* Tries the patterns with the dialog's values, and answers with the best. */
riposte_status rp_baseline_answer(const rp_baseline *model, rp_compute *compute,
                                  const rp_request *request, const riposte_dialog *context,
                                  riposte_answer *answer, riposte_error *error);

static inline const char *rp_baseline_name(const rp_scorer_design *design) {
    return design->memory ? "memnet" : "ffnn";
}

#endif
