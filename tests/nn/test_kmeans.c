#include "nn/kmeans.h"
#include "nn/slopes.h"

enum { ROWS = 600, WIDTH = 8, GROUPS = 5 };

/* Row i lies near axis i % GROUPS. */
static rp_matrix planted_rows(float noise) {
    rp_matrix rows;
    rp_random random = {3};
    ASSERT_OK(rp_matrix_new(test_pool(), ROWS, WIDTH, &rows, &test_error));
    for (int i = 0; i < ROWS * WIDTH; i++)
        rows.data[i] = (float)(i % WIDTH == i / WIDTH % GROUPS) + noise * rp_random_normal(&random);
    rp_normalise(exact_compute(), rows, 1, rows);
    return rows;
}

static void check_groups(rp_matrix rows, int wanted, uint64_t seed) {
    rp_parameter centres = {0};
    rp_scored nearest[ROWS];
    ASSERT_OK(
        rp_kmeans(test_pool(), exact_compute(), rows, wanted, seed, &centres.value, &test_error));
    assert_int_equal(centres.value.rows, GROUPS);
    ASSERT_OK(rp_nearest_centres(exact_compute(), rows, &centres, nearest, &test_error));
    for (int i = 0; i < ROWS; i++) {
        assert_int_equal(nearest[i].index, nearest[i % GROUPS].index);
        ASSERT_NEAR(nearest[i].score, 1, 0.01);
    }
}

static void planted_groups_are_found(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5; seed++) check_groups(planted_rows(0.01F), GROUPS, seed);
}

static void equal_rows_share_one_centre(void **state) {
    (void)state;
    check_groups(planted_rows(0), 50, 1);
}

static void no_rows_give_one_centre(void **state) {
    (void)state;
    rp_matrix centres;
    ASSERT_OK(rp_kmeans(test_pool(), exact_compute(), rp_rows(planted_rows(0), 0, 0), 4, 1,
                        &centres, &test_error));
    assert_int_equal(centres.rows, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(planted_groups_are_found),
                                       cmocka_unit_test(equal_rows_share_one_centre),
                                       cmocka_unit_test(no_rows_give_one_centre)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
