/* Ordering by score. Ties go to the lower index, so results never depend on the order of work. */
#ifndef RP_BASE_BEST_H
#define RP_BASE_BEST_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float score;
    uint32_t index;
} rp_scored;

/* Highest score first. */
void rp_sort_scored(rp_scored *items, size_t count);

/* The best `limit` items offered so far, in the caller's array, as a heap with the worst on top. */
typedef struct {
    rp_scored *items;
    size_t count, limit;
} rp_best;

void rp_best_offer(rp_best *best, float score, uint32_t index);

/* An offer below this would be turned down. `limit` must not be 0. */
static inline float rp_best_floor(const rp_best *best) {
    return best->count < best->limit ? -INFINITY : best->items[0].score;
}

#endif
