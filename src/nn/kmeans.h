/* Spherical k-means: rows of length 1 are grouped by their cosine to centres of length 1. */
#ifndef RP_NN_KMEANS_H
#define RP_NN_KMEANS_H

#include "compute/compute.h"

/* Gives up to `wanted` centres, in `pool`: fewer where the rows have fewer distinct values, and at
 * least one. Of many rows it uses a sample. It resets `compute`. */
riposte_status rp_kmeans(rp_pool *pool, rp_compute *compute, rp_matrix rows, int wanted,
                         uint64_t seed, rp_matrix *centres, riposte_error *error);

/* Each row's nearest centre, and the cosine to it. It resets `compute`. */
riposte_status rp_nearest_centres(rp_compute *compute, rp_matrix rows, const rp_parameter *centres,
                                  rp_scored *nearest, riposte_error *error);

#endif
