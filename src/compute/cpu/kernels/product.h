/* Products with a packed right operand: a tile of results stays in registers. */
#ifndef RP_KERNELS_PRODUCT_H
#define RP_KERNELS_PRODUCT_H

#include "compute/cpu/kernels/vector.h"

enum {
    PANEL = PANEL_VECTORS * LANES,
    TILE_ROWS = 6,
    LINE_FLOATS = 16,
    BLOCK_DEPTH = 256,
    BLOCK_FLOATS = 1 << 16 /* of the right operand; half of a small second-level cache */
};

static void pack(rp_operand right, float *packed) {
    for (int first = 0; first < right.columns; first += PANEL) {
        int width = RP_MIN((int)PANEL, right.columns - first);
        const float *from = right.data + first * right.column_step;
        for (int k = 0; k < right.rows; k++, from += right.row_step, packed += PANEL) {
            if (width == PANEL && right.column_step == 1) {
                memcpy(packed, from, PANEL * sizeof(float));
                continue;
            }
            for (int j = 0; j < width; j++) packed[j] = from[j * right.column_step];
            for (int j = width; j < PANEL; j++) packed[j] = 0;
        }
    }
}

/* `rows` is a constant wherever this is inlined. */
INLINE void multiply_tile(int rows, rp_operand left, const float *panel, const float *start,
                          ptrdiff_t start_step, float *result, ptrdiff_t result_step) {
    floats sums[TILE_ROWS][PANEL_VECTORS];
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int v = 0; v < PANEL_VECTORS; v++)
            sums[i][v] = load(start + i * start_step + v * LANES, LANES);
    const float *column = left.data;
#pragma GCC unroll 2
    for (int k = 0; k < left.columns; k++, column += left.column_step, panel += PANEL) {
#pragma GCC unroll 6
        for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
            for (int v = 0; v < PANEL_VECTORS; v++)
                sums[i][v] += column[i * left.row_step] * load(panel + v * LANES, LANES);
    }
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int v = 0; v < PANEL_VECTORS; v++)
            store(result + i * result_step + v * LANES, sums[i][v], LANES);
}

/* Asks the cache for a block that is needed soon. Past a matrix's end that is harmless. */
INLINE void fetch(const float *block, ptrdiff_t row_step, int rows, int columns) {
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 8
        for (int at = 0; at < columns; at += LINE_FLOATS)
            __builtin_prefetch(block + i * row_step + at);
}

/* Up to TILE_ROWS rows times whole panels. A `start` of NULL stands for zeros. */
__attribute__((noinline)) static void multiply_panels(rp_operand left, const float *panel,
                                                      ptrdiff_t panel_step, const float *start,
                                                      ptrdiff_t start_step, rp_matrix result) {
    static const float zeros[PANEL];
    for (int j = 0; j < result.columns; j += PANEL, panel += panel_step) {
        const float *from = start ? start + j : zeros;
        float *to = result.data + j;
        fetch(to + TILE_ROWS * result.stride, result.stride, TILE_ROWS, PANEL);
        if (left.column_step == 1 && 2 * j < left.columns)
            fetch(left.data + TILE_ROWS * left.row_step + 2 * j, left.row_step, TILE_ROWS,
                  2 * PANEL);
        switch (left.rows) {
        case 1: multiply_tile(1, left, panel, from, start_step, to, result.stride); break;
        case 2: multiply_tile(2, left, panel, from, start_step, to, result.stride); break;
        case 3: multiply_tile(3, left, panel, from, start_step, to, result.stride); break;
        case 4: multiply_tile(4, left, panel, from, start_step, to, result.stride); break;
        case 5: multiply_tile(5, left, panel, from, start_step, to, result.stride); break;
        default: multiply_tile(6, left, panel, from, start_step, to, result.stride);
        }
    }
}

static void multiply_strip(rp_operand left, const float *panel, ptrdiff_t panel_step,
                           const float *start, ptrdiff_t start_step, rp_matrix result) {
    int whole = result.columns / PANEL * PANEL;
    multiply_panels(left, panel, panel_step, start, start_step, rp_columns(result, 0, whole));
    if (whole == result.columns) return;

    size_t bytes = (size_t)(result.columns - whole) * sizeof(float);
    float edge[TILE_ROWS][PANEL] = {{0}};
    for (int i = 0; start && i < left.rows; i++)
        memcpy(edge[i], start + i * start_step + whole, bytes);
    multiply_panels(left, panel + whole / PANEL * panel_step, 0, edge[0], PANEL,
                    (rp_matrix){edge[0], left.rows, PANEL, PANEL});
    for (int i = 0; i < left.rows; i++)
        memcpy(result.data + (ptrdiff_t)i * result.stride + whole, edge[i], bytes);
}

/* The elements of a transposed strip lie far apart, where they would evict each other. */
static rp_operand bring_together(rp_operand strip, float *room) {
    if (strip.row_step != 1 || strip.rows != TILE_ROWS || strip.column_step % 128) return strip;
    for (int k = 0; k < strip.columns; k++)
        memcpy(room + k * TILE_ROWS, strip.data + k * strip.column_step, TILE_ROWS * sizeof(float));
    return (rp_operand){room, TILE_ROWS, strip.columns, 1, TILE_ROWS};
}

static void multiply(rp_operand left, const float *packed, const float *bias, bool accumulate,
                     rp_matrix result) {
    float room[BLOCK_DEPTH * TILE_ROWS];
    ptrdiff_t panel_step = (ptrdiff_t)left.columns * PANEL;
    int block_width = BLOCK_FLOATS / RP_MIN(left.columns + 1, (int)BLOCK_DEPTH) / PANEL * PANEL;
    for (int j = 0; j < result.columns; j += block_width) {
        rp_matrix block = rp_columns(result, j, RP_MIN(block_width, result.columns - j));
        for (int k = 0; k == 0 || k < left.columns; k += BLOCK_DEPTH) {
            const float *panel = packed + j / PANEL * panel_step + k * PANEL;
            for (int i = 0; i < left.rows; i += TILE_ROWS) {
                rp_operand strip = left;
                strip.data += i * left.row_step + k * left.column_step;
                strip.rows = RP_MIN((int)TILE_ROWS, left.rows - i);
                strip.columns = RP_MIN((int)BLOCK_DEPTH, left.columns - k);
                strip = bring_together(strip, room);
                rp_matrix to = rp_rows(block, i, strip.rows);
                if (accumulate || k)
                    multiply_strip(strip, panel, panel_step, to.data, to.stride, to);
                else multiply_strip(strip, panel, panel_step, bias ? bias + j : NULL, 0, to);
            }
        }
    }
}

/* Rounds to the nearest bf16, ties to even. */
static void narrow(const float *values, uint16_t *bf16, int count) {
    EACH_VECTOR(count, {
        words bits = (words)load(values + at, n);
        halves rounded = __builtin_convertvector((bits + 0x7fff + (bits >> 16 & 1)) >> 16, halves);
        memcpy(bf16 + at, &rounded, (size_t)n * sizeof *bf16);
    });
}

#endif
