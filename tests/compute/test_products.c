#include "compute/cpu/kernels.h"
#include "compute/devices.h"

static const int sizes[][3] = {
    {1, 1, 1}, {5, 17, 3}, {7, 65, 130}, {13, 1, 300}, {1, 33, 9},    {9, 20, 1},    {70, 300, 19},
    {3, 5, 0}, {0, 4, 4},  {530, 7, 40}, {8, 530, 16}, {20, 18, 530}, {9, 161, 161}, {161, 2, 2}};

static void check_product(device *on, const int *size, int flags) {
    int m = size[0], n = size[1], depth = size[2];
    bool flip_left = flags & RP_TRANSPOSE_LEFT, flip_right = flags & RP_TRANSPOSE_RIGHT;
    rp_matrix left = random_matrix(on, flip_left ? depth : m, flip_left ? m : depth, 1);
    rp_matrix right = random_matrix(on, flip_right ? n : depth, flip_right ? depth : n, 1);
    rp_matrix result = random_matrix(on, m, n, 1), before = copy_of(on, result);
    rp_product(on->compute, left, right, result, flags);
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            double sum = flags & RP_ACCUMULATE ? AT(before, i, j) : 0;
            for (int k = 0; k < depth; k++)
                sum += (double)(flip_left ? AT(left, k, i) : AT(left, i, k)) *
                       (flip_right ? AT(right, j, k) : AT(right, k, j));
            ASSERT_NEAR(AT(result, i, j), sum, 2 * on->rounding * sqrt(depth));
        }
        assert_true(isnan(AT(result, i, n)));
    }
}

DEVICE_TEST(products_agree_with_plain_loops) {
    for (size_t i = 0; i < RP_COUNT(sizes); i++)
        for (int flags = 0; flags < 8; flags++) check_product(on, sizes[i], flags);
}

static void assert_linear(rp_matrix x, const rp_parameter *weight, const rp_parameter *bias,
                          rp_matrix y, double tolerance) {
    for (int i = 0; i < y.rows; i++) {
        for (int j = 0; j < y.columns; j++) {
            double sum = bias->value.data[j];
            for (int k = 0; k < x.columns; k++)
                sum += (double)AT(x, i, k) * AT(weight->value, j, k);
            ASSERT_NEAR(AT(y, i, j), sum, tolerance);
        }
    }
}

DEVICE_TEST(frozen_weights_give_a_row_the_same_bits_in_any_batch) {
    rp_matrix x = random_matrix(on, 23, 270, 1), y = random_matrix(on, 23, 301, 1);
    rp_parameter weight = random_parameter(on, 301, 270, 1), bias = random_parameter(on, 1, 301, 1);
    rp_linear(on->compute, x, &weight, &bias, y);
    assert_linear(x, &weight, &bias, y, 40 * on->rounding);
    ASSERT_OK(rp_freeze(on->pool, &weight, &test_error));
    rp_linear(on->compute, x, &weight, &bias, y);
    assert_linear(x, &weight, &bias, y, 1e-4);
    rp_matrix alone = random_matrix(on, 1, 301, 1);
    for (int i = 0; i < x.rows; i++) {
        rp_linear(on->compute, rp_rows(x, i, 1), &weight, &bias, alone);
        assert_memory_equal(alone.data, &AT(y, i, 0), 301 * sizeof(float));
    }
}

DEVICE_TEST(narrowing_rounds_to_the_nearest_bf16) {
    const rp_kernels *kernels;
    ASSERT_OK(rp_kernels_choose(&kernels, &test_error));
    rp_matrix values = random_matrix(on, 1, 37, 1000);
    uint16_t narrowed[38] = {0};
    values.data[0] = 1 + 0x1p-8F; /* a tie, which goes to the even neighbour */
    kernels->narrow(values.data, narrowed, 37);
    assert_int_equal(narrowed[0], 0x3f80);
    assert_int_equal(narrowed[37], 0);
    for (int i = 0; i < 37; i++) {
        uint32_t bits = (uint32_t)narrowed[i] << 16;
        float widened;
        memcpy(&widened, &bits, sizeof bits);
        ASSERT_NEAR(widened, values.data[i], fabsf(values.data[i]) * 0x1p-8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_agree_with_plain_loops),
        cmocka_unit_test(frozen_weights_give_a_row_the_same_bits_in_any_batch),
        cmocka_unit_test(narrowing_rounds_to_the_nearest_bf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
