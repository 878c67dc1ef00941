#include "nn/slopes.h"
#include "retrieve/skip_thought.h"
#include "retrieve/skip_thought_network.h"

enum { DIALOGS = 120, CELLS = 16 };

static double run(const rp_thought_network *model, bool learning) {
    static const int words[] = {2, 5, 3, 0, 4, 6, 2};
    const rp_thought_example examples[] = {{{words, 3}, {{0}, {words + 3, 3}}},
                                           {{words + 3, 4}, {{words, 2}, {words + 6, 1}}},
                                           {{words + 5, 1}, {{words + 1, 3}, {0}}}};
    double loss = 0, count = 0;
    ASSERT_OK(rp_thought_loss(model, exact_compute(), examples, RP_COUNT(examples), learning, &loss,
                              &count, &test_error));
    ASSERT_NEAR(count, 13, 0);
    return loss;
}

static double loss(void *model) {
    return run(model, false);
}

static void every_parameter_has_the_right_gradient(void **state) {
    (void)state;
    rp_thought_network model = {{test_pool(), .training = true}};
    ASSERT_OK(rp_thought_encoder_declare(&model, 7, 2, 3, &test_error));
    ASSERT_OK(rp_thought_decoders_declare(&model, 5, &test_error));
    run(&model, true);
    check_gradients(&model.network, loss, &model, 1e-3);
}

static riposte_status train(rp_dialogs dialogs, rp_section *root) {
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    options.threads = 1;
    options.embedding = 8;
    options.cells = CELLS;
    ASSERT_OK(rp_store_create(test_pool(), root, &test_error));
    return rp_skip_thought_train(
        &(rp_training){&options, dialogs, .style = rp_style_pretokenized()}, root, &test_error);
}

static float cosine(const float *a, const float *b) {
    float sum = 0;
    for (int i = 0; i < CELLS; i++) sum += a[i] * b[i];
    return sum;
}

/* Texts 0 and 1 get one reply and share no word; 0 and 2 share a word but not the reply. */
static void turns_with_the_same_neighbours_are_near(void **state) {
    (void)state;
    const char *const texts[] = {"my parcel", "the box", "my password", "the login", "", "zzz"};
    riposte_turn turns[DIALOGS][2];
    riposte_dialog dialogs[DIALOGS];
    for (int i = 0; i < DIALOGS; i++) {
        turns[i][0] = (riposte_turn){RIPOSTE_USER, texts[i % 4]};
        turns[i][1] =
            (riposte_turn){RIPOSTE_AGENT, i % 4 < 2 ? "it ships soon" : "reset link sent"};
        dialogs[i] = (riposte_dialog){turns[i], 2};
    }
    rp_section root;
    const rp_skip_thought *encoder;
    float vectors[RP_COUNT(texts)][CELLS], alone[CELLS];
    ASSERT_OK(train((rp_dialogs){dialogs, DIALOGS}, &root));
    ASSERT_OK(rp_skip_thought_load(&root, rp_style_pretokenized(), &encoder, &test_error));
    assert_int_equal(rp_skip_thought_width(encoder), CELLS);
    ASSERT_OK(rp_skip_thought_encode(encoder, texts, RP_COUNT(texts), &vectors[0][0], &test_error));
    assert_true(cosine(vectors[0], vectors[1]) > cosine(vectors[0], vectors[2]) + 0.1F);
    assert_true(cosine(vectors[2], vectors[3]) > cosine(vectors[1], vectors[3]) + 0.1F);
    ASSERT_NEAR(cosine(vectors[4], vectors[4]), 0, 0);
    ASSERT_NEAR(cosine(vectors[5], vectors[5]), 1, 1e-5);
    for (size_t i = 0; i < RP_COUNT(texts); i++) {
        ASSERT_OK(rp_skip_thought_encode(encoder, texts + i, 1, alone, &test_error));
        assert_memory_equal(alone, vectors[i], sizeof alone);
    }
    ASSERT_OK(rp_section_put(&root, "sizes", (rp_stored){RP_I32, 2, 0, (const int[]){8, -1}},
                             &test_error));
    ASSERT_FAILS(rp_skip_thought_load(&root, rp_style_pretokenized(), &encoder, &test_error),
                 "sizes");
}

static void logs_of_lone_turns_are_refused(void **state) {
    (void)state;
    rp_section root;
    riposte_dialog dialog = {&(riposte_turn){RIPOSTE_AGENT, "hello there"}, 1};
    ASSERT_FAILS(train((rp_dialogs){&dialog, 1}, &root), "two turns");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_parameter_has_the_right_gradient),
                                       cmocka_unit_test(turns_with_the_same_neighbours_are_near),
                                       cmocka_unit_test(logs_of_lone_turns_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
