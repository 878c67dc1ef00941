/* Adam with clipping, over a whole network. */
#ifndef RP_NN_OPTIMISER_H
#define RP_NN_OPTIMISER_H

#include "nn/network.h"

typedef struct {
    float rate;
    float clip;       /* the longest gradient; 0 for no limit */
    float table_rate; /* tables learn this many times as fast; 0 means 1 */
    int warm_up;      /* updates over which the rate rises from 0 */
    bool lazy;        /* leave the rows of tables that a batch did not use alone */
} rp_optimiser_settings;

typedef struct {
    const rp_network *network;
    rp_optimiser_settings settings;
    rp_matrix *means, *squares;
    int64_t updates;
} rp_optimiser;

riposte_status rp_optimiser_open(rp_pool *pool, const rp_network *network,
                                 rp_optimiser_settings settings, rp_optimiser *optimiser,
                                 riposte_error *error);

/* Follows the gradients divided by `count`, and clears them. Fails if they are not finite. */
riposte_status rp_optimiser_update(rp_optimiser *optimiser, rp_compute *compute, double count,
                                   riposte_error *error);

/* The weights, moments and rate, for a checkpoint. */
riposte_status rp_optimiser_lend(const rp_optimiser *optimiser, const rp_section *out,
                                 riposte_error *error);
riposte_status rp_optimiser_restore(rp_optimiser *optimiser, rp_compute *compute,
                                    const rp_section *in, riposte_error *error);

#endif
