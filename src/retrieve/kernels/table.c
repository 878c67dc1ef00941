/* Compiled once for each instruction set. */
#include "compute/cpu/kernels/vector.h"
#include "retrieve/kernels.h"

enum { OUTPUTS = RP_SKIP_GRAM_OUTPUTS, ROWS_TOGETHER = 4, BYTES_FETCHED_AHEAD = 2048 };

#define UNROLLED _Pragma("GCC unroll 16")

typedef int32_t integers __attribute__((vector_size(4 * LANES)));

/* Adds halves, so that the additions do not wait for each other. */
INLINE float tree_sum(floats vector) {
    typedef float quad __attribute__((vector_size(16)));
    union {
        floats whole;
        quad quads[LANES / 4];
    } parts = {vector};
    quad sum = parts.quads[0];
    UNROLLED for (int i = 1; i < LANES / 4; i++) sum += parts.quads[i];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

INLINE void score_outputs(const float *input, float *const *outputs, int width, float *logits) {
    floats sums[OUTPUTS] = {0};
    for (int at = 0; at < width; at += LANES) {
        floats x = load(input + at, LANES);
        UNROLLED for (int k = 0; k < OUTPUTS; k++) sums[k] += x * load(outputs[k] + at, LANES);
    }
    UNROLLED for (int k = 0; k < OUTPUTS; k++) logits[k] = tree_sum(sums[k]);
}

static void skip_gram(float *const *inputs, int count, float *const *outputs, int width,
                      float rate) {
    float steps[RP_MOST_SKIP_GRAM_INPUTS * OUTPUTS + LANES];
    for (int i = 0; i < count; i++) score_outputs(inputs[i], outputs, width, steps + i * OUTPUTS);
    store(steps + count * OUTPUTS, splat(0), LANES);
    for (int at = 0; at < count * OUTPUTS; at += LANES)
        store(steps + at, -rate * sigmoid(load(steps + at, LANES)), LANES);
    for (int i = 0; i < count; i++) steps[i * OUTPUTS] += rate;

    for (int at = 0; at < width; at += LANES) {
        floats before[OUTPUTS], after[OUTPUTS];
        UNROLLED for (int k = 0; k < OUTPUTS; k++) after[k] = before[k] =
            load(outputs[k] + at, LANES);
        for (int i = 0; i < count; i++) {
            floats x = load(inputs[i] + at, LANES), moved = x;
            UNROLLED for (int k = 0; k < OUTPUTS; k++) {
                moved += steps[i * OUTPUTS + k] * before[k];
                after[k] += steps[i * OUTPUTS + k] * x;
            }
            store(inputs[i] + at, moved, LANES);
        }
        UNROLLED for (int k = 0; k < OUTPUTS; k++) store(outputs[k] + at, after[k], LANES);
    }
}

INLINE float code_dot(const int8_t *codes, int width, const int16_t *query) {
    int32_t sum = 0;
    for (int at = 0; at < width; at += RP_WIDTH_STEP)
        for (int i = 0; i < RP_WIDTH_STEP; i++) sum += (int16_t)codes[at + i] * query[at + i];
    return (float)sum;
}

static void scan(const int8_t *codes, size_t count, int width, const int16_t *query, float *dots) {
    size_t row = 0;
#ifdef __AVX2__
    for (; row + ROWS_TOGETHER <= count; row += ROWS_TOGETHER) {
        const int8_t *rows = codes + row * width;
        __m256i sums[ROWS_TOGETHER] = {0};
        for (int at = 0; at < width; at += RP_WIDTH_STEP) {
            __builtin_prefetch(rows + BYTES_FETCHED_AHEAD + at * ROWS_TOGETHER);
            __m256i part = _mm256_loadu_si256((const __m256i *)(query + at));
            UNROLLED for (int i = 0; i < ROWS_TOGETHER; i++) {
                __m128i bytes = _mm_loadu_si128((const __m128i *)(rows + i * width + at));
                sums[i] =
                    _mm256_add_epi32(sums[i], _mm256_madd_epi16(_mm256_cvtepi8_epi16(bytes), part));
            }
        }
        __m256i all = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]),
                                        _mm256_hadd_epi32(sums[2], sums[3]));
        __m128i four = _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
        _mm_storeu_ps(dots + row, _mm_cvtepi32_ps(four));
    }
#endif
    for (; row < count; row++) dots[row] = code_dot(codes + row * width, width, query);
}

static void add_codes(float scale, const int8_t *restrict codes, float *restrict sum, int width) {
    for (int at = 0; at < width; at += RP_WIDTH_STEP)
        for (int i = 0; i < RP_WIDTH_STEP; i++) sum[at + i] += scale * (float)codes[at + i];
}

INLINE float step_size(const float *values, int width, float most_code) {
    floats sizes = splat(1e-20F);
    for (int at = 0; at < width; at += LANES) {
        floats x = load(values + at, LANES);
        sizes = larger(larger(x, -x), sizes);
    }
    float size = 0;
    for (int i = 0; i < LANES; i++) size = RP_MAX(size, sizes[i]);
    return size / most_code;
}

/* The sum leaves the nearest whole number in the low bits. */
INLINE integers rounded(const float *values, float step) {
    return (integers)(load(values, LANES) * (1 / step) + 0x1.8p23F);
}

static float encode_row(const float *values, int width, int8_t *codes) {
    typedef int8_t bytes __attribute__((vector_size(LANES)));
    float step = step_size(values, width, INT8_MAX);
    for (int at = 0; at < width; at += LANES) {
        bytes part = __builtin_convertvector(rounded(values + at, step), bytes);
        memcpy(codes + at, &part, sizeof part);
    }
    return step;
}

static float encode_query(const float *values, int width, int16_t *codes) {
    float step = step_size(values, width, RP_MOST_QUERY_CODE);
    for (int at = 0; at < width; at += LANES) {
        halves part = __builtin_convertvector(rounded(values + at, step), halves);
        memcpy(codes + at, &part, sizeof part);
    }
    return step;
}

const rp_search_kernels RP_THIS_COPY(rp_search_kernels) = {skip_gram, scan, add_codes, encode_row,
                                                           encode_query};
