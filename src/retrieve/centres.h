/* The centres of an index's groups, along its first few axes. */
#ifndef RP_RETRIEVE_CENTRES_H
#define RP_RETRIEVE_CENTRES_H

#include "retrieve/axes.h"

/* Read-only. */
typedef struct {
    rp_parameter directions; /* frozen; a row for each group */
    const float *biases;     /* their part along the mean */
} rp_centres;

/* Finds and saves up to `wanted` centres. `sample` holds places along the axes, and is spoilt. */
riposte_status rp_centres_learn(const rp_axes *axes, rp_matrix sample, int wanted, int threads,
                                const rp_section *out, riposte_error *error);
riposte_status rp_centres_load(const rp_section *in, const rp_axes *axes, rp_centres *centres,
                               riposte_error *error);

/* For each row of places along the axes, a row with its likeness to each centre. */
riposte_status rp_centres_compare(rp_pool *pool, const rp_axes *axes, const rp_centres *centres,
                                  rp_matrix places, rp_matrix *likeness, riposte_error *error);

#endif
