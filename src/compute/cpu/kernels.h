/* The single-threaded vector routines, in one table for each instruction set. */
#ifndef RP_COMPUTE_CPU_KERNELS_H
#define RP_COMPUTE_CPU_KERNELS_H

#include "compute/compute.h"
#include "compute/cpu/isa.h"

/* A matrix as a product reads it; swapping the steps transposes it. */
typedef struct {
    const float *data;
    int rows, columns;
    ptrdiff_t row_step, column_step;
} rp_operand;

typedef struct {
    int first, count;
} rp_range;

static inline rp_operand rp_block(rp_operand whole, rp_range rows, rp_range columns) {
    whole.data += rows.first * whole.row_step + columns.first * whole.column_step;
    whole.rows = rows.count;
    whole.columns = columns.count;
    return whole;
}

/* In fixed point, a column takes so many words for each block of this depth. */
enum { RP_FIXED_DEPTH = 256, RP_FIXED_WORDS = RP_FIXED_DEPTH / 2 + 2 };

typedef struct {
    float gradient_scale, step_size, square_correction;
} rp_adam_factors;

#define RP_ADAM_MEAN_DECAY 0.9
#define RP_ADAM_SQUARE_DECAY 0.999
#define RP_ADAM_EPSILON 1e-8F

typedef struct {
    /* A right operand is packed in panels of this many columns, the last padded with zeros. */
    int panel;
    void (*pack)(rp_operand right, float *packed);
    /* Each result is one chain of multiply-adds, so it does not depend on the other rows. It starts
     * from `bias` (or NULL), or from itself if `accumulate`. */
    void (*multiply)(rp_operand left, const float *packed, const float *bias, bool accumulate,
                     rp_matrix result);
    /* The same in 16-bit fixed point; NULL where that is no faster. */
    void (*pack_fixed)(rp_operand right, float *packed);
    void (*multiply_fixed)(rp_operand left, const float *packed, bool accumulate, rp_matrix result);
    void (*narrow)(const float *values, uint16_t *bf16, int count);

    float (*dot)(const float *x, const float *y, int count);
    void (*blend)(float x_scale, const float *x, float y_scale, float *y, int count);
    void (*dropout)(float *x, int count, float rate, uint32_t seed);
    void (*activate)(rp_activation kind, const float *x, float *y, int count);
    void (*activate_backward)(rp_activation kind, const float *x, float *gradient, int count);
    void (*adam)(float *value, float *gradient, float *mean, float *square, int count,
                 rp_adam_factors factors);

    float (*maximum)(const float *x, int count);
    /* The first index from `start` whose value is above `floor`, or `count`. */
    int (*first_above)(const float *x, int start, int count, float floor);
    /* Gives the sum of exp(scale x (x - shift)); `y` is optional and gets the terms. */
    float (*exponentiate)(const float *x, float shift, float scale, float *y, int count);
    /* x = exp(x + offset - shifts), which is also added to `sums`. */
    void (*exponentiate_across)(float *x, float offset, const float *shifts, float *sums,
                                int count);
    /* x = x times scales; gives the sum. */
    float (*scale_across)(float *x, const float *scales, int count);
    /* Gives the summed loss, and replaces the logits by their gradient. */
    float (*logistic_loss)(float *x, const float *wanted, int count);

    /* One step of one sequence. `gates` gets the activations. */
    void (*lstm)(float *gates, const float *recurrent, const float *bias, float *cell,
                 float *hidden, int cells);
    /* Turns the activations into their inputs' gradient, and `dcell` into the earlier cell's. */
    void (*lstm_backward)(float *gates, const float *cell_before, const float *dhidden,
                          float *dcell, int cells);
} rp_kernels;

extern const rp_kernels RP_ISA_COPIES(rp_kernels);

riposte_status rp_kernels_choose(const rp_kernels **kernels, riposte_error *error);

#endif
