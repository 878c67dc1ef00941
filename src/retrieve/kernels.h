/* The inner loops of word2vec and of the vector search, in one table for each instruction set. */
#ifndef RP_RETRIEVE_KERNELS_H
#define RP_RETRIEVE_KERNELS_H

#include "compute/cpu/isa.h"

enum {
    RP_WIDTH_STEP = 16, /* every width below is a multiple of this */
    RP_MOST_WIDTH = 4096,
    RP_MOST_QUERY_CODE = 4095, /* keeps a sum of RP_MOST_WIDTH products within 32 bits */
    RP_SKIP_GRAM_OUTPUTS = 6,
    RP_MOST_SKIP_GRAM_INPUTS = 64
};

static inline size_t rp_padded_width(size_t width) {
    return (width + RP_WIDTH_STEP - 1) / RP_WIDTH_STEP * RP_WIDTH_STEP;
}

typedef struct {
    /* One step that draws every input toward the first output and away from the others. */
    void (*skip_gram)(float *const *inputs, int count, float *const *outputs, int width,
                      float rate);
    /* The dot product of `query` with each of `count` rows. */
    void (*scan)(const int8_t *codes, size_t count, int width, const int16_t *query, float *dots);
    void (*add_codes)(float scale, const int8_t *codes, float *sum, int width);
    /* These round a vector to whole steps, and give the size of a step. */
    float (*encode_row)(const float *values, int width, int8_t *codes);
    float (*encode_query)(const float *values, int width, int16_t *codes);
} rp_search_kernels;

extern const rp_search_kernels RP_ISA_COPIES(rp_search_kernels);

#endif
