/* The inner loops of word2vec and of the vector search, in one table for each instruction set. */
#ifndef RP_RETRIEVE_KERNELS_H
#define RP_RETRIEVE_KERNELS_H

#include "compute/cpu/isa.h"

enum {
    RP_WIDTH_STEP = 16, /* every width below is a multiple of this */
    RP_MOST_WIDTH = 4096,
    RP_MOST_QUERY_CODE = 4095, /* keeps a sum of RP_MOST_WIDTH products within 32 bits */
    RP_SKETCH_BLOCK = 32,      /* rows */
    RP_MOST_HEAD = 128,
    RP_SIEVES_AT_ONCE = 4,
    RP_MOST_SIEVE_SUM = 4095, /* of a sieve's sizes; keeps its products with a sketch in 16 bits */
    RP_SKIP_GRAM_OUTPUTS = 6,
    RP_MOST_SKIP_GRAM_INPUTS = 64
};

static inline size_t rp_padded_width(size_t width) {
    return (width + RP_WIDTH_STEP - 1) / RP_WIDTH_STEP * RP_WIDTH_STEP;
}

/*
 * A row's first `head` numbers are kept in twelve bits each, as 256 x (nibble - 7.5) + code, and
 * the others in a code alone. The nibbles are its sketch: byte i holds those of the numbers i and
 * i + head / 2. A block of rows holds each row's first two bytes, then each row's next two, and so
 * on.
 */
typedef struct {
    int head; /* a multiple of RP_WIDTH_STEP */
    const uint8_t *nibbles;
    /* By row, in whole blocks. */
    const float *scales;  /* of its whole numbers */
    const float *offsets; /* the part of a dot product that needs no query */
    const float *tails;   /* the length of what lies outside its head */
} rp_sketches;

/* Whole-number weights for the nibbles less 8, in steps of `step`. */
typedef struct {
    /* For each two bytes: their low nibbles' weights twice over, and their high ones'. */
    int8_t pairs[RP_MOST_HEAD / 4][2][4];
    int16_t start; /* -8 times their sum */
    float step;
} rp_sieve_weights;

/* A query made ready for sketches. No row scores above
 * scale x (its product with `rough` + slack) + offset + its tail x the query's. */
typedef struct {
    rp_sieve_weights rough, correction; /* the second holds what the first rounded off */
    float slack, tail;
    float floor; /* rows pass if they may score above it */
} rp_sieve;

typedef struct {
    uint32_t passed;                 /* a bit for each row of the block */
    float products[RP_SKETCH_BLOCK]; /* with both weights */
} rp_sifted;

typedef struct {
    /* One step that draws every input toward the first output and away from the others. */
    void (*skip_gram)(float *const *inputs, int count, float *const *outputs, int width,
                      float rate);
    float (*code_dot)(const int8_t *codes, int width, const int16_t *query);
    void (*add_codes)(float scale, const int8_t *codes, float *sum, int width);
    /* These round a vector to whole steps, and give the size of a step. */
    float (*encode_row)(const float *values, int width, int8_t *codes);
    float (*encode_query)(const float *values, int width, int16_t *codes);
    /* The same for a row with a sketch, whose head has steps of a sixteenth of that size. */
    float (*encode_sketched)(const float *values, int width, int head, int8_t *codes,
                             uint8_t *nibbles);
    /* The first block from `block` up to `end` with a row that passes one of the sieves, or `end`.
     * Fills a result for each sieve. */
    size_t (*sift)(const rp_sketches *sketches, size_t block, size_t end,
                   const rp_sieve *const *sieves, int count, rp_sifted *sifted);
} rp_search_kernels;

extern const rp_search_kernels RP_ISA_COPIES(rp_search_kernels);

#endif
