#include "base/random.h"
#include "retrieve/codes.h"
#include "retrieve/word2vec.h"
#include "support/check.h"

enum { TOPICS = 30, WORDS_IN_A_TOPIC = 40, TURNS = 1500, WORDS_IN_A_TURN = 10, WIDTH = 48 };

/* Each turn draws its words from one topic. */
static rp_dialogs topical_turns(void) {
    rp_random random = {1};
    riposte_turn *turns = test_take(TURNS, sizeof *turns);
    riposte_dialog *dialog = test_take(1, sizeof *dialog);
    for (int i = 0; i < TURNS; i++) {
        rp_buffer text = {0};
        for (int k = 0; k < WORDS_IN_A_TURN; k++)
            ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "%c%u ", 'A' + i % TOPICS,
                                       rp_random_below(&random, WORDS_IN_A_TOPIC)));
        turns[i].text = text.items;
    }
    *dialog = (riposte_dialog){turns, TURNS};
    return (rp_dialogs){dialog, 1};
}

static rp_word_vectors learn(rp_dialogs dialogs, int threads, uint64_t seed) {
    riposte_vector_options options = {20, 5, 12, 1, .threads = threads, .seed = seed};
    rp_word_vectors vectors;
    ASSERT_OK(rp_word2vec_learn(test_pool(), dialogs, rp_style_pretokenized(), &options, &vectors,
                                &test_error));
    return vectors;
}

static double share_nearest_to_own_topic(const rp_word_vectors *vectors) {
    rp_routines routines;
    size_t count = vectors->words.texts.count, right = 0, tried = 100;
    int width = (int)vectors->dimensions;
    float *rows = test_take(count * width, sizeof *rows);
    ASSERT_OK(rp_routines_choose(&routines, &test_error));
    memcpy(rows, vectors->values, count * width * sizeof *rows);
    for (size_t i = 0; i < count; i++) rp_make_unit(routines, rows + i * width, width);
    for (size_t i = 0; i < tried; i++) {
        rp_best best = {&(rp_scored){0}, .limit = 1};
        for (uint32_t k = 0; k < count; k++)
            if (k != i)
                rp_best_offer(&best, routines.dense->dot(rows + i * width, rows + k * width, width),
                              k);
        right += *vectors->words.texts.items[i] == *vectors->words.texts.items[best.items[0].index];
    }
    return (double)right / (double)tried;
}

static void words_lie_near_their_topic_with_any_threads(void **state) {
    (void)state;
    rp_dialogs dialogs = topical_turns();
    for (int threads = 1; threads <= 3; threads += 2) {
        rp_word_vectors first = learn(dialogs, threads, 1), again = learn(dialogs, threads, 1);
        size_t bytes = first.words.texts.count * first.dimensions * sizeof(float);
        assert_true(share_nearest_to_own_topic(&first) > 0.9);
        assert_memory_equal(first.values, again.values, bytes);
        if (threads == 1) assert_memory_not_equal(first.values, learn(dialogs, 1, 2).values, bytes);
    }
}

static void tiny_and_empty_logs_work(void **state) {
    (void)state;
    riposte_dialog dialog = {&(riposte_turn){.text = "yes yes yes"}, 1};
    rp_word_vectors one_word = learn((rp_dialogs){&dialog, 1}, 4, 1);
    assert_int_equal(one_word.words.texts.count, 1);
    assert_true(isfinite(one_word.values[0]));
    assert_int_equal(learn((rp_dialogs){0}, 1, 1).words.texts.count, 0);
}

static void a_step_follows_the_gradient_on_each_instruction_set(void **state) {
    (void)state;
    enum { INPUTS = 3, ROWS = INPUTS + RP_SKIP_GRAM_OUTPUTS };
    const float rate = 0.1F;
    rp_isa best;
    ASSERT_OK(rp_isa_choose(&best, &test_error));
    for (rp_isa isa = 0; isa <= best; isa++) {
        rp_random random = {isa};
        float rows[ROWS][WIDTH], before[ROWS][WIDTH], wanted[ROWS][WIDTH], *places[ROWS];
        for (int i = 0; i < ROWS; i++) {
            places[i] = rows[i];
            for (int k = 0; k < WIDTH; k++)
                rows[i][k] = before[i][k] = wanted[i][k] = rp_random_normal(&random) / 3;
        }
        for (int in = 0; in < INPUTS; in++) {
            for (int out = INPUTS; out < ROWS; out++) {
                float dot = 0;
                for (int k = 0; k < WIDTH; k++) dot += before[in][k] * before[out][k];
                float step = rate * ((float)(out == INPUTS) - 1 / (1 + expf(-dot)));
                for (int k = 0; k < WIDTH; k++) {
                    wanted[in][k] += step * before[out][k];
                    wanted[out][k] += step * before[in][k];
                }
            }
        }
        RP_ISA_COPY(rp_search_kernels, isa)
            ->skip_gram(places, INPUTS, places + INPUTS, WIDTH, rate);
        for (int i = 0; i < ROWS; i++)
            for (int k = 0; k < WIDTH; k++) ASSERT_NEAR(rows[i][k], wanted[i][k], 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_lie_near_their_topic_with_any_threads),
        cmocka_unit_test(tiny_and_empty_logs_work),
        cmocka_unit_test(a_step_follows_the_gradient_on_each_instruction_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
