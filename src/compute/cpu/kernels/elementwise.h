/* Sums, dropout, activations and Adam. */
#ifndef RP_KERNELS_ELEMENTWISE_H
#define RP_KERNELS_ELEMENTWISE_H

#include "compute/cpu/kernels/vector.h"

static float dot(const float *x, const float *y, int count) {
    floats sums[4] = {{0}}; /* several, so that each need not wait for the last */
    for (; count >= 4 * LANES; count -= 4 * LANES)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, x += LANES, y += LANES)
            sums[i] += load(x, LANES) * load(y, LANES);
    floats sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    EACH_VECTOR(count, sum += load(x + at, n) * load(y + at, n));
    return lane_sum(sum);
}

static void blend(float x_scale, const float *x, float y_scale, float *y, int count) {
    if (x_scale == 0 && y_scale == 0) memset(y, 0, (size_t)count * sizeof *y);
    else if (x_scale == 0) EACH_VECTOR(count, store(y + at, y_scale * load(y + at, n), n));
    else if (y_scale == 0) EACH_VECTOR(count, store(y + at, x_scale * load(x + at, n), n));
    else
        EACH_VECTOR(count, store(y + at, x_scale * load(x + at, n) + y_scale * load(y + at, n), n));
}

/* Each element's fate is a hash of its place, so every instruction set draws the same mask. */
static void dropout(float *x, int count, float rate, uint32_t seed) {
    uint32_t threshold = (uint32_t)(rate * 0x1p32F);
    float scale = 1 / (1 - rate);
    words lanes = lane_numbers();
    EACH_VECTOR(count, {
        words bits = (lanes + (uint32_t)at) * 0x9e3779b9U + seed;
        bits = (bits ^ bits >> 16) * 0x85ebca6bU;
        bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
        store(x + at, masked((words)(bits >= threshold), scale * load(x + at, n)), n);
    });
}

/* GELU in its tanh form is x times this. */
INLINE floats gelu_gate(floats x) {
    return sigmoid(1.59576912F * (x + 0.044715F * x * x * x));
}

INLINE floats activation(rp_activation kind, floats x) {
    if (kind == RP_RELU) return larger(splat(0), x);
    return kind == RP_GELU ? x * gelu_gate(x) : hyperbolic_tangent(x);
}

INLINE floats slope(rp_activation kind, floats x) {
    if (kind == RP_RELU) return masked((words)(x > 0), splat(1));
    if (kind == RP_TANH) return 1 - hyperbolic_tangent(x) * hyperbolic_tangent(x);
    floats gate = gelu_gate(x);
    return gate + x * gate * (1 - gate) * 1.59576912F * (1 + 3 * 0.044715F * x * x);
}

static void activate(rp_activation kind, const float *x, float *y, int count) {
    EACH_VECTOR(count, store(y + at, activation(kind, load(x + at, n)), n));
}

static void activate_backward(rp_activation kind, const float *x, float *gradient, int count) {
    EACH_VECTOR(count,
                store(gradient + at, load(gradient + at, n) * slope(kind, load(x + at, n)), n));
}

/* A `gradient` of NULL stands for zeros. */
static void adam(float *value, float *gradient, float *mean, float *square, int count,
                 rp_adam_factors factors) {
    EACH_VECTOR(count, {
        floats g = splat(0);
        if (gradient) {
            g = factors.gradient_scale * load(gradient + at, n);
            store(gradient + at, splat(0), n);
        }
        floats m =
            (float)RP_ADAM_MEAN_DECAY * load(mean + at, n) + (float)(1 - RP_ADAM_MEAN_DECAY) * g;
        floats v = (float)RP_ADAM_SQUARE_DECAY * load(square + at, n) +
                   (float)(1 - RP_ADAM_SQUARE_DECAY) * g * g;
        floats change =
            factors.step_size * m / (square_root(v) * factors.square_correction + RP_ADAM_EPSILON);
        store(mean + at, m, n);
        store(square + at, v, n);
        store(value + at, load(value + at, n) - change, n);
    });
}

#endif
