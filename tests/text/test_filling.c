#include "base/random.h"
#include "text/sample_logs.h"

typedef struct {
    const char *context, *reply, *finished; /* NULL: not offered */
    riposte_setting variable;
} example;

static const char *finish(const rp_privacy *privacy, const riposte_dialog *context,
                          const char *reply, const riposte_setting *variable) {
    ASSERT_OK(rp_privacy_fill(privacy, test_pool(), context, variable, variable && variable->name,
                              &reply, 1, &test_error));
    return reply ? reply : "(none)";
}

static void check_examples(const example *examples, size_t count) {
    sample_logs logs = shop_logs();
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    size_t wrong = 0;
    for (const example *one = examples; one < examples + count; one++) {
        riposte_dialog context = dialog_from(one->context);
        const char *finished = finish(privacy, &context, one->reply, &one->variable);
        if (strcmp(finished, one->finished ? one->finished : "(none)") == 0) continue;
        print_error("%s\nbecame %s\n", one->reply, finished);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void values_come_from_this_conversation(void **state) {
    (void)state;
    static const example examples[] = {
        {"where is order #77001?", "Hi ⟦name⟧, #⟦reference⟧ goes to ⟦other_address⟧.",
         "Hi, #77001 goes to your address."},
        {"order 77001, invoice 88002", "Order ⟦reference⟧ is paid.", "Order 77001 is paid."},
        {"order 11111 || Sure? || no, order 77001", "Order ⟦number⟧ is paid.",
         "Order 77001 is paid."},
        {"AB-77001", "We found order ⟦reference⟧.", "We found order AB-77001."},
        {"I am at a@b.example", "We wrote to ⟦email⟧.", "We wrote to a@b.example."},
        {"It leaks.\n\nThanks,\nAda Obi", "Dear ⟦name⟧,\nsorry.", "Dear Ada,\nsorry."},
        {"my name is Ada Obi", "Hi ⟦name⟧!", "Hi Ada!"},
        {"hello || Hi Ms Obi, yes? || help", "Sorry, ⟦name⟧.", "Sorry, Ms Obi."},
        {"订单号是77001", "⟦name⟧，您好，订单⟦reference⟧已发货。", "您好，订单77001已发货。"},
        {"order 77001", "Order ⟦order_number⟧ is paid.", "Order 77001 is paid."}};
    check_examples(examples, RP_COUNT(examples));
}

static void a_value_that_may_be_wrong_is_not_used(void **state) {
    (void)state;
    static const example examples[] = {
        {"order 77001", "Your tracking number is ⟦other_reference⟧."},
        {"invoice 88002", "The order number is ⟦reference⟧."},
        {"77001 or 77002", "⟦reference⟧ is paid."},
        {"I have 2500 points", "Train ⟦number⟧ is late."},
        {"URGENT please", "#⟦reference⟧ is paid."},
        {"4111 1111 1111 1111", "We charged ⟦card⟧."},
        {"ring 415-555-2671", "Call us on ⟦other_phone⟧."},
        {"I'm Furious about it, thanks Sarah", "Hi ⟦name⟧.", "Hi."},
        {"Mein Name ist Peter", "Sehr geehrte ⟦name⟧,\nEs kommt bald an.", "Es kommt bald an."},
        {"hello", "Please return it to ⟦other_address⟧."}};
    check_examples(examples, RP_COUNT(examples));
}

static void variables_come_first(void **state) {
    (void)state;
    static const example examples[] = {
        {"my name is Ada", "Hi ⟦name⟧!", "Hi Dr Obi!", {"Name", "Dr Obi"}},
        {"hello", "Hi ⟦name⟧!", "Hi!", {"name", ""}},
        {"hello", "I am ⟦agent⟧.", "I am Sam.", {"agent", "Sam"}},
        {"hello", "Order #⟦reference⟧ is paid.", "Order #5 is paid.", {"order_number", "#5"}},
        {"hello", "Tracking number: ⟦other_reference⟧", "Tracking number: Z9", {"tracking", "Z9"}},
        {"hello", "It is at ⟦other_address⟧.", "It is at 1 Oak Rd.", {"address", "1 Oak Rd"}}};
    check_examples(examples, RP_COUNT(examples));
}

static void sentences_are_mended(void **state) {
    (void)state;
    static const example examples[] = {
        {"", "Hi, ⟦name⟧. Sorry, ⟦name⟧, it broke.", "Hi. Sorry, it broke."},
        {"", "Hi ⟦name⟧ ⟦name⟧, we will look.", "Hi, we will look."},
        {"", "⟦name⟧, we will look.", "We will look."},
        {"", "Hi ⟦name⟧ we will look.", "Hi, we will look."},
        {"", "Thank you ⟦name⟧ for waiting.", "Thank you for waiting."},
        {"", "Dear ⟦name⟧,\n\nwe will look.", "We will look."},
        {"", "Your order #⟦reference⟧ has left.", "Your order has left."},
        {"", "Order ⟦reference⟧ has left.", "Your order has left."},
        {"", "It is paid (#⟦reference⟧). ⟦tag⟧", "It is paid."},
        {"", "This is ⟦agent⟧. How can I help you today?", "How can I help you today?"},
        {"", "We are sorry about it. I am ⟦agent⟧.\n\nTry again.",
         "We are sorry about it.\n\nTry again."},
        {"", "We are sorry that it broke. See ⟦other_link⟧.", "We are sorry that it broke."},
        {"", "⟦cut⟧ soon. We are sorry that it broke.", "We are sorry that it broke."},
        {"", "Your code is ⟦other_reference⟧. Type it in at the till, please."},
        {"", "Hi ⟦name⟧. See ⟦other_link⟧."},
        {"", "It is booked for ⟦name⟧."},
        {"", "⟦name⟧"}};
    check_examples(examples, RP_COUNT(examples));
}

static void an_author_gives_a_name_only_if_it_is_one(void **state) {
    (void)state;
    static const char *const authors[][2] = {
        {"Ada Obi", "Hi Ada!"}, {"ada99", "Hi!"}, {"Customer", "Hi!"}, {"Ada@b.example", "Hi!"}};
    sample_logs logs = shop_logs();
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    for (size_t i = 0; i < RP_COUNT(authors); i++) {
        riposte_turn turn = {RIPOSTE_USER, "hello", .author = authors[i][0]};
        assert_string_equal(finish(privacy, &(riposte_dialog){&turn, 1}, "Hi ⟦name⟧!", NULL),
                            authors[i][1]);
    }
}

static void a_word_that_agents_only_echo_needs_this_customer_to_say_it(void **state) {
    (void)state;
    sample_logs logs = shop_logs();
    for (int i = 0; i < 6; i++) add_dialog(&logs, "is my X200 safe? || The X200 is safe.");
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    riposte_dialog same = dialog_from("my x200?"), other = dialog_from("my X300?");
    assert_string_equal(finish(privacy, &same, "The X200 is safe.", NULL), "The X200 is safe.");
    assert_string_equal(finish(privacy, &other, "The X200 is safe.", NULL), "(none)");
}

static void so_does_a_town_that_customers_name_far_more_than_agents(void **state) {
    (void)state;
    const char *reply = "It goes to Leeds.";
    sample_logs logs = shop_logs();
    for (int i = 0; i < 500; i++) add_dialog(&logs, "where is it? || It goes today.");
    for (int i = 0; i < 20; i++) add_dialog(&logs, "I moved to Leeds || Noted.");
    for (int i = 0; i < 3; i++) add_dialog(&logs, "where is it? || %s", reply);
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    riposte_dialog same = dialog_from("I am in Leeds"), other = dialog_from("where is it?");
    assert_string_equal(finish(privacy, &same, reply, NULL), reply);
    assert_string_equal(finish(privacy, &other, reply, NULL), "(none)");
}

static const char *random_text(rp_random *random) {
    static const char *const pieces[] = {
        "Hi",    "Priya",   "Mr", "regards", "order",   "is",     "my",     "name",        "9",
        "48213", "1/2",     "Rd", "rue",     ",",       ".",      "...",    "!",           "\n",
        "(",     ")",       "#",  "$",       "+",       "-",      "^",      "*",           "'",
        "{{",    "}}",      "<",  ">",       "@x",      "a@b.co", "⟦name⟧", "⟦reference⟧", "⟦cut⟧",
        "⟦tag⟧", "⟦agent⟧", "⟦",  "王",      "先生",    "路",     "号",     "คุณ",          "😀",
        "O",     "Dear",    "to", "\xff",    "\xe2\x80"};
    rp_buffer text = {0};
    for (uint32_t left = rp_random_below(random, 14); left-- > 0;)
        ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "%s%s",
                                   pieces[rp_random_below(random, RP_COUNT(pieces))],
                                   rp_random_below(random, 3) ? " " : ""));
    return text.items ? text.items : "";
}

static void any_text_finishes_without_a_placeholder_or_not_at_all(void **state) {
    (void)state;
    rp_random random = rp_random_seeded(7, 0);
    sample_logs logs = shop_logs();
    for (int i = 0; i < 3000; i++) {
        const char *question = random_text(&random);
        add_dialog(&logs, "%s || %s", question, random_text(&random));
    }
    const rp_privacy *privacy = privacy_from(&logs, NULL);
    for (size_t d = 0; d < logs.count; d++) {
        riposte_dialog masked, context = {logs.items[d].turns, 1};
        bool always;
        ASSERT_OK(rp_privacy_mask(privacy, test_pool(), &logs.items[d], &masked, &test_error));
        const char *reply = masked.turns[1].text;
        assert_null(strstr(finish(privacy, &context, reply, NULL), RP_PLACEHOLDER_OPEN));
        assert_null(strstr(finish(privacy, &context, logs.items[d].turns[1].text, NULL), "⟦name⟧"));
        ASSERT_OK(rp_privacy_always_finishes(reply, &always, &test_error));
        assert_true(always || strstr(reply, RP_PLACEHOLDER_OPEN));
    }
}

static const char *repeated(const char *piece, size_t times) {
    char *text = test_take(strlen(piece) * times + 1, 1), *end = text;
    for (size_t i = 0; i < times; i++) end = stpcpy(end, piece);
    return text;
}

static void huge_turns_and_tickets_get_through(void **state) {
    (void)state;
    enum { TURNS = 5000 };
    riposte_turn *turns = test_take(TURNS, sizeof *turns);
    for (size_t t = 0; t < TURNS; t++)
        turns[t] = (riposte_turn){t % 2 ? RIPOSTE_AGENT : RIPOSTE_USER,
                                  rp_pool_format(test_pool(), "order %zu", 70000 + t / 2)};
    turns[0].text = turns[1].text = repeated("! ", 200000);
    riposte_dialog dialog = {turns, TURNS}, masked;
    const rp_privacy *privacy = privacy_from(&(sample_logs){&dialog, 1}, NULL);
    ASSERT_OK(rp_privacy_mask(privacy, test_pool(), &dialog, &masked, &test_error));
    assert_int_equal(masked.turn_count, TURNS);
    assert_string_equal(finish(privacy, &dialog, masked.turns[TURNS - 1].text, NULL),
                        "order 72499");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_come_from_this_conversation),
        cmocka_unit_test(a_value_that_may_be_wrong_is_not_used),
        cmocka_unit_test(variables_come_first),
        cmocka_unit_test(sentences_are_mended),
        cmocka_unit_test(an_author_gives_a_name_only_if_it_is_one),
        cmocka_unit_test(a_word_that_agents_only_echo_needs_this_customer_to_say_it),
        cmocka_unit_test(so_does_a_town_that_customers_name_far_more_than_agents),
        cmocka_unit_test(any_text_finishes_without_a_placeholder_or_not_at_all),
        cmocka_unit_test(huge_turns_and_tickets_get_through)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
