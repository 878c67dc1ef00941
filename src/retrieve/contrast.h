/*
 * The retriever's loss and update. A text's vector is the sum of its features' rows, scaled to
 * length 1, and each context must pick its own reply from those of the batch.
 */
#ifndef RP_RETRIEVE_CONTRAST_H
#define RP_RETRIEVE_CONTRAST_H

#include "base/team.h"
#include "compute/compute.h"

enum { RP_MOST_CONTRASTED = 4096 }; /* pairs in a batch */

/* Cosines are multiplied by this before the softmax. */
#define RP_CONTRAST_SCALE 10.0F

/* `picks` has `count` contexts and then their replies. Fills each context's loss, and gives the
 * gradient of the summed loss by each text's sum, as a temporary. Each rank does a part of the work
 * and gets all of both. */
riposte_status rp_contrast(rp_compute *compute, const riposte_team *team, rp_matrix table,
                           rp_picks picks, int count, float *losses, rp_matrix *gradient,
                           riposte_error *error);

/* Adagrad with one sum of squares a row. Each row's gradient is summed in the cache and used at
 * once, so the table needs no copy for gradients or moments. */
typedef struct {
    rp_matrix table;
    float *squares;  /* by row; above 0 */
    uint32_t *marks; /* by row; zero between steps */
    int threads;
} rp_row_optimiser;

riposte_status rp_row_optimiser_step(const rp_row_optimiser *optimiser, rp_picks picks,
                                     rp_matrix gradient, float rate, riposte_error *error);

#endif
