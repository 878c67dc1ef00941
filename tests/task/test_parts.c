/* The learners of the task engine, and its loader. */
#include "base/random.h"
#include "support/check.h"
#include "task/model.h"
#include "task/qdlm.h"

static rp_section new_section(rp_pool *pool) {
    rp_section section;
    ASSERT_OK(rp_store_create(pool, &section, &test_error));
    return section;
}

/* What follows is the cluster five back, which a shorter history cannot tell. */
static void ngrams_use_their_history_and_sum_to_one(void **state) {
    (void)state;
    for (uint32_t history = 3; history <= 7; history += 4) {
        rp_ngram_counts counts = {history, 3};
        for (uint32_t i = 0; i < 40; i++)
            ASSERT_OK(rp_ngrams_count(test_pool(), &counts, (uint32_t[]){i % 2, 9, 9, 9, 9}, 5,
                                      i % 2, &test_error));
        rp_section section = new_section(test_pool());
        rp_ngrams model;
        ASSERT_OK(rp_ngrams_save(&counts, &section, &test_error));
        ASSERT_OK(rp_ngrams_load(&section, &model, &test_error));
        float chances[3];
        assert_int_equal(rp_ngrams_predict(&model, (uint32_t[]){1, 9, 9, 9, 9}, 5, chances),
                         RP_MIN(history, 5U));
        ASSERT_NEAR(chances[1], history == 7 ? 1 : 0.5, 0.01);
        assert_int_equal(rp_ngrams_predict(&model, (uint32_t[]){4}, 1, chances), 0);
        ASSERT_NEAR(chances[2], 2.0 / 3 / 42, 1e-6);
        ASSERT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-6);
    }
}

/* Two options are marked right each time, and only the one with feature 7 always is. */
static void a_chooser_finds_what_the_right_options_share(void **state) {
    (void)state;
    rp_decision *choice = test_take(1, sizeof *choice);
    rp_decision_lessons lessons = {test_pool()};
    rp_chooser chooser;
    for (uint32_t i = 0; i < 4; i++) {
        rp_decision_start(choice);
        for (uint32_t option = 0; option < 5; option++) {
            rp_decision_open(choice, 0);
            rp_decision_add(choice, 3 + option);
            choice->right[option] = option == 4 || option == i;
        }
        ASSERT_OK(rp_chooser_teach(&lessons, choice, &test_error));
    }
    ASSERT_OK(rp_chooser_fit(&lessons, ~0U, 1, &chooser, &test_error));
    assert_int_equal(rp_choose(&chooser, choice), 4);
    REQUIRE(choice->chances[4] > 0.8F);
}

static void a_classifier_learns_what_features_mean_together(void **state) {
    (void)state;
    rp_classifier_lessons lessons = {test_pool()};
    rp_classifier classifier = {2, 32};
    for (uint32_t i = 0; i < 200; i++) {
        rp_target targets[RP_MOST_TARGETS] = {{(i ^ i >> 1) & 1, 0, 2}};
        ASSERT_OK(rp_classifier_teach(&lessons, (uint64_t[]){i & 1, 2 + (i & 2)}, 2, targets,
                                      &test_error));
    }
    ASSERT_OK(rp_classifier_fit(&lessons, 1, &classifier, &test_error));
    for (uint32_t i = 0; i < 4; i++) {
        float scores[2];
        rp_classifier_score(&classifier, (uint64_t[]){i & 1, 2 + (i & 2)}, 2, scores);
        assert_int_equal(rp_softmax(scores, 2), (i ^ i >> 1) & 1);
    }
}

static void a_new_bag_goes_to_the_nearest_cluster(void **state) {
    (void)state;
    const uint64_t words[] = {1, 2, 3, 7, 8, 9};
    const rp_bag bags[] = {{words, 3},     {words, 2}, {words + 3, 3},
                           {words + 4, 2}, {words, 3}, {words + 3, 3}};
    uint32_t clusters[RP_COUNT(bags)];
    rp_quantizer quantizer;
    ASSERT_OK(rp_cluster_bags(bags, RP_COUNT(bags), 2, 1, clusters, &test_error));
    REQUIRE(clusters[0] == clusters[1] && clusters[2] == clusters[3] && clusters[0] != clusters[2]);
    ASSERT_OK(rp_quantizer_learn(test_pool(), bags, clusters, RP_COUNT(bags), 2, &quantizer,
                                 &test_error));
    REQUIRE(rp_quantizer_knows(&quantizer, (rp_bag){(uint64_t[]){3, 1, 2}, 3}));
    assert_int_equal(rp_quantize(&quantizer, (rp_bag){(uint64_t[]){9, 50}, 2}), clusters[2]);
    assert_int_equal(rp_quantize(&quantizer, (rp_bag){(uint64_t[]){50}, 1}), RP_ABSENT);
}

static rp_dialogs make_dialogs(void) {
    static const char *const colours[] = {"red", "teal", "grey"};
    enum { COUNT = 12, TURNS = 6 };
    riposte_dialog *dialogs = test_take(COUNT, sizeof *dialogs);
    for (size_t i = 0; i < COUNT; i++) {
        riposte_turn *turns = test_take(TURNS, sizeof *turns);
        turns[0] = (riposte_turn){RIPOSTE_USER, "paint please"};
        turns[1] = (riposte_turn){RIPOSTE_AGENT, "which colour"};
        turns[2] = (riposte_turn){RIPOSTE_USER, colours[i % 3]};
        turns[3] = (riposte_turn){RIPOSTE_AGENT,
                                  rp_pool_format(test_pool(), "api_call %s", colours[i % 3])};
        turns[4] = (riposte_turn){
            RIPOSTE_TOOL, rp_pool_format(test_pool(), "tin%zu colour %s", i, colours[i % 3])};
        turns[5] = (riposte_turn){RIPOSTE_AGENT, rp_pool_format(test_pool(), "try tin%zu", i)};
        dialogs[i] = (riposte_dialog){turns, TURNS};
    }
    return (rp_dialogs){dialogs, COUNT};
}

/* Gives the first reply after the result, or NULL if the model is refused. */
static const char *load_and_answer(rp_pool *pool, const rp_section *section, rp_dialogs dialogs) {
    const void *model;
    void *scratch;
    if (rp_qdlm_system.load(section, NULL, &model, &test_error)) return NULL;
    riposte_reply_options options = {.count = 5, .explain = true};
    riposte_dialog contexts[] = {{dialogs.items->turns, 5}, {dialogs.items->turns, 3}, {0}};
    rp_request request = {{contexts, RP_COUNT(contexts)}, &options, pool};
    riposte_answer answers[RP_COUNT(contexts)] = {0};
    ASSERT_OK(rp_qdlm_system.open_scratch(model, pool, &scratch, &test_error));
    if (rp_qdlm_system.propose(model, scratch, &request, answers, &test_error)) return NULL;
    return answers->reply_count ? answers->replies->text : "";
}

static void a_damaged_model_is_refused_or_harmless(void **state) {
    (void)state;
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    rp_training training = {&options, make_dialogs()};
    rp_section whole = new_section(test_pool());
    ASSERT_OK(rp_qdlm_system.train(&training, &whole, &test_error));
    assert_string_equal(load_and_answer(test_pool(), &whole, training.train), "try tin0");
    rp_random random = rp_random_seeded(1, 0);
    size_t refused = 0;
    for (size_t trial = 0; trial < 600; trial++) {
        RP_SCOPED_POOL(pool);
        rp_section copy = new_section(&pool);
        ASSERT_OK(rp_section_copy(&whole, &copy, &test_error));
        rp_stored *tensor = &copy.store->tensors.items[trial % copy.store->tensors.count];
        uint32_t size = (uint32_t)rp_stored_bytes(tensor);
        if (!size) continue;
        char *byte = (char *)tensor->data + rp_random_below(&random, size);
        *byte = (char)(tensor->element == RP_U8 ? '0' + rp_random_below(&random, 10)
                                                : rp_random_next(&random));
        refused += !load_and_answer(&pool, &copy, training.train);
    }
    REQUIRE(refused > 50);
}

static void only_logs_with_calls_are_a_task(void **state) {
    (void)state;
    rp_dialogs dialogs = make_dialogs();
    for (size_t turns = 2; turns <= 4; turns += 2) {
        bool task;
        for (size_t i = 0; i < dialogs.count; i++)
            ((riposte_dialog *)dialogs.items)[i].turn_count = turns;
        ASSERT_OK(rp_is_task(dialogs, &task, &test_error));
        assert_int_equal(task, turns == 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ngrams_use_their_history_and_sum_to_one),
        cmocka_unit_test(a_chooser_finds_what_the_right_options_share),
        cmocka_unit_test(a_classifier_learns_what_features_mean_together),
        cmocka_unit_test(a_new_bag_goes_to_the_nearest_cluster),
        cmocka_unit_test(a_damaged_model_is_refused_or_harmless),
        cmocka_unit_test(only_logs_with_calls_are_a_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
