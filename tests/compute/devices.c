#include "compute/devices.h"

static void check_if_present(void (*check)(device *on), int threads, double rounding) {
    RP_SCOPED_POOL(pool);
    device on = {.pool = &pool, .random = {7}, .rounding = rounding};
    if (rp_compute_open(&pool, threads, &on.compute, &test_error) == RIPOSTE_BAD_CALL) return;
    REQUIRE(on.compute);
    check(&on);
    ASSERT_OK(rp_compute_check(on.compute, &test_error));
}

void on_every_device(void (*check)(device *on)) {
    static const char *const sets[] = {"portable", "avx2", "avx512"};
    static const char *const products[] = {"f32", "i16", "onednn-f32", "bf16"};
    static const double roundings[] = {0x1p-19, 0x1p-11, 0x1p-19, 0x1p-8};
    for (size_t set = 0; set < RP_COUNT(sets); set++) {
        for (size_t product = 0; product < RP_COUNT(products); product++) {
            setenv("RIPOSTE_ISA", sets[set], 1);
            setenv("RIPOSTE_PRODUCTS", products[product], 1);
            check_if_present(check, 1, roundings[product]);
            check_if_present(check, 3, roundings[product]);
        }
    }
    unsetenv("RIPOSTE_ISA");
    unsetenv("RIPOSTE_PRODUCTS");
}

rp_matrix random_matrix(device *on, int rows, int columns, float bound) {
    rp_matrix matrix;
    ASSERT_OK(rp_matrix_new(on->pool, rows, columns + 3, &matrix, &test_error));
    for (size_t i = 0; i < (size_t)rows * matrix.stride; i++)
        matrix.data[i] = (int)(i % matrix.stride) < columns
                             ? bound * (2 * rp_random_uniform(&on->random) - 1)
                             : NAN;
    return rp_columns(matrix, 0, columns);
}

rp_matrix copy_of(device *on, rp_matrix matrix) {
    rp_matrix copy = random_matrix(on, matrix.rows, matrix.columns, 0);
    for (int i = 0; i < matrix.rows; i++)
        for (int j = 0; j < matrix.columns; j++) AT(copy, i, j) = AT(matrix, i, j);
    return copy;
}

rp_parameter random_parameter(device *on, int rows, int columns, float bound) {
    rp_matrix value = random_matrix(on, rows, columns, bound);
    return (rp_parameter){value, random_matrix(on, rows, columns, 0)};
}
