/* Search, sampling and REINFORCE, against every reply that a tiny vocabulary allows. */
#include "generate/reinforce.h"
#include "generate/search.h"
#include "generate/tiny.h"

enum { CHOICES = 2, WORDS = RP_FIRST_WORD + CHOICES, LONGEST = 5, REPLIES = (2 << LONGEST) - 1 };

/* Shortest first, starting with the empty one. */
static const rp_phrase *every_reply(void) {
    static rp_phrase replies[REPLIES];
    static int words[REPLIES][LONGEST];
    for (int i = 0; i < REPLIES; i++) {
        replies[i] = (rp_phrase){words[i]};
        for (int bits = i + 1; bits > 1; bits /= 2)
            words[i][replies[i].count++] = RP_FIRST_WORD + bits % 2;
    }
    return replies;
}

static rp_found *find(rp_seq2seq *model, rp_search search, const rp_phrase *contexts,
                      size_t count) {
    rp_found *found;
    ASSERT_OK(rp_seq2seq_freeze(model, test_pool(), &test_error));
    ASSERT_OK(rp_search_replies(test_pool(), model, exact_compute(), &search, contexts, count,
                                &found, &test_error));
    rp_seq2seq_thaw(model);
    return found;
}

static bool same_words(rp_phrase a, rp_phrase b) {
    return a.count == b.count && memcmp(a.words, b.words, (size_t)a.count * sizeof(int)) == 0;
}

static void check_beam(riposte_system kind, float bonus) {
    enum { BEST = 6 };
    rp_seq2seq *model = tiny_generator(kind, false, WORDS);
    const rp_phrase *replies = every_reply() + 1, context = {tiny_contexts[0].words, 4};
    const float *losses = reply_losses(model, &(rp_exercise){&context, 1, replies, REPLIES - 1},
                                       false, (rp_noise){0});
    rp_scored all[REPLIES - 1];
    for (uint32_t i = 0; i < REPLIES - 1; i++)
        all[i] = (rp_scored){bonus * (float)(replies[i].count + 1) - losses[i], i};
    rp_sort_scored(all, REPLIES - 1);
    const rp_found *found =
        find(model, (rp_search){BEST, LONGEST, bonus, 1 << LONGEST}, &context, 1);
    for (int i = 0; i < BEST; i++) {
        ASSERT_NEAR(found[i].score, all[i].score, 1e-5);
        assert_true(same_words(found[i].reply, replies[all[i].index]));
    }
}

static void a_wide_beam_equals_enumeration(void **state) {
    (void)state;
    for (riposte_system kind = RIPOSTE_SYSTEM_LSTM; kind <= RIPOSTE_SYSTEM_BASELINE; kind++)
        for (int bonus = -1; bonus <= 3; bonus++) check_beam(kind, (float)bonus);
}

static void a_reply_is_the_same_alone_and_in_a_batch(void **state) {
    (void)state;
    const rp_search searches[] = {{3, 9, 2, 4}, {3, 9, .temperature = 1, .seed = 5}};
    for (riposte_system kind = RIPOSTE_SYSTEM_LSTM; kind <= RIPOSTE_SYSTEM_BASELINE; kind++) {
        rp_seq2seq *model = tiny_generator(kind, false, 50);
        for (size_t s = 0; s < RP_COUNT(searches); s++) {
            const rp_found *together = find(model, searches[s], tiny_contexts, TINY_PAIRS);
            for (int c = 0; c < TINY_PAIRS; c++) {
                const rp_found *alone = find(model, searches[s], &tiny_contexts[c], 1);
                for (int i = 0; i < 3; i++, together++)
                    assert_true(alone[i].score == together->score &&
                                same_words(alone[i].reply, together->reply));
            }
        }
    }
}

static void a_large_bonus_makes_no_loop(void **state) {
    (void)state;
    rp_seq2seq *model = tiny_generator(RIPOSTE_SYSTEM_LSTM, false, TINY_WORDS);
    rp_phrase reply =
        find(model, (rp_search){1, 100, 10, 5, .no_repeats = true}, tiny_contexts, 1)->reply;
    assert_in_range(reply.count, 10, 4 * 4 * 4 + 2);
    for (int i = 0; i + 3 <= reply.count; i++)
        for (int j = 0; j < i; j++)
            assert_false(
                same_words((rp_phrase){reply.words + i, 3}, (rp_phrase){reply.words + j, 3}));
}

static const float temperature = 0.7F;
static const rp_phrase asked = {(const int[]){2, 4, 5}, 3};

/* Long replies earn nothing, so that the replies enumerated hold the whole expectation. */
static float reward(rp_phrase reply) {
    if (reply.count > LONGEST) return 0;
    return reply.count && reply.words[0] == RP_FIRST_WORD ? 1 : 0.1F * (float)reply.count;
}

static double minus_expected_reward(void *user) {
    RP_SCOPED_POOL(pool);
    const rp_phrase *replies = every_reply();
    rp_shortlist policy;
    ASSERT_OK(rp_shortlist_of_replies(&(rp_pass){user, .pool = &pool}, temperature, &policy,
                                      &test_error));
    const float *losses =
        reply_losses(user, &(rp_exercise){&asked, 1, replies, REPLIES, .shortlist = &policy}, true,
                     (rp_noise){0});
    double expected = 0;
    for (int i = 0; i < REPLIES; i++) expected += exp(-(double)losses[i]) * reward(replies[i]);
    return -expected;
}

static void reinforce_agrees_with_the_exact_expectation(void **state) {
    (void)state;
    enum {
        GROUPS = 20000,
        EACH = 4,
        SAMPLES = GROUPS * EACH,
        GROUPS_AT_ONCE = 500,
        AT_ONCE = GROUPS_AT_ONCE * EACH
    };
    rp_seq2seq *model = tiny_generator(RIPOSTE_SYSTEM_LSTM, false, WORDS);
    rp_phrase contexts[GROUPS_AT_ONCE], samples[AT_ONCE];
    float rewards[AT_ONCE];
    for (int i = 0; i < GROUPS_AT_ONCE; i++) contexts[i] = asked;
    for (uint64_t seed = 0; seed < SAMPLES / AT_ONCE; seed++) {
        const rp_found *found = find(model,
                                     (rp_search){AT_ONCE, 100, .temperature = temperature,
                                                 .seed = seed, .may_be_empty = true},
                                     &asked, 1);
        rp_random random = {seed};
        uint32_t order[AT_ONCE]; /* the samples of a group must be independent */
        rp_random_permutation(&random, order, AT_ONCE);
        for (int i = 0; i < AT_ONCE; i++) rewards[i] = reward(samples[i] = found[order[i]].reply);
        rp_trials trials = {contexts, GROUPS_AT_ONCE, samples, rewards, EACH, temperature};
        ASSERT_OK(rp_reinforce(model, exact_compute(), &trials, 1.0F / GROUPS, &test_error));
    }
    assert_true(fabsf(model->output_bias.gradient.data[RP_FIRST_WORD]) > 0.1F);
    check_gradients(&model->network, minus_expected_reward, model, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_beam_equals_enumeration),
        cmocka_unit_test(a_reply_is_the_same_alone_and_in_a_batch),
        cmocka_unit_test(a_large_bonus_makes_no_loop),
        cmocka_unit_test(reinforce_agrees_with_the_exact_expectation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
