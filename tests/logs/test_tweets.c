/* Threads rebuilt from tweets. */
#include "base/random.h"
#include "logs/reading.h"

#define HEADER                                                                                     \
    "tweet_id,author_id,inbound,created_at,text,response_tweet_id,in_response_to_tweet_id\n"
#define TWEET(id, author, inbound, minute, text, parent)                                           \
#id "," author "," inbound ",Tue Oct 31 22:" #minute ":00 +0000 2017," text ",," parent "\n"
#define CUSTOMER(id, minute, text, parent) TWEET(id, "105", "True", minute, text, parent)
#define BRAND(id, minute, text, parent) TWEET(id, "Acme", "False", minute, text, parent)

static void branches_share_a_thread_and_teach_a_turn_once(void **state) {
    (void)state;
    const riposte_logs *logs = read_logs(
        HEADER BRAND(5, 40, "@105 d", "3.0") CUSTOMER(4, 31, "e", "2.0") CUSTOMER(3, 30, "c", "2.0")
            BRAND(2, 20, "@105 @106 b &amp; b", "1.0") CUSTOMER(1, 10, "@Acme a", ""),
        NULL);
    assert_string_equal(picture_of(logs), "U:@Acme a|A:b & b|U:c|A:d||U:@Acme a|a:b & b|U:e");
    assert_string_equal(dialog_at(logs, 0)->thread, "1");
    assert_string_equal(dialog_at(logs, 1)->thread, "1");
    assert_string_equal(dialog_at(logs, 1)->id, "4");
}

static void split_replies_are_joined(void **state) {
    (void)state;
    ASSERT_READS(HEADER CUSTOMER(1, 10, "a", "") BRAND(2, 20, "b", "1") BRAND(3, 21, "c", "1")
                     BRAND(4, 22, "d", "3") CUSTOMER(5, 30, "e", "2") BRAND(6, 31, "f", "5")
                         BRAND(7, 59, "g", "6"),
                 NULL, "U:a|A:b\nc\nd|U:e|A:f|A:g");
}

static void missing_parents_loops_and_duplicates(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs(HEADER BRAND(2, 10, "a", "1") CUSTOMER(3, 11, "b", "2") CUSTOMER(3, 11, "b", "2")
                      CUSTOMER(4, 12, "x", "5") BRAND(5, 13, "x", "4") CUSTOMER(6, 14, "x", "6"),
                  NULL);
    assert_string_equal(picture_of(logs), "a:a|U:b");
    assert_int_equal(noted(logs, "not in the file"), 1);
    assert_int_equal(noted(logs, "duplicate"), 1);
    assert_int_equal(noted(logs, "loop"), 3);
}

static void a_brand_keeps_only_its_own_threads(void **state) {
    (void)state;
    const char *content = HEADER CUSTOMER(1, 10, "a", "") BRAND(2, 11, "b", "1")
        TWEET(3, "Rival", "False", 12, "x", "1") CUSTOMER(4, 13, "y", "3") CUSTOMER(5, 14, "z", "");
    assert_true(warned(read_logs(content, NULL), "--brand"));
    const riposte_logs *logs = read_logs(content, OPTIONS(.brand = "@acme"));
    assert_string_equal(picture_of(logs), "U:a|A:b");
    assert_int_equal(noted(logs, "brand"), 3);
    ASSERT_REFUSED(content, OPTIONS(.brand = "Nobody"), "such as Acme, Rival");
    assert_true(warned(read_logs("question,answer\na,b\n", OPTIONS(.brand = "Acme")), "--brand"));
}

/* A long chain with a leaf at every link would be quadratic if each branch held all above it. */
static void any_forest_teaches_each_reply_once_in_linear_space(void **state) {
    (void)state;
    enum { TWEETS = 3000 };
    for (uint32_t reach = 1; reach < 300; reach *= 4) {
        rp_random random = rp_random_seeded(reach, 0);
        rp_buffer table = {0};
        APPEND(&table, "tweet_id,author_id,inbound,text,in_response_to_tweet_id\n0,c,True,0,\n");
        for (uint32_t i = 1; i < TWEETS; i++)
            APPEND(&table, "%u,a%u,%s,%u,%u\n", i, i, i % 2 ? "False" : "True", i,
                   i - 1 - rp_random_below(&random, RP_MIN(i, reach)));
        size_t count, turns = 0;
        const riposte_dialog *dialogs = riposte_logs_dialogs(read_logs(table.items, NULL), &count);
        int taught[TWEETS] = {0};
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < dialogs[i].turn_count; j++, turns++) {
                const riposte_turn *turn = &dialogs[i].turns[j];
                taught[strtol(turn->text, NULL, 10)] +=
                    turn->role == RIPOSTE_AGENT && !turn->unlearned;
            }
        for (int i = 0; i < TWEETS; i++) assert_int_equal(taught[i], i % 2);
        assert_in_range(turns, TWEETS, 17 * TWEETS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branches_share_a_thread_and_teach_a_turn_once),
        cmocka_unit_test(split_replies_are_joined),
        cmocka_unit_test(missing_parents_loops_and_duplicates),
        cmocka_unit_test(a_brand_keeps_only_its_own_threads),
        cmocka_unit_test(any_forest_teaches_each_reply_once_in_linear_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
