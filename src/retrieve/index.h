/*
 * Finding the vectors with the largest dot products with a query, among millions.
 *
 * The vectors are turned to their principal axes, rounded, and grouped by k-means. A search goes
 * through the groups nearest to the query. It reads only a short sketch of most rows, which shows
 * that they cannot be among the best.
 */
#ifndef RP_RETRIEVE_INDEX_H
#define RP_RETRIEVE_INDEX_H

#include "retrieve/centres.h"
#include "retrieve/lists.h"

/* Fills one zeroed vector, of length about 1 or less. Several threads call it at once. */
typedef riposte_status (*rp_vector_source)(const void *user, uint32_t id, float *vector,
                                           riposte_error *error);

typedef struct {
    rp_vector_source source;
    const void *user;
    size_t count; /* 1 or more */
    int width;    /* a multiple of RP_WIDTH_STEP */
    int threads;
} rp_index_plan;

/* Never holds more than a sample of the vectors in full. The threads do not change the result. */
riposte_status rp_index_build(const rp_index_plan *plan, const rp_section *out,
                              riposte_error *error);

/* Read-only. The rows lie group after group. */
typedef struct {
    size_t count;
    rp_axes axes;
    const int8_t *codes;
    rp_sketches sketches;
    rp_lists groups; /* their items are the rows' ids */
    rp_centres centres;
} rp_index;

riposte_status rp_index_load(const rp_section *in, rp_index *index, riposte_error *error);

/* How many of a vector's numbers its sketch covers. */
static inline int rp_index_head(int width) {
    int half = width / 2 / RP_WIDTH_STEP * RP_WIDTH_STEP;
    return RP_MIN(RP_MAX(half, (int)RP_WIDTH_STEP), (int)RP_MOST_HEAD);
}

/* What a whole number along an axis stands for, before the row's scale. */
static inline float rp_index_step(const rp_index *index, int axis) {
    return index->axes.spreads[axis] * (axis < index->sketches.head ? 1.0F / 16 : 1);
}

static inline const int8_t *rp_index_codes(const rp_index *index, size_t row) {
    return index->codes + row * (size_t)index->axes.width;
}

static inline size_t rp_sketch_blocks(size_t rows) {
    return (rows + RP_SKETCH_BLOCK - 1) / RP_SKETCH_BLOCK;
}

/* Where a byte of a row's sketch lies among the nibbles. */
static inline size_t rp_sketch_place(int head, size_t row, int byte) {
    size_t within = row % RP_SKETCH_BLOCK;
    return (row - within) * (size_t)(head / 2) + (size_t)(byte / 2) * 2 * RP_SKETCH_BLOCK +
           2 * within + (size_t)(byte % 2);
}

typedef struct {
    const float *vectors; /* one after the other */
    size_t count;         /* some dozens together cost less than each alone, and give the same */
    size_t effort;        /* each goes through groups until it has seen this many rows */
    size_t id_limit;      /* vectors from this id on are passed over */
} rp_index_queries;

/* Fills an empty list for each query with ids and dot products, best first. Limits are 1 or more.
 */
riposte_status rp_index_search(const rp_index *index, rp_index_queries queries, rp_best *lists,
                               riposte_error *error);

/* The row of each id, for rp_index_add_row. */
riposte_status rp_index_rows(rp_pool *pool, const rp_index *index, const uint32_t **rows,
                             riposte_error *error);

/* Adds a stored vector to `sum`. */
void rp_index_add_row(const rp_index *index, uint32_t row, float *sum);

#endif
