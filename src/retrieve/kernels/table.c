/* Compiled once for each instruction set. */
#include "compute/cpu/kernels/vector.h"
#include "retrieve/kernels.h"
#include "retrieve/kernels/sift.h"

enum { OUTPUTS = RP_SKIP_GRAM_OUTPUTS };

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

static float code_dot(const int8_t *codes, int width, const int16_t *query) {
    int32_t sum = 0;
#ifdef __AVX2__
    __m256i sums = {0};
    for (int at = 0; at < width; at += RP_WIDTH_STEP) {
        __m256i row = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(codes + at)));
        __m256i part = _mm256_loadu_si256((const __m256i *)(query + at));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(row, part));
    }
    for (int i = 0; i < 8; i++) sum += ((__v8si)sums)[i];
#else
    for (int at = 0; at < width; at += RP_WIDTH_STEP)
        for (int i = 0; i < RP_WIDTH_STEP; i++) sum += (int16_t)codes[at + i] * query[at + i];
#endif
    return (float)sum;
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

INLINE void store_low_bytes(void *to, integers numbers) {
    typedef int8_t bytes __attribute__((vector_size(LANES)));
    bytes low = __builtin_convertvector(__builtin_convertvector(numbers, halves), bytes);
    memcpy(to, &low, sizeof low);
}

static float encode_row(const float *values, int width, int8_t *codes) {
    float step = step_size(values, width, INT8_MAX);
    for (int at = 0; at < width; at += LANES)
        store_low_bytes(codes + at, rounded(values + at, step));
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

static float encode_sketched(const float *values, int width, int head, int8_t *codes,
                             uint8_t *nibbles) {
    uint8_t tops[RP_MOST_HEAD];
    float step = step_size(values, width, INT8_MAX);
    for (int at = 0; at < head; at += LANES) {
        integers twelve_bits = rounded(values + at, step / 16) + 2048;
        store_low_bytes(tops + at, twelve_bits >> 8 & 15);
        store_low_bytes(codes + at, twelve_bits - 128);
    }
    for (int at = head; at < width; at += LANES)
        store_low_bytes(codes + at, rounded(values + at, step));
    for (int at = 0; at < head / 2; at += sizeof(uint64_t)) {
        uint64_t low, high;
        memcpy(&low, tops + at, sizeof low);
        memcpy(&high, tops + head / 2 + at, sizeof high);
        low |= high << 4;
        memcpy(nibbles + at, &low, sizeof low);
    }
    return step;
}

const rp_search_kernels RP_THIS_COPY(rp_search_kernels) = {
    skip_gram, code_dot, add_codes, encode_row, encode_query, encode_sketched, sift};
