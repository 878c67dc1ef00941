/* Seeded random numbers (SplitMix64). The state is one number, so it is easy to save and fork. */
#ifndef RP_BASE_RANDOM_H
#define RP_BASE_RANDOM_H

#include "base/hash.h"

#include <math.h>

typedef struct {
    uint64_t state;
} rp_random;

/* Different `stream`s of one seed are independent. */
static inline rp_random rp_random_seeded(uint64_t seed, uint64_t stream) {
    return (rp_random){rp_hash_pair(seed, stream)};
}

static inline uint64_t rp_random_next(rp_random *random) {
    return rp_hash_mix(random->state += 0x9e3779b97f4a7c15U);
}

/* In [0, limit). */
static inline uint32_t rp_random_below(rp_random *random, uint32_t limit) {
    return (uint32_t)(((rp_random_next(random) >> 32) * limit) >> 32);
}

/* In [0, 1). */
static inline float rp_random_uniform(rp_random *random) {
    return (float)(rp_random_next(random) >> 40) * 0x1p-24F;
}

static inline float rp_random_normal(rp_random *random) {
    float radius = sqrtf(-2 * logf(1 - rp_random_uniform(random)));
    return radius * cosf(6.2831853F * rp_random_uniform(random));
}

/* Fills `order` with 0 to count - 1, shuffled. */
static inline void rp_random_permutation(rp_random *random, uint32_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t other = rp_random_below(random, (uint32_t)i + 1);
        if (other != i) order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

#endif
