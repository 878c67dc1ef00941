#include "compute/devices.h"

/* More than one chunk of rows and one tile of words for each thread. */
enum { ROWS = 541, WORDS = 613, WIDTH = 11, END = 1, FIRST_WORD = 4 };

typedef struct {
    rp_matrix x;
    rp_parameter weight, bias;
} layer;

static layer random_layer(device *on) {
    layer made = {random_matrix(on, ROWS, WIDTH, 1), random_parameter(on, WORDS, WIDTH, 1),
                  random_parameter(on, 1, WORDS, 3)};
    for (int word = 0; word < WORDS; word++)
        made.bias.value.data[word] += 100; /* must not overflow */
    return made;
}

/* `first` and on are allowed, and the end. */
static void plain_softmax(const layer *l, int row, double temperature, int first,
                          double *probabilities) {
    double sum = 0;
    for (int word = 0; word < WORDS; word++) {
        double logit = l->bias.value.data[word];
        for (int k = 0; k < WIDTH; k++)
            logit += (double)AT(l->x, row, k) * AT(l->weight.value, word, k);
        sum += probabilities[word] = word >= first || word == END ? exp(logit / temperature) : 0;
    }
    for (int word = 0; word < WORDS; word++) probabilities[word] /= sum;
}

DEVICE_TEST(the_word_loss_agrees_with_plain_loops) {
    layer l = random_layer(on);
    int classes[ROWS];
    float weights[ROWS], losses[ROWS], losses_alone[ROWS];
    for (int row = 0; row < ROWS; row++) {
        classes[row] = (int)rp_random_below(&on->random, WORDS);
        weights[row] = (float)(row % 4 - 1) / 2;
    }
    rp_matrix dx = random_matrix(on, ROWS, WIDTH, 1);
    rp_word_loss(on->compute, l.x, &l.weight, &l.bias, (rp_targets){classes, NULL, losses_alone},
                 (rp_matrix){0});
    rp_word_loss(on->compute, l.x, &l.weight, &l.bias, (rp_targets){classes, weights, losses}, dx);
    assert_memory_equal(losses, losses_alone, sizeof losses);

    double tolerance = 1e-4 + 8 * on->rounding, p[WORDS];
    for (int row = 0; row < ROWS; row++) {
        plain_softmax(&l, row, 1, 0, p);
        ASSERT_NEAR(losses[row], -log(p[classes[row]]), tolerance);
        for (int word = 0; word < WORDS; word++) {
            double dlogit = weights[row] * (p[word] - (word == classes[row]));
            l.bias.gradient.data[word] -= (float)dlogit;
            for (int k = 0; k < WIDTH; k++) {
                AT(dx, row, k) -= (float)(dlogit * AT(l.weight.value, word, k));
                AT(l.weight.gradient, word, k) -= (float)(dlogit * AT(l.x, row, k));
            }
        }
        for (int k = 0; k < WIDTH; k++) ASSERT_NEAR(AT(dx, row, k), 0, tolerance);
    }
    for (int word = 0; word < WORDS; word++) {
        ASSERT_NEAR(l.bias.gradient.data[word], 0, tolerance);
        for (int k = 0; k < WIDTH; k++) ASSERT_NEAR(AT(l.weight.gradient, word, k), 0, tolerance);
    }
}

DEVICE_TEST(the_top_words_are_the_likeliest_and_the_same_alone) {
    enum { COUNT = 7 };
    layer l = random_layer(on);
    ASSERT_OK(rp_freeze_words(on->pool, &l.weight, &test_error));
    double slack = l.weight.rounded ? 4 * on->rounding : 1e-4;
    rp_scored top[ROWS][COUNT];
    float ends[ROWS];
    rp_top_words(on->compute, l.x, &(rp_choice){&l.weight, &l.bias, FIRST_WORD, END}, COUNT, top[0],
                 ends);
    for (int row = 0; row < ROWS; row++) {
        double p[WORDS];
        plain_softmax(&l, row, 1, 0, p);
        ASSERT_NEAR(ends[row], log(p[END]), slack);
        rp_scored alone[COUNT];
        rp_top_words(on->compute, rp_rows(l.x, row, 1),
                     &(rp_choice){&l.weight, &l.bias, FIRST_WORD, END}, COUNT, alone, &(float){0});
        assert_memory_equal(alone, top[row], sizeof alone);
        for (int place = 0; place < COUNT; place++) {
            double most = 0;
            for (int word = FIRST_WORD; word < WORDS; word++) most = fmax(most, p[word]);
            REQUIRE(top[row][place].index >= FIRST_WORD);
            ASSERT_NEAR(top[row][place].score, log(most), slack);
            ASSERT_NEAR(log(p[top[row][place].index]), log(most), slack);
            p[top[row][place].index] = 0;
        }
    }
}

DEVICE_TEST(a_draw_picks_the_word_at_its_place_in_the_distribution) {
    layer l = random_layer(on);
    ASSERT_OK(rp_freeze_words(on->pool, &l.weight, &test_error));
    double slack = l.weight.rounded ? 4 * on->rounding : 1e-4;
    rp_scored drawn[ROWS];
    float draws[ROWS];
    for (int row = 0; row < ROWS; row++) draws[row] = (float)row / (ROWS - 1) * (1 - 0x1p-24F);
    rp_sample_words(on->compute, l.x, &(rp_choice){&l.weight, &l.bias, FIRST_WORD, END}, 0.7F, true,
                    draws, drawn);
    for (int row = 0; row < ROWS; row++) {
        double p[WORDS], below = 0;
        plain_softmax(&l, row, 0.7, FIRST_WORD, p);
        uint32_t word = drawn[row].index;
        for (uint32_t earlier = 0; earlier < word; earlier++) below += p[earlier];
        REQUIRE(below - slack <= draws[row] && draws[row] <= below + p[word] + slack);
        ASSERT_NEAR(drawn[row].score, log(p[word]), 2 * slack);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_word_loss_agrees_with_plain_loops),
        cmocka_unit_test(the_top_words_are_the_likeliest_and_the_same_alone),
        cmocka_unit_test(a_draw_picks_the_word_at_its_place_in_the_distribution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
