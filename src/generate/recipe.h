/* The sizes and settings of each generator: the paper's, or the best that we know. */
#ifndef RP_GENERATE_RECIPE_H
#define RP_GENERATE_RECIPE_H

#include "generate/seq2seq.h"
#include "nn/trainer.h"

typedef struct {
    rp_design design;
    int vocabulary;
    float dropout;
    int sampled_words; /* the softmax in training is over about this many; 0: over all */
    bool fits_logs;    /* the batch, the replies' length and the word bonus follow the logs */
    rp_lesson lesson;  /* its settings only */
} rp_recipe;

/* The user's options override the recipe's. */
riposte_status rp_recipe_choose(riposte_system kind, const riposte_train_options *options,
                                rp_recipe *recipe, riposte_error *error);

const char *rp_generator_name(riposte_system kind);

json_t *rp_design_json(const rp_design *design);
bool rp_design_parse(json_t *json, rp_design *design);

#endif
