/* Runs a check on every instruction set, provider of products and thread count that there is. */
#ifndef TESTS_COMPUTE_DEVICES_H
#define TESTS_COMPUTE_DEVICES_H

#include "base/random.h"
#include "compute/compute.h"
#include "support/check.h"

typedef struct {
    rp_compute *compute;
    rp_pool *pool;
    rp_random random;
    double rounding; /* the relative error of one operand of a large product */
} device;

void on_every_device(void (*check)(device *on));

#define DEVICE_TEST(name)                                                                          \
    static void name##_on(device *on);                                                             \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        on_every_device(name##_on);                                                                \
    }                                                                                              \
    static void name##_on(device *on)

#define AT(matrix, row, column) ((matrix).data[(size_t)(row) * (matrix).stride + (column)])

/* Values within `bound` of 0, with a gap after each row. */
rp_matrix random_matrix(device *on, int rows, int columns, float bound);
rp_matrix copy_of(device *on, rp_matrix matrix);

/* Its gradient starts at zero. */
rp_parameter random_parameter(device *on, int rows, int columns, float bound);

#endif
