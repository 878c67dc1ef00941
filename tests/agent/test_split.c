#include "agent/split.h"
#include "base/random.h"
#include "support/check.h"

/* Dialog i says `sayings[i]` and belongs to `threads[i]`; either list may be NULL. */
static rp_dialogs make_dialogs(size_t count, const uint32_t *sayings, const uint32_t *threads) {
    riposte_dialog *dialogs = test_take(count, sizeof *dialogs);
    for (uint32_t i = 0; i < count; i++) {
        riposte_turn *turns = test_take(2, sizeof *turns);
        turns[0].text = rp_pool_format(test_pool(), "%u", sayings ? sayings[i] : i);
        turns[1] = (riposte_turn){RIPOSTE_AGENT, "yes"};
        dialogs[i] = (riposte_dialog){turns, 2};
        if (threads) dialogs[i].thread = rp_pool_format(test_pool(), "%u", threads[i]);
    }
    return (rp_dialogs){dialogs, count};
}

static size_t dev_size(rp_dialogs all) {
    rp_dialogs train, dev;
    ASSERT_OK(rp_set_aside(test_pool(), all, &train, &dev, &test_error));
    assert_int_equal(train.count + dev.count, all.count);
    return dev.count;
}

static void sizes_the_dev_part_by_the_logs(void **state) {
    (void)state;
    const size_t sizes[][2] = {{1, 0}, {9, 0}, {30, 3}, {3000, 200}, {10000, 500}, {50000, 2000}};
    for (size_t i = 0; i < RP_COUNT(sizes); i++)
        assert_int_equal(dev_size(make_dialogs(sizes[i][0], NULL, NULL)), sizes[i][1]);
}

static void never_parts_a_thread_or_equal_dialogs(void **state) {
    (void)state;
    enum { COUNT = 400 };
    for (uint64_t seed = 0; seed < 10; seed++) {
        rp_random random = rp_random_seeded(seed, 0);
        uint32_t sayings[COUNT], threads[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            sayings[i] = rp_random_below(&random, 4 * COUNT);
            threads[i] = rp_random_below(&random, COUNT / 2);
        }
        rp_dialogs train, dev;
        ASSERT_OK(rp_set_aside(test_pool(), make_dialogs(COUNT, sayings, threads), &train, &dev,
                               &test_error));
        assert_in_range(dev.count, COUNT / 20, COUNT / 10);
        for (const riposte_dialog *aside = dev.items; aside < dev.items + dev.count; aside++)
            for (size_t i = 0; i < train.count; i++) {
                assert_string_not_equal(aside->thread, train.items[i].thread);
                assert_string_not_equal(aside->turns[0].text, train.items[i].turns[0].text);
            }
    }
}

static void leaves_something_to_learn_from(void **state) {
    (void)state;
    uint32_t one_thread[50] = {0};
    assert_int_equal(dev_size(make_dialogs(50, NULL, one_thread)), 0);
    rp_dialogs unanswered = make_dialogs(50, NULL, NULL);
    for (size_t i = 1; i < 50; i++) ((riposte_dialog *)unanswered.items)[i].turn_count = 1;
    assert_int_equal(dev_size(unanswered), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_the_dev_part_by_the_logs),
        cmocka_unit_test(never_parts_a_thread_or_equal_dialogs),
        cmocka_unit_test(leaves_something_to_learn_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
