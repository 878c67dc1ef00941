/* The LSTM's gates, in the order input, forget, candidate, output. */
#include "compute/cpu/kernels/vector.h"

/* Separate short loops overlap better than one long chain of exponentials. */
static void lstm(float *gates, const float *recurrent, const float *bias, float *cell,
                 float *hidden, int cells) {
    for (int gate = 0; gate < 4; gate++, recurrent += cells, bias += cells) {
        float *values = gates + gate * cells,
              scale = gate == 2 ? 2 : 1; /* tanh is a scaled sigmoid */
        EACH_VECTOR(cells, {
            floats sum = load(values + at, n) + load(recurrent + at, n) + load(bias + at, n);
            store(values + at, scale / (1 + exponential(-scale * sum)) - (scale - 1), n);
        });
    }
    const float *input = gates, *forget = input + cells, *candidate = forget + cells,
                *output = candidate + cells;
    EACH_VECTOR(cells, {
        floats c = load(forget + at, n) * load(cell + at, n) +
                   load(input + at, n) * load(candidate + at, n);
        store(cell + at, c, n);
        store(hidden + at, load(output + at, n) * hyperbolic_tangent(c), n);
    });
}

static void lstm_backward(float *gates, const float *cell_before, const float *dhidden,
                          float *dcell, int cells) {
    float *input = gates, *forget = input + cells, *candidate = forget + cells,
          *output = candidate + cells;
    EACH_VECTOR(cells, {
        floats i = load(input + at, n), f = load(forget + at, n), g = load(candidate + at, n);
        floats o = load(output + at, n), before = load(cell_before + at, n);
        floats squashed = hyperbolic_tangent(f * before + i * g), dh = load(dhidden + at, n);
        floats dc = load(dcell + at, n) + dh * o * (1 - squashed * squashed);
        store(input + at, dc * g * i * (1 - i), n);
        store(forget + at, dc * before * f * (1 - f), n);
        store(candidate + at, dc * i * (1 - g * g), n);
        store(output + at, dh * squashed * o * (1 - o), n);
        store(dcell + at, dc * f, n);
    });
}
