#include "generate/discriminator.h"
#include "generate/tiny.h"

static const float weights[TINY_PAIRS] = {1, -0.5F, 0.7F};

typedef struct {
    rp_seq2seq *model;
    rp_exercise exercise;
} problem;

static double weighted_loss(void *user) {
    const problem *p = user;
    const float *losses = reply_losses(p->model, &p->exercise, true, (rp_noise){0.2F, 3});
    double sum = 0;
    for (int i = 0; i < TINY_PAIRS; i++) sum += (double)weights[i] * losses[i];
    return sum;
}

static void check_generator(rp_seq2seq *model, const rp_phrase *contexts,
                            const rp_shortlist *shortlist) {
    problem p = {model, {contexts, TINY_PAIRS, tiny_replies, TINY_PAIRS, weights, shortlist}};
    weighted_loss(&p);
    check_gradients(&model->network, weighted_loss, &p, 4e-4);
}

static void every_parameter_of_every_generator_has_its_slope(void **state) {
    (void)state;
    const rp_phrase with_empty[TINY_PAIRS] = {
        tiny_contexts[0], {tiny_contexts[1].words, 0}, tiny_contexts[2]};
    for (riposte_system kind = RIPOSTE_SYSTEM_LSTM; kind <= RIPOSTE_SYSTEM_HRED; kind++) {
        check_generator(tiny_generator(kind, false, TINY_WORDS), with_empty, NULL);
        check_generator(tiny_generator(kind, true, TINY_WORDS), with_empty, NULL);
    }
    const rp_phrase single_exchanges[TINY_PAIRS] = {
        {tiny_contexts[0].words, 3}, tiny_contexts[1], {tiny_contexts[2].words, 1}};
    check_generator(tiny_generator(RIPOSTE_SYSTEM_BASELINE, false, TINY_WORDS), single_exchanges,
                    NULL);
}

static void the_baseline_carries_its_state_but_not_its_gradient(void **state) {
    (void)state;
    rp_seq2seq *model = tiny_generator(RIPOSTE_SYSTEM_BASELINE, false, TINY_WORDS);
    rp_phrase whole = tiny_contexts[0], last_exchange = {whole.words + 5, 3};
    float with_history =
        *reply_losses(model, &(rp_exercise){&whole, 1, tiny_replies, 1}, true, (rp_noise){0});
    float without = *reply_losses(model, &(rp_exercise){&last_exchange, 1, tiny_replies, 1}, false,
                                  (rp_noise){0});
    assert_true(with_history != without);
    assert_true(model->source->touched[7]);
    assert_false(model->source->touched[4]);
}

static void a_sampled_softmax_has_its_slope_and_on_average_the_whole_sum(void **state) {
    (void)state;
    enum { WORDS = 40, DRAWS = 400 };
    rp_seq2seq *model = tiny_generator(RIPOSTE_SYSTEM_LSTM, true, WORDS);
    rp_pairs pairs = {(rp_phrase *)tiny_contexts, (rp_phrase *)tiny_replies, TINY_PAIRS};
    rp_pass pass = {model, exact_compute(), test_pool()};
    rp_random random = {1};
    rp_shortlist shortlist;
    float *chances;
    double stood_for = 0;
    ASSERT_OK(rp_shortlist_chances(test_pool(), &(rp_stock){.own = pairs}, WORDS, 15, &chances,
                                   &test_error));
    for (int draw = 0; draw < DRAWS; draw++) {
        ASSERT_OK(rp_shortlist_sample(&pass, chances, pairs, &random, &shortlist, &test_error));
        for (size_t i = 0; i < shortlist.words.count; i++)
            stood_for += expf(shortlist.offsets.items[i]);
    }
    ASSERT_NEAR(stood_for / DRAWS, WORDS, 1.5);
    REQUIRE(shortlist.words.count < WORDS);
    check_generator(model, tiny_contexts, &shortlist);
}

static double discriminator_loss(void *user) {
    static const float labels[] = {0, 1, 1, 0};
    const rp_phrase replies[] = {
        tiny_replies[0], tiny_replies[1], tiny_replies[2], {tiny_replies[0].words, 0}};
    float p[4];
    ASSERT_OK(rp_discriminate(user, exact_compute(), tiny_contexts, 2, replies, 4, labels, p,
                              &test_error));
    return -log((1.0 - p[0]) * p[1] * p[2] * (1.0 - p[3]));
}

static void every_parameter_of_the_discriminator_has_its_slope(void **state) {
    (void)state;
    rp_discriminator discriminator = {{test_pool(), .training = true}};
    ASSERT_OK(rp_discriminator_declare(&discriminator, TINY_WORDS, 3, 2, &test_error));
    discriminator_loss(&discriminator);
    check_gradients(&discriminator.network, discriminator_loss, &discriminator, 5e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_of_every_generator_has_its_slope),
        cmocka_unit_test(the_baseline_carries_its_state_but_not_its_gradient),
        cmocka_unit_test(a_sampled_softmax_has_its_slope_and_on_average_the_whole_sum),
        cmocka_unit_test(every_parameter_of_the_discriminator_has_its_slope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
