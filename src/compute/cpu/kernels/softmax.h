/* The sweeps that a softmax and a search for its likeliest classes are made of. */
#include "compute/cpu/kernels/vector.h"

static float maximum(const float *x, int count) {
    floats most = splat(-INFINITY);
    EACH_VECTOR(count, most = larger(most, load_or(x + at, n, -INFINITY)));
    float result = most[0];
    for (int i = 1; i < LANES; i++) result = RP_MAX(result, most[i]);
    return result;
}

static int first_above(const float *x, int start, int count, float floor) {
    while (start + LANES <= count && !any_above(load(x + start, LANES), splat(floor)))
        start += LANES;
    while (start < count && !(x[start] > floor)) start++;
    return start;
}

static float exponentiate(const float *x, float shift, float scale, float *y, int count) {
    floats sum = splat(0);
    EACH_VECTOR(count, {
        floats terms = exponential(scale * (load_or(x + at, n, -INFINITY) - shift));
        if (y) store(y + at, terms, n);
        sum += terms;
    });
    return lane_sum(sum);
}

static void exponentiate_across(float *x, float offset, const float *shifts, float *sums,
                                int count) {
    EACH_VECTOR(count, {
        floats terms = exponential(load(x + at, n) + offset - load(shifts + at, n));
        store(x + at, terms, n);
        store(sums + at, load(sums + at, n) + terms, n);
    });
}

static float scale_across(float *x, const float *scales, int count) {
    floats sum = splat(0);
    EACH_VECTOR(count, {
        floats scaled = load(x + at, n) * load(scales + at, n);
        store(x + at, scaled, n);
        sum += scaled;
    });
    return lane_sum(sum);
}

static float logistic_loss(float *x, const float *wanted, int count) {
    floats sum = splat(0);
    EACH_VECTOR(count, {
        floats logit = load_or(x + at, n, -100), target = load(wanted + at, n);
        floats small = exponential(smaller(-logit, logit));
        /* log(1 + small), as a series in the inverse hyperbolic tangent of z. */
        floats z = small / (2 + small), zz = z * z;
        floats series =
            1 + zz * (1.F / 3 + zz * (1.F / 5 + zz * (1.F / 7 + zz * (1.F / 9 + zz / 10))));
        sum += larger(splat(0), logit) - logit * target + 2 * z * series;
        store(x + at, sigmoid(logit) - target, n);
    });
    return lane_sum(sum);
}
