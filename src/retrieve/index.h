/*
 * Finding the vectors with the largest dot products with a query, among millions.
 *
 * The vectors are grouped by k-means, and each is kept as its difference from its group's centre,
 * in a byte for each number. A search scans the groups nearest to the query.
 */
#ifndef RP_RETRIEVE_INDEX_H
#define RP_RETRIEVE_INDEX_H

#include "retrieve/codes.h"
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
    rp_codes rows;
    const float *offsets; /* by row: the part of a dot product that needs no query */
    rp_lists groups;      /* their items are the rows' ids */
    const float *centres;
} rp_index;

riposte_status rp_index_load(const rp_section *in, rp_index *index, riposte_error *error);

typedef struct {
    const float *vector;
    size_t effort;   /* groups are scanned until this many rows have been */
    size_t id_limit; /* vectors from this id on are passed over */
} rp_index_query;

/* Fills the empty `best` with ids and dot products, best first. Its limit is 1 or more. */
riposte_status rp_index_search(const rp_index *index, rp_index_query query, rp_best *best,
                               riposte_error *error);

/* The row of each id, for rp_index_add_row. */
riposte_status rp_index_rows(rp_pool *pool, const rp_index *index, const uint32_t **rows,
                             riposte_error *error);

/* Adds a stored vector to `sum`. */
void rp_index_add_row(const rp_index *index, uint32_t row, float *sum);

#endif
