#include "nn/slopes.h"
#include "task/neural/scorer.h"

#define BAG(...)                                                                                   \
    { (const int[]){__VA_ARGS__}, RP_COUNT(((const int[]){__VA_ARGS__})) }

enum { FEATURES = 6, QUESTIONS = 3, OPTIONS = 6 };

static const rp_phrase turns[] = {BAG(1, 2), BAG(3), {0}, BAG(4, 4, 0), BAG(5, 1), BAG(2)};
static const rp_option options[OPTIONS] = {{BAG(1, 5), BAG(2)}, {BAG(3), {0}},    {BAG(0), BAG(4)},
                                           {BAG(2, 2), BAG(5)}, {BAG(4), BAG(1)}, {BAG(5), BAG(3)}};
static const rp_question questions[QUESTIONS] = {{turns, 6, BAG(3, 5), options, 3},
                                                 {NULL, 0, BAG(1), options + 3, 2},
                                                 {turns, 2, {0}, options + 5, 1}};

static rp_scorer *tiny_scorer(bool memory, int layers) {
    rp_scorer *scorer = test_take(1, sizeof *scorer);
    *scorer = (rp_scorer){{memory, FEATURES, 3, layers, 4}, {test_pool(), .training = true}};
    ASSERT_OK(rp_scorer_declare(scorer, &test_error));
    rp_blend(exact_compute(), 0, scorer->table.value, 4, scorer->table.value);
    if (memory)
        rp_blend(exact_compute(), 0, scorer->option_table.value, 4, scorer->option_table.value);
    /* Half the units are on and half off, all far from the rectifier's corner. */
    for (int layer = 0; !memory && layer < layers; layer++) {
        rp_dense *dense = layer ? &scorer->above[layer - 1] : &scorer->of_option;
        rp_upload(exact_compute(), (const float[]){2, -4, 3, -4}, dense->bias.value);
        if (layer) rp_blend(exact_compute(), 0, dense->weight.value, 0.4F, dense->weight.value);
    }
    return scorer;
}

static double run(const rp_scorer *scorer, bool learning) {
    rp_quiz quiz = {questions, QUESTIONS, learning, {0.2F, 7}};
    ASSERT_OK(rp_scorer_run(scorer, exact_compute(), &quiz, &test_error));
    return quiz.loss;
}

static double loss(void *scorer) {
    return run(scorer, false);
}

static void every_parameter_has_the_right_gradient(void **state) {
    (void)state;
    for (int memory = 0; memory < 2; memory++)
        for (int layers = 1; layers <= 3; layers += 2) {
            rp_scorer *scorer = tiny_scorer(memory, layers);
            run(scorer, true);
            for (size_t i = 0; i < scorer->network.parameters.count; i++)
                assert_true(rp_gradient_square_sum(exact_compute(),
                                                   scorer->network.parameters.items[i].parameter) >
                            1e-6);
            check_gradients(&scorer->network, loss, scorer, 3e-3);
        }
}

static void a_question_scores_the_same_alone_and_in_a_batch(void **state) {
    (void)state;
    for (int memory = 0; memory < 2; memory++) {
        const rp_scorer *scorer = tiny_scorer(memory, 2);
        float together[OPTIONS], alone[OPTIONS];
        ASSERT_OK(rp_scorer_run(scorer, exact_compute(),
                                &(rp_quiz){questions, QUESTIONS, .scores = together}, &test_error));
        for (const rp_question *question = questions; question < questions + QUESTIONS; question++)
            ASSERT_OK(rp_scorer_run(
                scorer, exact_compute(),
                &(rp_quiz){question, 1, .scores = alone + (question->options - options)},
                &test_error));
        for (int i = 0; i < OPTIONS; i++) ASSERT_NEAR(alone[i], together[i], 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_has_the_right_gradient),
        cmocka_unit_test(a_question_scores_the_same_alone_and_in_a_batch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
