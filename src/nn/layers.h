/* Embeddings, dense layers and dropout, under PyTorch's names and first values. Forward calls give
 * temporaries. */
#ifndef RP_NN_LAYERS_H
#define RP_NN_LAYERS_H

#include "nn/network.h"

riposte_status rp_embedding_declare(rp_network *network, rp_parameter *table, int rows, int width,
                                    float deviation, const char *name, riposte_error *error);
rp_matrix rp_embed(rp_compute *compute, const rp_parameter *table, rp_picks picks, int rows);
void rp_embed_backward(rp_compute *compute, const rp_parameter *table, rp_picks picks,
                       rp_matrix dy);

typedef struct {
    rp_parameter weight, bias;
} rp_dense;

riposte_status rp_dense_declare(rp_network *network, rp_dense *layer, int inputs, int outputs,
                                const char *name, riposte_error *error);
rp_matrix rp_dense_forward(rp_compute *compute, const rp_dense *layer, rp_matrix x);

/* Gives the gradient of `x`. */
rp_matrix rp_dense_backward(rp_compute *compute, const rp_dense *layer, rp_matrix x, rp_matrix dy);

/* The dropout of one pass. Zeroed it drops nothing. */
typedef struct {
    float rate;
    uint64_t seed;
    int first_row; /* where the rows in hand lie in a batch that ranks share */
} rp_noise;

/* In place, forward or backward; each `place` in a network has its own mask. */
static inline void rp_drop(rp_compute *compute, rp_noise noise, int place, rp_matrix x) {
    if (noise.rate > 0)
        rp_dropout(compute, x, noise.rate, rp_hash_pair(noise.seed, (uint64_t)place),
                   noise.first_row);
}

rp_matrix rp_zeros(rp_compute *compute, int rows, int columns);

#endif
