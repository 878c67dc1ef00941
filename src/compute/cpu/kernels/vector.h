/* The widest vector of the instruction set being compiled, and arithmetic on it. */
#ifndef RP_KERNELS_VECTOR_H
#define RP_KERNELS_VECTOR_H

#include "compute/cpu/kernels.h"

#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
enum { LANES = 16, PANEL_VECTORS = 4 };
#elif defined(__AVX2__)
#include <immintrin.h>
enum { LANES = 8, PANEL_VECTORS = 2 };
#else
enum { LANES = 4, PANEL_VECTORS = 2 };
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef uint16_t halves __attribute__((vector_size(2 * LANES)));

#define INLINE static inline __attribute__((always_inline))

/* Runs a body on whole vectors and then on what is left; it sees the offset `at` and the width `n`.
 */
#define EACH_VECTOR(count, ...)                                                                    \
    do {                                                                                           \
        int at = 0;                                                                                \
        for (const int n = LANES; at + n <= (count); at += n) {                                    \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        if (at < (count)) {                                                                        \
            const int n = ((count)-at) & (LANES - 1);                                              \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)

INLINE floats splat(float value) {
    return value - (floats){0};
}

/* Lanes from `n` on get `rest`. */
INLINE floats load_or(const float *from, int n, float rest) {
    floats vector = splat(rest);
    memcpy(&vector, from, (size_t)n * sizeof(float));
    return vector;
}

INLINE floats load(const float *from, int n) {
    return load_or(from, n, 0);
}

INLINE void store(float *to, floats vector, int n) {
    memcpy(to, &vector, (size_t)n * sizeof(float));
}

INLINE floats masked(words mask, floats vector) {
    return (floats)(mask & (words)vector);
}

INLINE words lane_numbers(void) {
    words numbers = {0};
    for (uint32_t i = 0; i < LANES; i++) numbers[i] = i;
    return numbers;
}

INLINE float lane_sum(floats vector) {
    typedef float quarters __attribute__((vector_size(16)));
    quarters parts[LANES / 4];
    memcpy(parts, &vector, sizeof vector);
    quarters sum = parts[0];
    for (int i = 1; i < LANES / 4; i++) sum += parts[i];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* `larger` and `smaller` pass on a NaN in their second argument. */
#if defined(__AVX512F__)
#define larger _mm512_max_ps
#define smaller _mm512_min_ps
#define square_root _mm512_sqrt_ps
#define any_above(a, b) _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ)
#elif defined(__AVX2__)
#define larger _mm256_max_ps
#define smaller _mm256_min_ps
#define square_root _mm256_sqrt_ps
#define any_above(a, b) _mm256_movemask_ps((floats)((a) > (b)))
#else
INLINE floats either(words mask, floats yes, floats no) {
    return (floats)((mask & (words)yes) | (~mask & (words)no));
}

INLINE floats larger(floats a, floats b) {
    return either((words)(a > b), a, b);
}

INLINE floats smaller(floats a, floats b) {
    return either((words)(a < b), a, b);
}

INLINE floats square_root(floats vector) {
    for (int i = 0; i < LANES; i++) vector[i] = sqrtf(vector[i]);
    return vector;
}

INLINE bool any_above(floats a, floats b) {
    words above = (words)(a > b);
    return above[0] | above[1] | above[2] | above[3];
}
#endif

/* 2^n times a polynomial in the remainder. The upper limit leaves room to sum many results. */
INLINE floats exponential(floats x) {
    const float rounder = 0x1.8p23F + 127; /* leaves n's biased exponent in the low bits */
    x = smaller(splat(70), larger(splat(-87), x));
    floats rounded = x * 1.44269504F + rounder, n = rounded - rounder;
    floats r = x - n * 0.693359375F + n * 2.12194440e-4F;
    floats series = r * 8.29031e-3F + 4.189782e-2F;
    series = series * r + 0.16667636F;
    series = series * r + 0.4999915F;
    series = series * r + 0.9999997F;
    return (series * r + 1) * (floats)((words)rounded << 23);
}

INLINE floats sigmoid(floats x) {
    return 1 / (1 + exponential(-x));
}

INLINE floats hyperbolic_tangent(floats x) {
    return 2 / (1 + exponential(-2 * x)) - 1;
}

#endif
