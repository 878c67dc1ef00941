#include "support/check.h"
#include "text/style.h"

static void a_reply_comes_back_as_written(void **state) {
    (void)state;
    const char *text = "We're sorry! DM us at https://t.co/AbC (24/7), or say \"AAdvantage\". "
                       "👍🏽\n谢谢你的帮助。";
    riposte_turn turn = {RIPOSTE_AGENT, text};
    riposte_dialog dialog = {&turn, 1};
    rp_section root;
    const rp_style *style;
    rp_spans tokens = {0};
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_style_learn(&dialog, 1, &root, &test_error));
    ASSERT_OK(rp_style_load(&root, &style, &test_error));
    ASSERT_OK(rp_style_split(style, test_pool(), text, &tokens, &test_error));
    const char **words = test_take(tokens.count, sizeof *words), *joined;
    for (size_t i = 0; i < tokens.count; i++)
        words[i] = rp_pool_copy(test_pool(), tokens.items[i].text, tokens.items[i].length);
    ASSERT_OK(rp_style_join(style, test_pool(), words, tokens.count, &joined, &test_error));
    assert_string_equal(joined, text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_reply_comes_back_as_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
