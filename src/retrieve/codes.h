/* Vectors kept in a byte for each number, with a scale for each row. */
#ifndef RP_RETRIEVE_CODES_H
#define RP_RETRIEVE_CODES_H

#include "base/store.h"
#include "compute/cpu/kernels.h"
#include "retrieve/kernels.h"

#include <string.h>

/* The vector routines for this CPU. */
typedef struct {
    const rp_kernels *dense;
    const rp_search_kernels *search;
} rp_routines;

riposte_status rp_routines_choose(rp_routines *routines, riposte_error *error);

/* Scales a vector to length 1, and gives its old length. Zeros stay zeros. */
float rp_make_unit(rp_routines routines, float *vector, int width);

static inline float *rp_row(rp_matrix matrix, size_t row) {
    return matrix.data + row * (size_t)matrix.stride;
}

/* rp_linear for a frozen `weight`, on the calling thread. `bias` is optional, and `result` may have
 * rows to spare. */
void rp_multiply_rows(rp_routines routines, rp_matrix rows, const rp_parameter *weight,
                      const float *bias, rp_matrix result);

/* Read-only once saved or loaded. */
typedef struct {
    size_t count;
    int width; /* a multiple of RP_WIDTH_STEP */
    int8_t *codes;
    float *scales;
    rp_routines routines;
} rp_codes;

/* Rows of zeros that live as long as the section's store, which sees what is written to them. */
riposte_status rp_codes_create(const rp_section *out, size_t count, int width, rp_codes *codes,
                               riposte_error *error);
riposte_status rp_codes_load(const rp_section *in, rp_codes *codes, riposte_error *error);

static inline int8_t *rp_codes_row(const rp_codes *codes, size_t row) {
    return codes->codes + row * (size_t)codes->width;
}

static inline void rp_codes_set(const rp_codes *codes, size_t row, const float *values) {
    codes->scales[row] =
        codes->routines.search->encode_row(values, codes->width, rp_codes_row(codes, row));
}

static inline void rp_codes_copy(const rp_codes *from, size_t from_row, const rp_codes *to,
                                 size_t to_row) {
    memcpy(rp_codes_row(to, to_row), rp_codes_row(from, from_row), (size_t)to->width);
    to->scales[to_row] = from->scales[from_row];
}

static inline void rp_codes_add(const rp_codes *codes, size_t row, float weight, float *sum) {
    codes->routines.search->add_codes(weight * codes->scales[row], rp_codes_row(codes, row), sum,
                                      codes->width);
}

/* A vector made ready for dot products with rows. */
typedef struct {
    float scale;
    int16_t codes[RP_MOST_WIDTH];
} rp_query;

static inline void rp_query_set(const rp_codes *codes, const float *values, rp_query *query) {
    query->scale = codes->routines.search->encode_query(values, codes->width, query->codes);
}

float rp_codes_dot(const rp_codes *codes, size_t row, const rp_query *query);
float rp_codes_dot_rows(const rp_codes *codes, size_t row, size_t other);

#endif
