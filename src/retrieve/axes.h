/* A rotation that gathers most of what tells vectors apart into their first numbers. */
#ifndef RP_RETRIEVE_AXES_H
#define RP_RETRIEVE_AXES_H

#include "retrieve/codes.h"

/* Read-only. A vector is `mean` plus a multiple of each axis. */
typedef struct {
    int width;
    const float *mean;
    const float *axes;    /* rows of length 1, at right angles */
    const float *spreads; /* by axis: about the standard deviation along it; never 0 */
    rp_routines routines;
} rp_axes;

/* Finds and saves axes whose first `principal` lie near the sample's principal components. The
 * sample's mean is taken off its rows. */
riposte_status rp_axes_learn(rp_matrix sample, int principal, const rp_section *out,
                             riposte_error *error);
riposte_status rp_axes_load(const rp_section *in, rp_axes *axes, riposte_error *error);

static inline const float *rp_axis(const rp_axes *axes, int number) {
    return axes->axes + (size_t)number * (size_t)axes->width;
}

#endif
