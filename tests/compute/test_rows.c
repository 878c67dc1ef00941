#include "compute/devices.h"

/* Large enough for threads, and no multiple of any vector. */
enum { ROWS = 331, COLUMNS = 101 };

#define EACH_ELEMENT(matrix)                                                                       \
    for (int i = 0; i < (matrix).rows; i++)                                                        \
        for (int j = 0; j < (matrix).columns; j++)

static rp_matrix any_matrix(device *on, float bound) {
    return random_matrix(on, ROWS, COLUMNS, bound);
}

DEVICE_TEST(rows_are_blended_and_summed) {
    rp_matrix x = any_matrix(on, 1), y = any_matrix(on, 1), before = copy_of(on, y);
    rp_blend(on->compute, 2, x, -3, y);
    EACH_ELEMENT (y) ASSERT_NEAR(AT(y, i, j), 2 * AT(x, i, j) - 3 * AT(before, i, j), 1e-6);
    AT(y, 4, 4) = NAN;
    rp_copy(on->compute, rp_rows(x, 2, 1), y);
    EACH_ELEMENT (y) ASSERT_NEAR(AT(y, i, j), AT(x, 2, j), 0);
    rp_sum_rows(on->compute, x, rp_rows(y, 0, 1));
    EACH_ELEMENT (x) AT(y, 1, j) += AT(x, i, j);
    assert_memory_equal(&AT(y, 0, 0), &AT(y, 1, 0), COLUMNS * sizeof(float));
}

DEVICE_TEST(bags_are_gathered_and_scattered) {
    int indices[3 * ROWS], starts[ROWS + 1] = {0};
    float weights[3 * ROWS];
    bool touched[ROWS] = {0}, picked[ROWS] = {0};
    rp_matrix table = any_matrix(on, 1), bags = any_matrix(on, 1), sums = any_matrix(on, 0);
    rp_matrix scattered = any_matrix(on, 0), expected = any_matrix(on, 0);
    for (int i = 0; i < ROWS; i++) {
        starts[i + 1] = starts[i] + i % 4;
        for (int pick = starts[i]; pick < starts[i + 1]; pick++) {
            int index = indices[pick] = (int)rp_random_below(&on->random, ROWS);
            weights[pick] = rp_random_uniform(&on->random);
            picked[index] = true;
            for (int j = 0; j < COLUMNS; j++) {
                AT(sums, i, j) += weights[pick] * AT(table, index, j);
                AT(expected, index, j) += weights[pick] * AT(table, i, j);
            }
        }
    }
    rp_gather(on->compute, table, (rp_picks){indices, starts, weights}, bags);
    rp_scatter(on->compute, table, (rp_picks){indices, starts, weights}, scattered, touched);
    EACH_ELEMENT (bags) ASSERT_NEAR(AT(bags, i, j), AT(sums, i, j), 1e-6);
    EACH_ELEMENT (bags) ASSERT_NEAR(AT(scattered, i, j), AT(expected, i, j), 1e-6);
    assert_memory_equal(touched, picked, sizeof picked);
}

DEVICE_TEST(dropout_drops_its_share_and_repeats_its_mask) {
    rp_matrix x = any_matrix(on, 1), before = copy_of(on, x), again = copy_of(on, x);
    rp_dropout(on->compute, x, 0.25F, 5, 0);
    rp_dropout(on->compute, rp_rows(again, 0, 2), 0.25F, 5, 0);
    rp_dropout(on->compute, rp_rows(again, 2, again.rows - 2), 0.25F, 5, 2);
    double dropped = 0, with_neighbour = 0;
    EACH_ELEMENT (x) {
        dropped += AT(x, i, j) == 0;
        with_neighbour += AT(x, i, j) == 0 && AT(x, i, j + 1) == 0;
        ASSERT_NEAR(AT(x, i, j), AT(again, i, j), 0);
        if (AT(x, i, j) != 0) ASSERT_NEAR(AT(x, i, j), AT(before, i, j) / 0.75, 1e-6);
    }
    ASSERT_NEAR(dropped / (ROWS * COLUMNS), 0.25, 0.01);
    ASSERT_NEAR(with_neighbour / dropped, 0.25, 0.02);
}

static double activation(rp_activation kind, double x) {
    if (kind == RP_RELU) return fmax(x, 0);
    if (kind == RP_TANH) return tanh(x);
    return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

DEVICE_TEST(activations_agree_with_their_formulas) {
    for (rp_activation kind = RP_RELU; kind <= RP_TANH; kind++) {
        rp_matrix x = any_matrix(on, 6), y = any_matrix(on, 1), dy = any_matrix(on, 1),
                  dx = copy_of(on, dy);
        x.data[0] = 200;
        x.data[1] = -200;
        rp_activate(on->compute, kind, x, y);
        rp_activate_backward(on->compute, kind, x, dx);
        EACH_ELEMENT (x) {
            double at = AT(x, i, j),
                   slope = (activation(kind, at + 1e-7) - activation(kind, at - 1e-7)) / 2e-7;
            ASSERT_NEAR(AT(y, i, j), activation(kind, at), 2e-6);
            ASSERT_NEAR(AT(dx, i, j), slope * AT(dy, i, j), 1e-5);
        }
    }
}

static double dot(rp_matrix a, int a_row, rp_matrix b, int b_row) {
    double sum = 0;
    for (int j = 0; j < a.columns; j++) sum += (double)AT(a, a_row, j) * AT(b, b_row, j);
    return sum;
}

DEVICE_TEST(rows_are_scaled_to_a_length) {
    rp_matrix x = any_matrix(on, 1), y = any_matrix(on, 1), dy = any_matrix(on, 1),
              dx = copy_of(on, dy);
    rp_normalise(on->compute, x, 3, y);
    rp_normalise_backward(on->compute, x, 3, dx);
    for (int i = 0; i < ROWS; i++) {
        double length = sqrt(dot(x, i, x, i)), along = dot(x, i, dy, i) / length / length;
        for (int j = 0; j < COLUMNS; j++) {
            ASSERT_NEAR(AT(y, i, j), 3 * AT(x, i, j) / length, 1e-6);
            ASSERT_NEAR(AT(dx, i, j), 3 * (AT(dy, i, j) - along * AT(x, i, j)) / length, 1e-6);
        }
    }
}

DEVICE_TEST(attention_agrees_with_plain_loops) {
    const int starts[] = {0, 1, 1, 20, ROWS};
    float weights[ROWS];
    rp_attention a = {{starts, 4},
                      random_matrix(on, 4, COLUMNS, 1),
                      any_matrix(on, 1),
                      any_matrix(on, 1),
                      {weights, ROWS, 1, 1}};
    rp_matrix y = copy_of(on, a.queries), dy = random_matrix(on, 4, COLUMNS, 1),
              dqueries = copy_of(on, y);
    rp_matrix dkeys = any_matrix(on, 1), dvalues = any_matrix(on, 1);
    rp_attend(on->compute, &a, y);
    rp_attend_backward(on->compute, &a, dy, dqueries, dkeys, dvalues);
    for (int g = 0; g < 4; g++) {
        double sum = 0, mixed[COLUMNS] = {0}, dquery[COLUMNS] = {0};
        for (int i = starts[g]; i < starts[g + 1]; i++) sum += exp(dot(a.queries, g, a.keys, i));
        for (int i = starts[g]; i < starts[g + 1]; i++) {
            double p = exp(dot(a.queries, g, a.keys, i)) / sum;
            double dscore = p * (dot(dy, g, a.values, i) - dot(dy, g, y, g));
            for (int j = 0; j < COLUMNS; j++) {
                mixed[j] += p * AT(a.values, i, j);
                dquery[j] += dscore * AT(a.keys, i, j);
                ASSERT_NEAR(AT(dvalues, i, j), p * AT(dy, g, j), 1e-5);
                ASSERT_NEAR(AT(dkeys, i, j), dscore * AT(a.queries, g, j), 1e-4);
            }
        }
        for (int j = 0; j < COLUMNS; j++) {
            ASSERT_NEAR(AT(y, g, j), mixed[j], 1e-5);
            ASSERT_NEAR(AT(dqueries, g, j), dquery[j], 1e-4);
        }
    }
}

DEVICE_TEST(small_losses_agree_with_their_formulas) {
    int classes[ROWS];
    float weights[ROWS], losses[ROWS], logistic_losses[ROWS];
    rp_matrix x = any_matrix(on, 9), softmax = copy_of(on, x), logistic = copy_of(on, x),
              wanted = any_matrix(on, 1);
    EACH_ELEMENT (x) {
        classes[i] = i % COLUMNS;
        weights[i] = (float)(i % 5 - 2);
        AT(wanted, i, j) = fabsf(AT(wanted, i, j));
    }
    rp_softmax_loss(on->compute, softmax, (rp_targets){classes, weights, losses});
    rp_logistic_loss(on->compute, logistic, wanted, logistic_losses);
    for (int i = 0; i < ROWS; i++) {
        double sum = 0, loss = 0;
        for (int j = 0; j < COLUMNS; j++) sum += exp((double)AT(x, i, j));
        ASSERT_NEAR(losses[i], log(sum) - AT(x, i, classes[i]), 1e-5);
        for (int j = 0; j < COLUMNS; j++) {
            double odds = exp((double)AT(x, i, j));
            loss += log1p(odds) - AT(wanted, i, j) * AT(x, i, j);
            ASSERT_NEAR(AT(softmax, i, j), weights[i] * (odds / sum - (j == classes[i])), 1e-6);
            ASSERT_NEAR(AT(logistic, i, j), odds / (1 + odds) - AT(wanted, i, j), 1e-6);
        }
        ASSERT_NEAR(logistic_losses[i], loss, 1e-3);
    }
}

static void check_adam(device *on, bool lazy) {
    bool touched[ROWS];
    rp_parameter p = {any_matrix(on, 1), any_matrix(on, 1), touched};
    rp_matrix mean = any_matrix(on, 1), square = any_matrix(on, 1);
    double square_sum = 0;
    EACH_ELEMENT (mean) {
        touched[i] = i % 3;
        AT(p.gradient, i, j) *= touched[i];
        AT(square, i, j) = fabsf(AT(square, i, j)) + 0.01F;
        square_sum += AT(p.gradient, i, j) * AT(p.gradient, i, j);
    }
    rp_matrix value = copy_of(on, p.value), g = copy_of(on, p.gradient), m = copy_of(on, mean),
              v = copy_of(on, square);
    ASSERT_NEAR(rp_gradient_square_sum(on->compute, &p), square_sum, 1e-2);
    rp_adam(on->compute, &p, mean, square, (rp_adam_step){0.5F, 0.1F, 2, lazy});
    EACH_ELEMENT (mean) {
        double scaled = 0.5 * AT(g, i, j), first = (0.9 * AT(m, i, j) + 0.1 * scaled) / (1 - 0.81);
        double second = (0.999 * AT(v, i, j) + 0.001 * scaled * scaled) / (1 - 0.999 * 0.999);
        double moved = AT(value, i, j) - 0.1 * first / (sqrt(second) + 1e-8);
        ASSERT_NEAR(AT(p.value, i, j), lazy && i % 3 == 0 ? AT(value, i, j) : moved, 1e-6);
        REQUIRE(AT(p.gradient, i, j) == 0 && !touched[i]);
    }
}

DEVICE_TEST(adam_agrees_with_its_formula) {
    check_adam(on, false);
    check_adam(on, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_blended_and_summed),
        cmocka_unit_test(bags_are_gathered_and_scattered),
        cmocka_unit_test(dropout_drops_its_share_and_repeats_its_mask),
        cmocka_unit_test(activations_agree_with_their_formulas),
        cmocka_unit_test(rows_are_scaled_to_a_length),
        cmocka_unit_test(attention_agrees_with_plain_loops),
        cmocka_unit_test(small_losses_agree_with_their_formulas),
        cmocka_unit_test(adam_agrees_with_its_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
