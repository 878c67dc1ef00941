/* The two networks. They see only bags of numbered features, and give each option a logit. */
#ifndef RP_TASK_NEURAL_SCORER_H
#define RP_TASK_NEURAL_SCORER_H

#include "nn/layers.h"
#include "nn/optimiser.h"
#include "nn/sequences.h"

enum {
    RP_FFNN_TURNS = 4,
    RP_MEMORIES = 48,
    RP_MOST_SCORER_LAYERS = 16,
    RP_MOST_SCORER_WIDTH = 4096
};

/* A reply that might come next. */
typedef struct {
    rp_phrase words, entities;
} rp_option;

/* In training the first option is the right one. */
typedef struct {
    const rp_phrase *turns; /* oldest first */
    int turn_count;
    rp_phrase entities;
    const rp_option *options;
    int option_count; /* 1 or more */
} rp_question;

typedef struct {
    bool memory; /* the memory network, not the feed-forward one */
    int features, embedding;
    int layers; /* hidden layers, or hops */
    int cells;  /* of a hidden layer */
} rp_scorer_design;

typedef struct {
    rp_scorer_design design;
    rp_network network;
    rp_parameter table;
    /* The first hidden layer is in two parts, so that a dialog's is worked out once for all its
     * options. `above` holds the other hidden layers, and then the output. */
    rp_dense of_dialog, of_option, above[RP_MOST_SCORER_LAYERS];
    rp_parameter option_table, ages, hop; /* the memory network's */
} rp_scorer;

typedef struct {
    const rp_question *questions;
    int count;
    bool learning; /* adds the gradients of the summed loss */
    rp_noise noise;
    float *scores; /* optional; gets one for each option */
    double loss;   /* added to */
} rp_quiz;

extern const rp_optimiser_settings rp_scorer_optimiser;

/* All but `features`. */
rp_scorer_design rp_usual_scorer(bool memory);

/* Give it the design and the network's first fields. */
riposte_status rp_scorer_declare(rp_scorer *scorer, riposte_error *error);

/* Resets `compute`. */
riposte_status rp_scorer_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                             riposte_error *error);

/* ---- What these two choose between ---- */

riposte_status rp_ffnn_declare(rp_scorer *scorer, riposte_error *error);
riposte_status rp_memnet_declare(rp_scorer *scorer, riposte_error *error);
riposte_status rp_ffnn_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                           riposte_error *error);
riposte_status rp_memnet_run(const rp_scorer *scorer, rp_compute *compute, rp_quiz *quiz,
                             riposte_error *error);

/* Each sequence is summed into one row. */
static inline rp_picks rp_bag_picks(const rp_sequences *bags) {
    return (rp_picks){bags->words.items, bags->starts.items};
}

#endif
