/* Training a generator by cross-entropy. */
#ifndef RP_GENERATE_TEACHER_H
#define RP_GENERATE_TEACHER_H

#include "generate/recipe.h"
#include "generate/search.h"

/* A generator with all that training it takes. */
typedef struct {
    const rp_training *training;
    rp_recipe recipe;
    rp_seq2seq model;
    rp_compute *compute;
    rp_pairs train, dev;
    float *chances; /* of each word in a sampled softmax, or NULL */
} rp_teacher;

/* Starts from `training->from` where there is one. `teacher` must not move afterwards. */
riposte_status rp_teacher_open(rp_pool *pool, riposte_system kind, const rp_training *training,
                               rp_teacher *teacher, riposte_error *error);

/* Adds the gradients of some pairs' loss, and adds to the outcome. */
riposte_status rp_teacher_force(const rp_teacher *teacher, rp_pairs pairs, uint64_t seed,
                                rp_outcome *outcome, riposte_error *error);

/* Searches with the weights as they are now; gives `search->count` replies for each context. */
riposte_status rp_teacher_search(rp_pool *pool, rp_teacher *teacher, const rp_search *search,
                                 rp_pairs pairs, rp_phrase **replies, riposte_error *error);

/* Some dev pairs, or where there are none, training pairs. */
rp_pairs rp_teacher_held_out(const rp_teacher *teacher, size_t most);

/* Sets the word bonus so that replies come out as long as people's, if the recipe allows. */
riposte_status rp_teacher_fit_bonus(rp_teacher *teacher, riposte_error *error);

/* Completes the settings of a lesson with the teacher's data and the user's options. */
void rp_teacher_prepare(const rp_teacher *teacher, rp_lesson *lesson);

riposte_status rp_teacher_train(rp_pool *pool, rp_teacher *teacher, json_t **curve,
                                riposte_error *error);

#endif
