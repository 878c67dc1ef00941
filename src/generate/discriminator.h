/* An LSTM that reads a context and a reply, and says whether a person wrote the reply. */
#ifndef RP_GENERATE_DISCRIMINATOR_H
#define RP_GENERATE_DISCRIMINATOR_H

#include "generate/pairs.h"
#include "nn/lstm.h"
#include "nn/optimiser.h"

enum { RP_DISCRIMINATOR_LAYERS = 2, RP_DISCRIMINATOR_CELLS = 128 };

typedef struct {
    rp_network network;
    rp_parameter embedding;
    rp_lstm lstm;
    rp_dense output;
} rp_discriminator;

extern const rp_optimiser_settings rp_discriminator_optimiser;

/* Give it the network's first fields. */
riposte_status rp_discriminator_declare(rp_discriminator *discriminator, int vocabulary,
                                        int embedding, int cells, riposte_error *error);

/* Gives each reply's probability of being a person's. Every context has the same number of replies,
 * context after context. With `labels`, 1 for a person and 0 for a machine, it also adds the
 * gradients of the summed loss. */
riposte_status rp_discriminate(const rp_discriminator *discriminator, rp_compute *compute,
                               const rp_phrase *contexts, int context_count,
                               const rp_phrase *replies, int reply_count, const float *labels,
                               float *probabilities, riposte_error *error);

/* Sets each true reply against a made one, and adds how many of them all were judged rightly. */
riposte_status rp_discriminate_pairs(const rp_discriminator *discriminator, rp_compute *compute,
                                     rp_pairs pairs, const rp_phrase *made, bool learning,
                                     double *right, riposte_error *error);

#endif
