/* Training a generator by cross-entropy. */
#ifndef RP_GENERATE_TEACHER_H
#define RP_GENERATE_TEACHER_H

#include "generate/recipe.h"
#include "generate/search.h"
#include "generate/stock.h"

/* A generator with all that training it takes. */
typedef struct {
    const rp_training *training;
    rp_recipe recipe;
    rp_seq2seq model;
    rp_compute *compute;
    rp_stock train;
    rp_pairs dev;
    rp_pairs held_out; /* the dev pairs, or where there are none, some training pairs */
    float *chances;    /* of each word in a sampled softmax, or NULL */
} rp_teacher;

/* Starts from `training->from` where there is one. `teacher` must not move afterwards. */
riposte_status rp_teacher_open(rp_pool *pool, riposte_system kind, const rp_training *training,
                               rp_teacher *teacher, riposte_error *error);

/* Adds the gradients of this rank's part of a batch's pairs, and adds to the outcome. */
riposte_status rp_teacher_force(const rp_teacher *teacher, rp_pairs pairs, rp_batch batch,
                                rp_outcome *outcome, riposte_error *error);

/* Of the held-out pairs, with the weights as they are now. */
riposte_status rp_teacher_perplexity(const rp_teacher *teacher, double *perplexity,
                                     riposte_error *error);

/* Searches with the weights as they are now; gives `search->count` replies for each context. */
riposte_status rp_teacher_search(rp_pool *pool, rp_teacher *teacher, const rp_search *search,
                                 rp_pairs pairs, rp_phrase **replies, riposte_error *error);

/* Sets the word bonus so that replies come out as long as people's, if the recipe allows. */
riposte_status rp_teacher_fit_bonus(rp_teacher *teacher, riposte_error *error);

/* Completes the settings of a lesson with the teacher's data and the user's options. */
void rp_teacher_prepare(const rp_teacher *teacher, rp_lesson *lesson);

riposte_status rp_teacher_train(rp_teacher *teacher, json_t **curve, riposte_error *error);

#endif
