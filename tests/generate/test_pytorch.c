/* Against the figures that make_fixture.py took from PyTorch. */
#include "generate/recipe.h"
#include "generate/tiny.h"

static json_t *values_for(const json_t *all, const rp_named_parameter *named) {
    json_t *values = json_object_get(all, named->name);
    rp_matrix value = named->parameter->value;
    assert_int_equal(json_array_size(values), value.rows * value.columns);
    return values;
}

static void assert_same(const float *actual, const json_t *expected, double tolerance,
                        const char *what) {
    REQUIRE(json_array_size(expected));
    for (size_t i = 0; i < json_array_size(expected); i++)
        check_near(actual[i], json_number_value(json_array_get(expected, i)), tolerance, what,
                   __FILE__, __LINE__);
}

static void check_against_pytorch(riposte_system kind) {
    json_t *fixture =
        rp_json_keep(test_pool(), json_load_file("tests/generate/pytorch.json", 0, NULL));
    json_t *expected = json_object_get(fixture, rp_generator_name(kind));
    rp_seq2seq *model = tiny_generator(kind, false, TINY_WORDS);
    const rp_named_parameter *named = model->network.parameters.items;
    size_t count = model->network.parameters.count;
    assert_int_equal(json_object_size(json_object_get(expected, "before")), count);
    for (size_t p = 0; p < count; p++) {
        json_t *values = values_for(json_object_get(expected, "before"), &named[p]);
        for (size_t i = 0; i < json_array_size(values); i++)
            named[p].parameter->value.data[i] = (float)json_number_value(json_array_get(values, i));
    }

    rp_optimiser optimiser;
    ASSERT_OK(rp_optimiser_open(test_pool(), &model->network, (rp_optimiser_settings){0.01F, 0.3F},
                                &optimiser, &test_error));
    rp_exercise exercise = {tiny_contexts, TINY_PAIRS, tiny_replies, TINY_PAIRS};
    for (int step = 0; step < 10; step++) {
        const float *losses = reply_losses(model, &exercise, true, (rp_noise){0});
        if (step == 0) assert_same(losses, json_object_get(expected, "losses"), 5e-6, "loss");
        for (size_t p = 0; step == 0 && p < count; p++)
            assert_same(named[p].parameter->gradient.data,
                        values_for(json_object_get(expected, "gradients"), &named[p]), 2e-6,
                        named[p].name);
        ASSERT_OK(rp_optimiser_update(&optimiser, exact_compute(), 12, &test_error));
    }
    for (size_t p = 0; p < count; p++)
        assert_same(named[p].parameter->value.data,
                    values_for(json_object_get(expected, "after"), &named[p]), 2e-5, named[p].name);
}

static void losses_gradients_and_ten_adam_steps_agree(void **state) {
    (void)state;
    for (riposte_system kind = RIPOSTE_SYSTEM_LSTM; kind <= RIPOSTE_SYSTEM_HRED; kind++)
        check_against_pytorch(kind);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(losses_gradients_and_ten_adam_steps_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
