#ifndef RP_BASE_CLOCK_H
#define RP_BASE_CLOCK_H

#include <time.h>

/* Seconds since an arbitrary moment. Never store it: the same seed must give the same model. */
static inline double rp_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
