/* The layers of the skip-thought model, and its loss. */
#ifndef RP_RETRIEVE_SKIP_THOUGHT_NETWORK_H
#define RP_RETRIEVE_SKIP_THOUGHT_NETWORK_H

#include "nn/lstm.h"
#include "nn/sequences.h"

enum { RP_THOUGHT_UNKNOWN, RP_THOUGHT_END, RP_THOUGHT_FIRST_WORD };
enum { RP_TURN_BEFORE, RP_TURN_AFTER, RP_TURN_SIDES };

typedef struct {
    rp_dense hint; /* of the thought, added to the input and the output of every step */
    rp_lstm lstm;
} rp_thought_decoder;

typedef struct {
    rp_network network;
    rp_parameter embedding;
    rp_lstm encoder;
    rp_thought_decoder decoders[RP_TURN_SIDES];
    rp_dense output; /* over the commonest words; the rest count as unknown */
} rp_thought_network;

/* Give it the network's first fields. Training needs both calls; encoding only the first. */
riposte_status rp_thought_encoder_declare(rp_thought_network *model, int words, int embedding,
                                          int cells, riposte_error *error);
riposte_status rp_thought_decoders_declare(rp_thought_network *model, int predicted_words,
                                           riposte_error *error);

/* Set `learning` in `pass`, and zero the rest. */
typedef struct {
    rp_lstm_pass pass;
    rp_sequences words;
    rp_picks pooling;
    rp_matrix thoughts; /* the mean of the encoder's outputs over each turn; a temporary */
} rp_thinking;

/* Resets `compute`. */
riposte_status rp_think(const rp_thought_network *model, rp_compute *compute, rp_pool *pool,
                        const rp_phrase *turns, int count, rp_thinking *thinking,
                        riposte_error *error);

/* A neighbour without words is not predicted. */
typedef struct {
    rp_phrase turn, neighbours[RP_TURN_SIDES];
} rp_thought_example;

/* Adds up the loss and the words predicted. Learning also adds the gradients. */
riposte_status rp_thought_loss(const rp_thought_network *model, rp_compute *compute,
                               const rp_thought_example *examples, int count, bool learning,
                               double *loss, double *words, riposte_error *error);

#endif
