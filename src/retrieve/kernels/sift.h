/* Bounding the scores of a block of rows from their sketches. */
#ifndef RP_RETRIEVE_KERNELS_SIFT_H
#define RP_RETRIEVE_KERNELS_SIFT_H

#include "compute/cpu/kernels/vector.h"
#include "retrieve/kernels.h"

#define UNROLLED _Pragma("GCC unroll 16")

typedef int32_t integers __attribute__((vector_size(4 * LANES)));

enum { BLOCK_VECTORS = RP_SKETCH_BLOCK / LANES, BYTES_FETCHED_AHEAD = 3072 };

/* The sums may wrap around on the way; only the last ones need to fit. */
#ifdef __AVX2__
INLINE __m256i both_pairs(const int8_t *pairs) {
    int32_t twice;
    memcpy(&twice, pairs, sizeof twice);
    return _mm256_set1_epi32(twice);
}

INLINE void widen(const __m256i *sums, floats *products) {
    UNROLLED for (int i = 0; i < 2; i++) {
#ifdef __AVX512F__
        products[i] = _mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(sums[i]));
#else
        __m128i first = _mm256_castsi256_si128(sums[i]),
                last = _mm256_extracti128_si256(sums[i], 1);
        products[2 * i] = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(first));
        products[2 * i + 1] = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(last));
#endif
    }
}

/* `count` is a constant wherever this is inlined. */
INLINE void weigh_block(const uint8_t *nibbles, int head, const rp_sieve_weights *const *weights,
                        int count, floats (*products)[BLOCK_VECTORS]) {
    const __m256i nibble = _mm256_set1_epi8(15);
    __m256i sums[RP_SIEVES_AT_ONCE][2];
    UNROLLED for (int q = 0; q < count; q++) sums[q][0] = sums[q][1] =
        _mm256_set1_epi16(weights[q]->start);
    for (size_t pair = 0; pair < (size_t)head / 4; pair++, nibbles += 2 * RP_SKETCH_BLOCK) {
        __builtin_prefetch(nibbles + BYTES_FETCHED_AHEAD);
        __m256i bytes[] = {_mm256_loadu_si256((const __m256i *)nibbles),
                           _mm256_loadu_si256((const __m256i *)nibbles + 1)};
        UNROLLED for (int half = 0; half < 2; half++) {
            UNROLLED for (int q = 0; q < count; q++) {
                __m256i weight = both_pairs(weights[q]->pairs[pair][half]);
                UNROLLED for (int i = 0; i < 2; i++) {
                    __m256i part = _mm256_srli_epi16(bytes[i], 4 * half) & nibble;
                    sums[q][i] = _mm256_add_epi16(sums[q][i], _mm256_maddubs_epi16(part, weight));
                    __asm__("" : "+x"(sums[q][i])); /* or GCC regroups the sums, and spills */
                }
            }
        }
    }
    UNROLLED for (int q = 0; q < count; q++) widen(sums[q], products[q]);
}
#else
INLINE void weigh_for_one(const uint8_t *nibbles, int head, const rp_sieve_weights *weights,
                          floats *products) {
    uint16_t sums[RP_SKETCH_BLOCK];
    for (int row = 0; row < RP_SKETCH_BLOCK; row++) sums[row] = (uint16_t)weights->start;
    for (int pair = 0; pair < head / 4; pair++, nibbles += 2 * RP_SKETCH_BLOCK) {
        const int8_t *low = weights->pairs[pair][0], *high = weights->pairs[pair][1];
        for (int row = 0; row < RP_SKETCH_BLOCK; row++) {
            uint8_t first = nibbles[2 * row], second = nibbles[2 * row + 1];
            sums[row] += (first & 15) * low[0] + (second & 15) * low[1] + (first >> 4) * high[0] +
                         (second >> 4) * high[1];
        }
    }
    for (int row = 0; row < RP_SKETCH_BLOCK; row++)
        products[row / LANES][row % LANES] = (int16_t)sums[row];
}

INLINE void weigh_block(const uint8_t *nibbles, int head, const rp_sieve_weights *const *weights,
                        int count, floats (*products)[BLOCK_VECTORS]) {
    for (int q = 0; q < count; q++) weigh_for_one(nibbles, head, weights[q], products[q]);
}
#endif

INLINE uint32_t lanes_above(floats a, floats b) {
#ifdef __AVX2__
    return (uint32_t)any_above(a, b);
#else
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++) bits |= (uint32_t)(a[i] > b[i]) << i;
    return bits;
#endif
}

INLINE uint32_t rows_passing(const rp_sketches *sketches, size_t first, const rp_sieve *sieve,
                             const floats *rough) {
    uint32_t passed = 0;
    UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) {
        size_t row = first + i * LANES;
        floats most =
            load(sketches->scales + row, LANES) * (rough[i] * sieve->rough.step + sieve->slack) +
            (load(sketches->tails + row, LANES) * sieve->tail +
             load(sketches->offsets + row, LANES));
        passed |= lanes_above(most, splat(sieve->floor)) << i * LANES;
    }
    return passed;
}

static void correct(const uint8_t *nibbles, int head, const rp_sieve *sieve, const floats *rough,
                    float *products) {
    floats corrections[BLOCK_VECTORS];
    const rp_sieve_weights *weights = &sieve->correction;
    weigh_block(nibbles, head, &weights, 1, &corrections);
    UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) store(
        products + i * LANES, rough[i] * sieve->rough.step + corrections[i] * weights->step, LANES);
}

INLINE size_t sift_for(const rp_sketches *sketches, size_t block, size_t end,
                       const rp_sieve *const *sieves, int count, rp_sifted *sifted) {
    const rp_sieve_weights *weights[RP_SIEVES_AT_ONCE];
    UNROLLED for (int q = 0; q < count; q++) weights[q] = &sieves[q]->rough;
    for (; block < end; block++) {
        size_t first = block * RP_SKETCH_BLOCK;
        const uint8_t *nibbles = sketches->nibbles + first * (size_t)(sketches->head / 2);
        floats rough[RP_SIEVES_AT_ONCE][BLOCK_VECTORS];
        uint32_t any = 0;
        weigh_block(nibbles, sketches->head, weights, count, rough);
        UNROLLED for (int q = 0; q < count; q++) any |= sifted[q].passed =
            rows_passing(sketches, first, sieves[q], rough[q]);
        if (!any) continue;
        for (int q = 0; q < count; q++)
            if (sifted[q].passed)
                correct(nibbles, sketches->head, sieves[q], rough[q], sifted[q].products);
        break;
    }
    return block;
}

static size_t sift(const rp_sketches *sketches, size_t block, size_t end,
                   const rp_sieve *const *sieves, int count, rp_sifted *sifted) {
    switch (count) {
    case 1: return sift_for(sketches, block, end, sieves, 1, sifted);
    case 2: return sift_for(sketches, block, end, sieves, 2, sifted);
    case 3: return sift_for(sketches, block, end, sieves, 3, sifted);
    default: return sift_for(sketches, block, end, sieves, RP_SIEVES_AT_ONCE, sifted);
    }
}

#endif
