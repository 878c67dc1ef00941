/*
 * Products in 16-bit fixed point, which AVX2 runs half again as fast as f32. Each row of the left
 * operand and column of the right is scaled, block by block, to a length that just fits 16 bits.
 * No sum can then overflow 32 bits, and the error is about an eighth of bf16's.
 */
#include "compute/cpu/kernels/elementwise.h"
#include "compute/cpu/kernels/product.h"

enum { FIXED_ROWS = 4, BLOCK_PAIRS = RP_FIXED_DEPTH / 2 };

/* PANEL rows or columns, with two neighbours in depth to a word. */
typedef struct {
    float scales[PANEL];
    uint32_t pairs[BLOCK_PAIRS * PANEL];
} fixed_panel;

_Static_assert(sizeof(fixed_panel) == (BLOCK_PAIRS + 1) * PANEL * sizeof(float), "see kernels.h");

static const float fixed_length = 32700;

INLINE words nearest_whole(floats vector) {
    return (words)_mm256_cvtps_epi32(vector);
}

INLINE halves narrowed(words vector) {
    return (halves)_mm_packs_epi32(_mm256_castsi256_si128((__m256i)vector),
                                   _mm256_extracti128_si256((__m256i)vector, 1));
}

INLINE floats factors_for(floats squares) {
    return masked((words)(squares > 1e-30F), fixed_length / square_root(squares));
}

/* Of up to PANEL columns that lie side by side: pairs[pair * PANEL + column]. */
static void fix_columns(rp_operand block, fixed_panel *fixed) {
    float room[RP_FIXED_DEPTH * PANEL];
    if (block.column_step != 1 || block.columns < PANEL) {
        pack(block, room);
        block = (rp_operand){room, block.rows, PANEL, PANEL, 1};
    }
    for (int j = 0; j < PANEL; j += LANES) {
        const float *column = block.data + j;
        floats even = splat(0), odd = splat(0);
        for (int k = 0; k < block.rows; k += 2) {
            floats first = load(column + k * block.row_step, LANES);
            floats second =
                k + 1 < block.rows ? load(column + (k + 1) * block.row_step, LANES) : splat(0);
            even += first * first;
            odd += second * second;
        }
        floats factors = factors_for(even + odd);
        store(fixed->scales + j, square_root(even + odd) / fixed_length, LANES);
        for (int k = 0; k < block.rows; k += 2) {
            words pair = nearest_whole(factors * load(column + k * block.row_step, LANES)) & 0xffff;
            if (k + 1 < block.rows)
                pair |= nearest_whole(factors * load(column + (k + 1) * block.row_step, LANES))
                        << 16;
            memcpy(fixed->pairs + k / 2 * PANEL + j, &pair, sizeof pair);
        }
    }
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
        EACH_VECTOR(block.columns, {
            halves whole = narrowed(nearest_whole(factors[i] * load(row + at, n)));
            memcpy(fixed->pairs + i * BLOCK_PAIRS + at / 2, &whole, sizeof whole);
        });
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

/* The steps are constants wherever this is inlined. */
INLINE void multiply_fixed_tile(const uint32_t *left, int row_step, int pair_step,
                                const float *scales, const fixed_panel *right, int pairs,
                                bool accumulate, rp_matrix result) {
    words sums[FIXED_ROWS][PANEL_VECTORS] = {{{0}}};
    const uint32_t *panel = right->pairs;
#pragma GCC unroll 2
    for (int k = 0; k < pairs; k++, left += pair_step, panel += PANEL)
#pragma GCC unroll 4
        for (int i = 0; i < FIXED_ROWS; i++)
#pragma GCC unroll 4
            for (int v = 0; v < PANEL_VECTORS; v++) {
                sums[i][v] +=
                    (words)_mm256_madd_epi16(_mm256_set1_epi32((int)left[i * row_step]),
                                             _mm256_loadu_si256((const void *)(panel + v * LANES)));
                __asm__("" : "+x"(sums[i][v])); /* regrouping the sums would spill registers */
            }
    bool whole = result.rows == FIXED_ROWS && result.columns == PANEL;
#pragma GCC unroll 4
    for (int i = 0; i < FIXED_ROWS; i++)
#pragma GCC unroll 4
        for (int v = 0; v < PANEL_VECTORS; v++) {
            floats sum = _mm256_cvtepi32_ps((__m256i)sums[i][v]) *
                         (scales[i] * load(right->scales + v * LANES, LANES));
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
    int pairs = (left.columns + 1) / 2;
    for (int j = 0; j < result.columns; j += PANEL, right++) {
        for (int i = 0; i < left.rows; i += FIXED_ROWS) {
            rp_matrix to = rp_rows(rp_columns(result, j, RP_MIN((int)PANEL, result.columns - j)), i,
                                   RP_MIN((int)FIXED_ROWS, left.rows - i));
            fetch(to.data + PANEL * to.stride, to.stride, FIXED_ROWS, PANEL);
            if (by_rows && 2 * j < left.columns)
                fetch(left.data + (PANEL + i) * left.row_step + 2 * j, left.row_step, FIXED_ROWS,
                      2 * PANEL);
            if (by_rows)
                multiply_fixed_tile(fixed->pairs + i * BLOCK_PAIRS, BLOCK_PAIRS, 1,
                                    fixed->scales + i, right, pairs, accumulate, to);
            else
                multiply_fixed_tile(fixed->pairs + i, 1, PANEL, fixed->scales + i, right, pairs,
                                    accumulate, to);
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
