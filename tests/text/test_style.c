#include "base/random.h"
#include "text/loops.h"
#include "text/sample_logs.h"
#include "text/style.h"

static const rp_style *style_from(const sample_logs *logs) {
    rp_section root;
    const rp_style *style;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_style_learn(logs->items, logs->count, &root, &test_error));
    ASSERT_OK(rp_style_load(&root, &style, &test_error));
    return style;
}

/* Splits in one style and joins in another. */
static const char *rewritten(const rp_style *splitter, const char *text, const rp_style *joiner) {
    rp_spans tokens = {0};
    ASSERT_OK(rp_style_split(splitter, test_pool(), text, &tokens, &test_error));
    const char **words = test_take(tokens.count, sizeof *words), *joined;
    for (size_t i = 0; i < tokens.count; i++)
        words[i] = rp_pool_copy(test_pool(), tokens.items[i].text, tokens.items[i].length);
    ASSERT_OK(rp_style_join(joiner, test_pool(), words, tokens.count, &joined, &test_error));
    return joined;
}

static void text_is_cut_into_tokens(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"We DON’T do self-service...", "we don 't do self-service ..."},
        {"(See https://t.co/A?b=1), shop.com/x.", "( see https://t.co/a?b=1 ) , shop.com/x ."},
        {"a.b+c@d.example,@Shop #Sale #48213", "a.b+c@d.example , @shop #sale # 48213"},
        {"$4.99 at 9:30.Sorry.It broke", "$ 4.99 at 9:30 . sorry . it broke"},
        {"👩🏽‍💻🇳🇬🇯🇵❤️!", "👩🏽‍💻 🇳🇬 🇯🇵 ❤️ !"},
        {"谢谢你的帮助。OK", "谢谢 你的 帮助 。 ok"},
        {"ขอบคุณมาก", "ขอบคุณ มาก"},
        {"ÉTÉ\u00a0Привет\r\n⟦name⟧'s", "été привет ␤ ⟦name⟧ 's"},
        {"<unk> <eos> <U> <S>", "< unk > < eos > < u > < s >"}};
    const rp_style *style = style_from(&(sample_logs){0}), *spaces = rp_style_pretokenized();
    for (size_t i = 0; i < RP_COUNT(examples); i++)
        assert_string_equal(rewritten(style, examples[i][0], spaces), examples[i][1]);
    assert_string_equal(rewritten(spaces, " Hi\t<USER>  <eos> ", spaces), "Hi <USER> eos");
}

static void new_replies_are_written_as_the_team_writes(void **state) {
    (void)state;
    static const char *const teams[][3] = {
        {"Please DM our Care Team. We’re here for your iPhone.", "Do take care, team!",
         "We’re here. iPhone? DM the Care Team (take care, team), \"please\"."},
        {"hi! we can help. ok?", "sure. we can.", "ok! we can help. sure."},
        {"Bonjour ! Vous allez bien ?", "Merci ! C'est noté ?",
         "Merci, vous allez bien ? Bonjour !"},
        {"您好，请稍等。", "谢谢，⟦name⟧！", "⟦name⟧，请稍等，谢谢。"}};
    for (size_t i = 0; i < RP_COUNT(teams); i++) {
        sample_logs logs = {0};
        for (int copy = 0; copy < 6; copy++) add_dialog(&logs, "x || %s", teams[i][copy % 3 / 2]);
        const rp_style *style = style_from(&logs);
        assert_string_equal(rewritten(style, teams[i][2], style), teams[i][2]);
    }
}

static void any_reply_that_was_learned_comes_back(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "we", "We",   "WE",     "été", "Été", "iPhone", "don't", "4.99", "https://t.co/AbC ",
        "😀",  "谢谢", "⟦name⟧", ",",   "!",   "(",      "\""};
    rp_random random = rp_random_seeded(3, 0);
    sample_logs logs = {0};
    for (int i = 0; i < 300; i++) {
        rp_buffer text = {0};
        for (int n = 0; n < 12; n++) {
            uint32_t piece = rp_random_below(&random, RP_COUNT(pieces));
            bool spaced = (piece < 9 || rp_random_below(&random, 2)) && n &&
                          text.items[text.count - 1] != ' ';
            ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "%s%s", spaced ? " " : "",
                                       pieces[piece]));
        }
        add_dialog(&logs, "x || %s.", text.items);
    }
    const rp_style *style = style_from(&logs);
    for (size_t d = 0; d < logs.count; d++)
        assert_string_equal(rewritten(style, logs.items[d].turns[1].text, style),
                            logs.items[d].turns[1].text);
}

static void going_on_adds_spellings(void **state) {
    (void)state;
    sample_logs old = shop_logs(), logs = {0};
    add_dialog(&logs, "x || We take Klarna.");
    rp_section root;
    const rp_style *style;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_style_learn_with(logs.items, 1, style_from(&old), &root, &test_error));
    ASSERT_OK(rp_style_load(&root, &style, &test_error));
    assert_string_equal(rewritten(style, "use paypal or klarna.", style), "Use PayPal or Klarna.");
}

static void damaged_rules_are_refused(void **state) {
    (void)state;
    rp_section root;
    const rp_style *style;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_style_learn(NULL, 0, &root, &test_error));
    ASSERT_OK(
        rp_section_put(&root, "contexts", (rp_stored){RP_U64, 1, 0, &(uint64_t){1}}, &test_error));
    ASSERT_FAILS(rp_style_load(&root, &style, &test_error), "outcomes");
    ASSERT_OK(
        rp_section_put(&root, "outcomes", (rp_stored){RP_U8, 1, 0, &(uint8_t){99}}, &test_error));
    ASSERT_FAILS(rp_style_load(&root, &style, &test_error), "outcomes");
}

static void loops_are_told_from_mere_repeats(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool loops;
    } examples[] = {{"Please let us know let us know.", true},
                    {"Sorry, sorry, sorry.", true},
                    {"Thanks ! ! ! ! ! ! !", true},
                    {"We are sorry for the delay and we are sorry for the wait.", true},
                    {"谢谢您的帮助谢谢您的帮助", true},
                    {"We are very, very sorry!!! 😀😀😀", false},
                    {"Thanks for the note and thanks for waiting.", false},
                    {"dm us dm us", true},
                    {"", false}};
    bool loops;
    for (size_t i = 0; i < RP_COUNT(examples); i++) {
        ASSERT_OK(rp_text_loops(examples[i].text, &loops, &test_error));
        if (loops != examples[i].loops) fail_msg("%s", examples[i].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_is_cut_into_tokens),
                                       cmocka_unit_test(new_replies_are_written_as_the_team_writes),
                                       cmocka_unit_test(any_reply_that_was_learned_comes_back),
                                       cmocka_unit_test(going_on_adds_spellings),
                                       cmocka_unit_test(damaged_rules_are_refused),
                                       cmocka_unit_test(loops_are_told_from_mere_repeats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
