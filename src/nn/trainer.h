/*
 * The training loop, which knows nothing of the model: batches, updates, averaging, keeping the
 * best epoch, early stopping, progress and checkpoints.
 *
 * Nothing in an epoch depends on how many are asked for, and every random number comes from the
 * seed and the position. A resumed run therefore gives the same bytes as an unbroken one.
 *
 * The ranks of a team all draw the same batches and each works on a part, so any number of ranks
 * make the same updates, within rounding.
 */
#ifndef RP_NN_TRAINER_H
#define RP_NN_TRAINER_H

#include "nn/exchange.h"
#include "nn/optimiser.h"

enum { RP_MOST_FIGURES = 4 };

typedef struct {
    const uint32_t *examples;
    int count;
    uint64_t seed;         /* for this batch's dropout and sampling */
    rp_exchange *exchange; /* where gradients that are complete may set off early; may be NULL */
} rp_batch;

typedef struct {
    double loss;                    /* summed */
    double count;                   /* what the loss and gradients are divided by */
    double words;                   /* for the speed shown */
    double extras[RP_MOST_FIGURES]; /* means over this batch, named by the lesson */
} rp_outcome;

typedef struct {
    double cost; /* the lowest is kept, and INFINITY never; it comes in as minus the epoch */
    riposte_figure figures[RP_MOST_FIGURES];
} rp_verdict;

typedef struct {
    const char *stage;
    const riposte_train_options *options; /* `seed`, `resume`, `accumulate`, `progress`, `team` */
    const char *checkpoint;               /* or NULL */
    uint64_t fingerprint; /* of the data and sizes: another one's checkpoint is refused */

    rp_compute *compute; /* reset before each call below */
    const rp_network *network;
    rp_optimiser_settings optimiser;
    rp_optimiser *companion;   /* optional: one that `step` drives itself, to be checkpointed too */
    const rp_network *carried; /* optional: weights that `step` updates itself, likewise */

    size_t example_count;
    size_t epoch_examples; /* 0: all of them */
    const int *lengths;    /* optional: examples of like length then share a batch */
    int batch, epochs;
    int patience;         /* epochs without a better verdict before stopping; 0 never stops */
    float rate_decay;     /* multiplies the rate after each epoch; 0 keeps it */
    int average_span;     /* judge and keep a running average over about this many updates */
    bool judge_start;     /* the weights at the start compete as epoch 0 */
    bool divides_batches; /* every rank's `step` gets the whole batch, and reports its own part */
    const char *extra_names[RP_MOST_FIGURES];

    void *user;
    /* Optional. Runs once before the first epoch, but not on resuming. */
    riposte_status (*prepare)(void *user, riposte_error *error);
    /* Adds the gradients of the batch's summed loss, and fills the zeroed outcome. */
    riposte_status (*step)(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error);
    /* Optional. Judges the network on dev data; without it the last epoch is kept. */
    riposte_status (*judge)(void *user, rp_verdict *verdict, riposte_error *error);
} rp_lesson;

/* Sets `options`, and the batch, epochs, patience and rate that they give. */
void rp_lesson_override(rp_lesson *lesson, const riposte_train_options *options);

/* Leaves the best weights in the network, also when the caller asks to stop. `curve` gets the
 * figures of each epoch, as a JSON array that lives in the network's pool; the epoch that was kept
 * has "kept": true. */
riposte_status rp_train(const rp_lesson *lesson, json_t **curve, riposte_error *error);

#endif
