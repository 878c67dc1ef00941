/*
 * Products in 16-bit fixed point, which AVX2 runs half again as fast as f32. Each row of the left
 * operand and column of the right is scaled, block by block, to a length that just fits 15 bits.
 * No sum can then overflow, and the error is about a quarter of bf16's.
 *
 * Multipliers are scarcer than adders, so this uses Winograd's inner product, which is exact in
 * whole numbers: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1.
 */
#include "compute/cpu/kernels/elementwise.h"
#include "compute/cpu/kernels/product.h"

enum { FIXED_ROWS = 4, BLOCK_PAIRS = RP_FIXED_DEPTH / 2, STEP_DEPTH = 4 };

/* PANEL rows or columns, with two neighbours in depth to a word. */
typedef struct {
    float scales[PANEL];
    uint32_t offsets[PANEL]; /* minus the sum of each one's own terms, a0 a1 or b0 b1 */
    uint32_t pairs[BLOCK_PAIRS * PANEL];
} fixed_panel;

_Static_assert(sizeof(fixed_panel) == RP_FIXED_WORDS * PANEL * sizeof(float), "see kernels.h");

static const float fixed_length = 16350;

INLINE words load_words(const uint32_t *from) {
    return (words)_mm256_loadu_si256((const void *)from);
}

INLINE words add_halves(words first, words second) {
    return (words)_mm256_add_epi16((__m256i)first, (__m256i)second);
}

INLINE words multiply_pairs(words first, words second) {
    return (words)_mm256_madd_epi16((__m256i)first, (__m256i)second);
}

/* Adding 1.5 x 2^23 leaves the nearest whole number in a float's low bits. */
INLINE words paired(floats low, floats high, floats factors) {
    return (words)_mm256_blend_epi16((__m256i)(low * factors + 0x1.8p23F),
                                     (__m256i)((words)(high * factors + 0x1.8p23F) << 16), 0xaa);
}

INLINE floats factors_for(floats squares) {
    return masked((words)(squares > 1e-30F), fixed_length / square_root(squares));
}

/* Of up to PANEL columns that lie side by side: pairs[pair * PANEL + column]. */
static void fix_columns(rp_operand block, fixed_panel *fixed) {
    _Alignas(64) float room[(RP_FIXED_DEPTH + STEP_DEPTH) * PANEL];
    if (block.column_step != 1 || block.columns < PANEL) {
        pack(block, room);
        block = (rp_operand){room, block.rows, PANEL, PANEL, 1};
    }
    /* Rows far apart evict each other, so they are read once, into `room`. */
    floats squares[2][PANEL_VECTORS] = {{{0}}};
    for (int k = 0; k < block.rows; k += 2)
#pragma GCC unroll 2
        for (int odd = 0; odd < 2; odd++) {
            if (k + odd == block.rows) break;
            const float *row = block.data + (k + odd) * block.row_step;
            __builtin_prefetch(row + 2 * PANEL, 0, 2);
#pragma GCC unroll 2
            for (int v = 0; v < PANEL_VECTORS; v++) {
                floats values = load(row + v * LANES, LANES);
                squares[odd][v] += values * values;
                store(room + (k + odd) * PANEL + v * LANES, values, LANES);
            }
        }
    memset(room + block.rows * PANEL, 0, sizeof(float) * STEP_DEPTH * PANEL);
#pragma GCC unroll 2
    for (int v = 0; v < PANEL_VECTORS; v++) {
        floats sum = squares[0][v] + squares[1][v], factors = factors_for(sum);
        words offsets = {0};
        for (int k = 0; k < block.rows; k += STEP_DEPTH) {
            const float *at = room + k * PANEL + v * LANES;
            words first = paired(load(at, LANES), load(at + PANEL, LANES), factors);
            words second =
                paired(load(at + 2 * PANEL, LANES), load(at + 3 * PANEL, LANES), factors);
            memcpy(fixed->pairs + k / 2 * PANEL + v * LANES, &first, sizeof first);
            memcpy(fixed->pairs + (k / 2 + 1) * PANEL + v * LANES, &second, sizeof second);
            offsets -= multiply_pairs(first, second);
        }
        store(fixed->scales + v * LANES, square_root(sum) / fixed_length, LANES);
        memcpy(fixed->offsets + v * LANES, &offsets, sizeof offsets);
    }
}

/* Stores 2 LANES values, and gives their own terms, each twice. */
INLINE words fix_run(floats first, floats second, float factor, uint32_t *to) {
    __m256i mixed =
        _mm256_packs_epi32(_mm256_cvtps_epi32(factor * first), _mm256_cvtps_epi32(factor * second));
    _mm256_storeu_si256((void *)to, _mm256_permute4x64_epi64(mixed, 0xd8));
    return multiply_pairs((words)mixed, (words)_mm256_shuffle_epi32(mixed, 0xb1));
}

/* Of up to PANEL rows: pairs[row * BLOCK_PAIRS + pair]. */
static void fix_rows(rp_operand block, fixed_panel *fixed) {
    float factors[PANEL] = {0};
    for (int i = 0; i < block.rows; i++)
        factors[i] =
            dot(block.data + i * block.row_step, block.data + i * block.row_step, block.columns);
    for (int i = 0; i < PANEL; i += LANES) {
        store(fixed->scales + i, square_root(load(factors + i, LANES)) / fixed_length, LANES);
        store(factors + i, factors_for(load(factors + i, LANES)), LANES);
    }
    for (int i = 0; i < block.rows; i++) {
        const float *row = block.data + i * block.row_step;
        uint32_t *pairs = fixed->pairs + i * BLOCK_PAIRS;
        words terms = {0};
        int at = 0;
        for (; at + 2 * LANES <= block.columns; at += 2 * LANES)
            terms += fix_run(load(row + at, LANES), load(row + at + LANES, LANES), factors[i],
                             pairs + at / 2);
        if (at < block.columns) {
            float rest[2 * LANES] = {0};
            memcpy(rest, row + at, (size_t)(block.columns - at) * sizeof *rest);
            terms +=
                fix_run(load(rest, LANES), load(rest + LANES, LANES), factors[i], pairs + at / 2);
        }
        fixed->offsets[i] = -(terms[0] + terms[2] + terms[4] + terms[6]);
    }
}

static void pack_fixed(rp_operand right, float *packed) {
    fixed_panel *panel = (fixed_panel *)packed;
    for (int k = 0; k < right.rows; k += RP_FIXED_DEPTH)
        for (int j = 0; j < right.columns; j += PANEL)
            fix_columns(rp_block(right, (rp_range){k, RP_MIN((int)RP_FIXED_DEPTH, right.rows - k)},
                                 (rp_range){j, RP_MIN((int)PANEL, right.columns - j)}),
                        panel++);
}

static void store_edge(float *to, floats sums, int count, bool accumulate) {
    for (int j = 0; j < count && j < LANES; j++) to[j] = accumulate ? to[j] + sums[j] : sums[j];
}

/* Rows `first` and on of `left`. The steps are constants wherever this is inlined. */
INLINE void multiply_fixed_tile(const fixed_panel *left, int first, int row_step, int pair_step,
                                const fixed_panel *right, int depth, bool accumulate,
                                rp_matrix result) {
    words sums[FIXED_ROWS][PANEL_VECTORS];
#pragma GCC unroll 4
    for (int i = 0; i < FIXED_ROWS; i++)
#pragma GCC unroll 2
        for (int v = 0; v < PANEL_VECTORS; v++)
            sums[i][v] = left->offsets[first + i] + load_words(right->offsets + v * LANES);
    const uint32_t *rows = left->pairs + first * row_step, *panel = right->pairs;
    const uint32_t *end = panel + (depth + STEP_DEPTH - 1) / STEP_DEPTH * 2 * PANEL;
    for (; panel < end; rows += 2 * pair_step, panel += 2 * PANEL) {
        words b[2 * PANEL_VECTORS];
#pragma GCC unroll 4
        for (int v = 0; v < 2 * PANEL_VECTORS; v++) {
            b[v] = load_words(panel + v * LANES);
            __asm__("" : "+x"(b[v])); /* or it is loaded again for each row */
        }
#pragma GCC unroll 4
        for (int i = 0; i < FIXED_ROWS; i++) {
            words a0 = rows[i * row_step] + (words){0},
                  a1 = rows[i * row_step + pair_step] + (words){0};
#pragma GCC unroll 2
            for (int v = 0; v < PANEL_VECTORS; v++) {
                sums[i][v] +=
                    multiply_pairs(add_halves(a0, b[PANEL_VECTORS + v]), add_halves(a1, b[v]));
                __asm__("" : "+x"(sums[i][v])); /* regrouping the sums would spill registers */
            }
        }
    }
    const float *scales = left->scales + first;
    bool whole = result.rows == FIXED_ROWS && result.columns == PANEL;
#pragma GCC unroll 4
    for (int i = 0; i < FIXED_ROWS; i++)
#pragma GCC unroll 4
        for (int v = 0; v < PANEL_VECTORS; v++) {
            floats sum = _mm256_cvtepi32_ps((__m256i)sums[i][v]) *
                         (scales[i] * load(right->scales + v * LANES, LANES));
            __asm__("" : "+x"(sum)); /* a fused add would round whole tiles unlike the edges */
            float *to = result.data + (ptrdiff_t)i * result.stride + v * LANES;
            if (whole) store(to, accumulate ? sum + load(to, LANES) : sum, LANES);
            else if (i < result.rows) store_edge(to, sum, result.columns - v * LANES, accumulate);
        }
}

/* Up to PANEL rows, one block deep.  The next rows are fetched meanwhile. */
static void multiply_fixed_rows(rp_operand left, const fixed_panel *right, bool accumulate,
                                rp_matrix result, fixed_panel *fixed) {
    bool by_rows = left.column_step == 1;
    if (by_rows) fix_rows(left, fixed);
    else
        fix_columns(
            (rp_operand){left.data, left.columns, left.rows, left.column_step, left.row_step},
            fixed);

    for (int j = 0; j < result.columns; j += PANEL, right++) {
        for (int i = 0; i < left.rows; i += FIXED_ROWS) {
            rp_matrix to = rp_rows(rp_columns(result, j, RP_MIN((int)PANEL, result.columns - j)), i,
                                   RP_MIN((int)FIXED_ROWS, left.rows - i));
            fetch(to.data + PANEL * to.stride, to.stride, FIXED_ROWS, PANEL);
            if (by_rows && 2 * j < left.columns)
                fetch(left.data + (PANEL + i) * left.row_step + 2 * j, left.row_step, FIXED_ROWS,
                      2 * PANEL);
            if (by_rows)
                multiply_fixed_tile(fixed, i, BLOCK_PAIRS, 1, right, left.columns, accumulate, to);
            else multiply_fixed_tile(fixed, i, 1, PANEL, right, left.columns, accumulate, to);
        }
    }
}

static void multiply_fixed(rp_operand left, const float *packed, bool accumulate,
                           rp_matrix result) {
    _Alignas(64) fixed_panel fixed = {{0}};
    const fixed_panel *right = (const fixed_panel *)packed;
    for (int k = 0; k < left.columns;
         k += RP_FIXED_DEPTH, right += (result.columns + PANEL - 1) / PANEL) {
        rp_range depth = {k, RP_MIN((int)RP_FIXED_DEPTH, left.columns - k)};
        for (int i = 0; i < left.rows; i += PANEL) {
            rp_range rows = {i, RP_MIN((int)PANEL, left.rows - i)};
            multiply_fixed_rows(rp_block(left, rows, depth), right, accumulate || k,
                                rp_rows(result, i, rows.count), &fixed);
        }
    }
}
