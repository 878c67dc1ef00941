#include "nn/slopes.h"
#include "retrieve/confidence.h"
#include "retrieve/contrast.h"
#include "retrieve/familiarity.h"

enum { FEATURES = 9, WIDTH = 16, PAIRS = 3 };

/* Features recur between texts and sides; the second context has none, and the last row no use. */
static const rp_picks picks = {(const int[]){0, 1, 2, 2, 3, 4, 0, 5, 6, 2, 7, 1, 4},
                               (const int[]){0, 3, 3, 6, 8, 10, 13},
                               (const float[]){1, 0.7F, 2, 1, 1, 0.5F, 1, 1, 0.7F, 1, 1, 2, 0.5F}};

typedef struct {
    rp_compute *compute;
    rp_network network;
    rp_parameter table;
    rp_matrix text_gradient;
} small_retriever;

static double loss_of(void *user) {
    small_retriever *self = user;
    float losses[PAIRS];
    rp_compute_reset(self->compute);
    ASSERT_OK(rp_contrast(self->compute, NULL, self->table.value, picks, PAIRS, losses,
                          &self->text_gradient, &test_error));
    ASSERT_OK(rp_compute_check(self->compute, &test_error));
    return (double)losses[0] + losses[1] + losses[2];
}

static void open_with_gradient(small_retriever *self) {
    *self = (small_retriever){exact_compute(), {test_pool(), .training = true}};
    ASSERT_OK(rp_network_declare(&self->network, &self->table,
                                 (rp_shape){RP_TABLE, FEATURES, WIDTH, 0.5F}, "table",
                                 &test_error));
    loss_of(self);
    rp_scatter(self->compute, self->text_gradient, picks, self->table.gradient,
               self->table.touched);
}

static void the_gradient_matches_finite_differences(void **state) {
    (void)state;
    small_retriever self;
    open_with_gradient(&self);
    check_gradients(&self.network, loss_of, &self, 1e-2);
}

static void the_fused_step_is_adagrad_by_row(void **state) {
    (void)state;
    small_retriever self;
    float before[FEATURES * WIDTH], squares[FEATURES];
    uint32_t marks[FEATURES] = {0};
    open_with_gradient(&self);
    memcpy(before, self.table.value.data, sizeof before);
    for (int row = 0; row < FEATURES; row++) squares[row] = 2;
    ASSERT_OK(rp_row_optimiser_step(&(rp_row_optimiser){self.table.value, squares, marks, 2}, picks,
                                    self.text_gradient, 0.1F, &test_error));
    for (int row = 0; row < FEATURES; row++) {
        const float *gradient = self.table.gradient.data + row * WIDTH;
        float square = 2 + rp_weigh(gradient, gradient, WIDTH) / WIDTH;
        ASSERT_NEAR(squares[row], square, 1e-5);
        assert_int_equal(marks[row], 0);
        for (int i = 0; i < WIDTH; i++)
            ASSERT_NEAR(self.table.value.data[row * WIDTH + i],
                        before[row * WIDTH + i] - 0.1 * gradient[i] / sqrtf(square), 1e-5);
    }
}

static void calibration_finds_the_true_chances_or_keeps_the_priors(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    const float truth[] = {-1, 2, -0.5F};
    const rp_prior priors[] = {{0, 2}, {1, 2}, {0.5F, 2}};
    rp_trial *trials = test_take(TRIALS, sizeof *trials);
    rp_random random = {3};
    float weights[3];
    for (int i = 0; i < TRIALS; i++) {
        float signal = rp_random_normal(&random);
        trials[i] = (rp_trial){{1, signal, signal + rp_random_normal(&random)}};
        trials[i].close = rp_random_uniform(&random) < rp_confidence(truth, trials[i].signals, 3);
    }
    rp_calibrate(trials, TRIALS, priors, 3, weights);
    for (int i = 0; i < 3; i++) ASSERT_NEAR(weights[i], truth[i], 0.2);
    rp_calibrate(trials, 0, priors, 3, weights);
    for (int i = 0; i < 3; i++) ASSERT_NEAR(weights[i], priors[i].mean, 0);
}

static void close_replies_share_half_their_tokens(void **state) {
    (void)state;
    const rp_style *style = rp_style_pretokenized();
    bool close;
    ASSERT_OK(rp_replies_are_close(style, "a b c d", "d a x y", &close, &test_error));
    assert_true(close);
    ASSERT_OK(rp_replies_are_close(style, "a a a a", "a x y z", &close, &test_error));
    assert_false(close);
}

static void an_eighth_of_real_turns_is_below_the_threshold(void **state) {
    (void)state;
    float held_out[799], least;
    for (size_t i = 0; i < RP_COUNT(held_out); i++) held_out[i] = (float)(799 - i) / 100 - 8;
    ASSERT_OK(rp_least_familiarity(held_out, 799, &least, &test_error));
    ASSERT_NEAR(least, -7, 1e-6);
    ASSERT_OK(rp_least_familiarity(held_out + 796, 3, &least, &test_error));
    assert_true(least > -1); /* three strange turns do not switch the hand-off off */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gradient_matches_finite_differences),
        cmocka_unit_test(the_fused_step_is_adagrad_by_row),
        cmocka_unit_test(calibration_finds_the_true_chances_or_keeps_the_priors),
        cmocka_unit_test(close_replies_share_half_their_tokens),
        cmocka_unit_test(an_eighth_of_real_turns_is_below_the_threshold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
