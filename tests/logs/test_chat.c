/* Chat JSON, ShareGPT and tool calls. */
#include "logs/reading.h"

#define CHAT(messages) "{\"messages\": [" messages "]}\n"
#define USER(text) "{\"role\": \"user\", \"content\": \"" text "\"}"
#define AGENT(text) "{\"role\": \"assistant\", \"content\": \"" text "\"}"
#define CALL(id, name, arguments)                                                                  \
    "{\"id\": \"" id "\", \"function\": {\"name\": \"" name "\", \"arguments\": " arguments "}}"
#define CALLS(calls) "{\"role\": \"assistant\", \"content\": null, \"tool_calls\": [" calls "]}"
#define RESULT(id, content)                                                                        \
    "{\"role\": \"tool\", \"tool_call_id\": \"" id "\", \"content\": " content "}"
#define EXCHANGE USER("hi") "," AGENT("yes")

static void every_wrapping_gives_the_same_dialogs(void **state) {
    (void)state;
    static const char *const forms[] = {
        CHAT(EXCHANGE) "\r\n\xEF\xBB\xBF" CHAT(EXCHANGE),
        "[\n" CHAT(EXCHANGE) "," CHAT(EXCHANGE) "]",
        "[" EXCHANGE "]\n[" EXCHANGE "]\n",
        "```json\n// two dialogs\n" CHAT(EXCHANGE) "# the second\n" CHAT(EXCHANGE) "```\n",
        CHAT(EXCHANGE) "{\"description\": \"hi\", \"conversations\": [{\"incoming\": false, "
                       "\"body\": \"yes\"}]}",
        "[[" EXCHANGE "], [" EXCHANGE "]]",
        "{\"version\": 1, \"conversations\": [" CHAT(EXCHANGE) "," CHAT(EXCHANGE) "]}",
        "[{\"conversations\": [{\"from\": \"system\", \"value\": \"x\"}, {\"from\": \"human\", "
        "\"value\": \"hi\"}, {\"from\": \"gpt\", \"value\": \"<p>yes</p>\"}]}, {\"Messages\": "
        "[{\"Role\": \"Customer\", \"Text\": \" hi \"}, {\"author\": {\"type\": \"admin\"}, "
        "\"body\": \"yes\"}]}]",
        "{\"prompt\": \"hi\", \"completion\": \"yes\"}\n"
        "{\"completion\": \"yes\", \"prompt\": \"hi\"}",
        "{\"data\": [{\"question\": \"hi\", \"answer\": \"yes\"}, {\"question\": \"hi\", "
        "\"answer\": \"yes\"}]}",
        "[{\"ticket_id\": 1, \"author\": {\"type\": \"user\"}, \"body\": \"hi\"}, {\"ticket_id\": "
        "2, \"author\": {\"type\": \"user\"}, \"body\": \"hi\"}, {\"ticket_id\": 1, \"author\": "
        "{\"type\": \"admin\"}, \"body\": \"psst\", \"private\": true}, {\"ticket_id\": 1, "
        "\"author\": {\"type\": \"admin\"}, \"body\": \"yes\"}, {\"ticket_id\": 2, \"author\": "
        "{\"type\": \"admin\"}, \"body\": \"yes\"}]",
    };
    for (size_t i = 0; i < RP_COUNT(forms); i++)
        ASSERT_READS(forms[i], NULL, "U:hi|A:yes||U:hi|A:yes");
}

static void every_record_is_a_dialog_even_an_empty_one(void **state) {
    (void)state;
    ASSERT_READS(CHAT("") CHAT("{\"role\": \"system\", \"content\": \"x\"}")
                     CHAT(USER("") "," AGENT("")),
                 NULL, "||||U:|a:");
}

static void parts_weights_names_and_ids(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs("\n"
                  "{\"id\": 12, \"thread\": \"t\", \"messages\": [{\"role\": \"user\", \"name\": "
                  "\"Priya\", \"content\": [{\"type\": \"text\", \"text\": \"a\"}, {\"type\": "
                  "\"image_url\"}, {\"type\": \"text\", \"text\": \"b\"}]}, {\"role\": "
                  "\"assistant\", \"content\": \"c\", \"weight\": 0}, {\"role\": \"assistant\", "
                  "\"content\": \"d\", \"weight\": 1, \"tool_calls\": []}]}",
                  NULL);
    assert_string_equal(picture_of(logs), "U:a\nb|a:c|A:d");
    const riposte_dialog *dialog = dialog_at(logs, 0);
    assert_string_equal(dialog->id, "12");
    assert_string_equal(dialog->thread, "t");
    assert_string_equal(dialog->turns[0].author, "Priya");
    assert_int_equal(dialog->turns[0].line, 2);
    assert_int_equal(noted(logs, "not text"), 1);
}

static void private_notes_are_dropped(void **state) {
    (void)state;
    const riposte_logs *logs =
        read_logs(CHAT(USER("hi") ", {\"role\": \"agent\", \"content\": \"x\", \"private\": true}, "
                                  "{\"role\": \"agent\", \"content\": \"x\", \"public\": false}, "
                                  "{\"role\": \"agent\", \"content\": \"x\", \"type\": \"note\"}, "
                                  "{\"role\": \"note\", \"content\": \"x\"}, {\"role\": \"agent\", "
                                  "\"content\": \"x\", \"private\": \"sort of\"}," AGENT(
                                      "[Internal note] x") "," AGENT("Note: it ships today")),
                  NULL);
    assert_string_equal(picture_of(logs), "U:hi|A:Note: it ships today");
    assert_int_equal(noted(logs, "private note"), 6);
}

static void parallel_calls_get_their_own_results(void **state) {
    (void)state;
    const riposte_logs *logs = read_logs(
        CHAT(CALLS(CALL("1", "f", "\"{\\\"a\\\": 1}\"") "," CALL("2", "g", "{\"b\": 2}") "," CALL(
            "3", "h",
            "\"\"")) "," RESULT("2",
                                "\"<p>a &amp; b</p>\"") "," RESULT("1",
                                                                   "[{\"c\": 3}]") "," RESULT("3",
                                                                                              "nul"
                                                                                              "l")),
        NULL);
    assert_string_equal(picture_of(logs),
                        "A:f{\"a\": 1}g{\"b\":2}h{}|T:<p>a &amp; b</p>|T:[{\"c\":3}]|T:");
    assert_string_equal(dialog_at(logs, 0)->turns[1].call_id, "2");
    assert_string_equal(dialog_at(logs, 0)->turns[2].call_id, "1");
    ASSERT_READS(CHAT(CALLS(CALL("1", "f", "{}")) "," USER("well?") "," RESULT("1", "2")), NULL,
                 "A:f{}|U:well?|T:2");
}

static void damaged_calls_and_stray_results_are_counted(void **state) {
    (void)state;
    const riposte_logs *logs = read_logs(
        CHAT(RESULT("0", "\"x\"") "," CALLS(CALL("1", "f", "\"{a: 1\"")) "," RESULT(
            "9", "\"x\"") "," RESULT("1", "\"ok\"") "," RESULT("1",
                                                               "\"x\"") "," CALLS(CALL("2", "f",
                                                                                       "\"[1]\""))),
        NULL);
    assert_string_equal(picture_of(logs), "a:f{}|T:ok|a:f{}");
    assert_int_equal(noted(logs, "no call"), 3);
    assert_int_equal(noted(logs, "not a JSON object"), 2);
}

static void other_spellings_of_calls(void **state) {
    (void)state;
    static const char *const forms[] = {
        CHAT("{\"role\": \"assistant\", \"function_call\": {\"name\": \"f\", \"arguments\": "
             "\"{}\"}}, {\"role\": \"function\", \"name\": \"f\", \"content\": \"ok\"}"),
        CHAT("{\"role\": \"assistant\", \"content\": [{\"type\": \"tool_use\", \"id\": \"1\", "
             "\"name\": \"f\", \"input\": {}}]}, {\"role\": \"user\", \"content\": [{\"type\": "
             "\"tool_result\", \"tool_use_id\": \"1\", \"content\": [{\"type\": \"text\", "
             "\"text\": \"ok\"}]}]}"),
        ("{\"conversations\": [{\"from\": \"function_call\", \"value\": \"{\\\"name\\\": "
         "\\\"f\\\", "
         "\\\"arguments\\\": {}}\"}, {\"from\": \"observation\", \"value\": \"ok\"}]}"),
    };
    for (size_t i = 0; i < RP_COUNT(forms); i++) {
        const riposte_logs *logs = read_logs(forms[i], NULL);
        assert_string_equal(picture_of(logs), "A:f{}|T:ok");
        const riposte_turn *turns = dialog_at(logs, 0)->turns;
        assert_string_equal(turns[0].calls[0].id, turns[1].call_id);
    }
}

static void faults_are_named_by_line(void **state) {
    (void)state;
    ASSERT_REFUSED(CHAT(EXCHANGE) "{\"messages\": [\n" CHAT(EXCHANGE) CHAT(EXCHANGE), NULL,
                   "f:2: this is not valid JSON");
    ASSERT_REFUSED("[\n{\n\"messages\": [\noops]}]", NULL, "f:4: this is not valid JSON");
    ASSERT_REFUSED("[" CHAT(EXCHANGE), NULL, "cut short");
    ASSERT_REFUSED("[]", NULL, "empty");
    ASSERT_REFUSED(CHAT(EXCHANGE) "{\"messages\": {}}", NULL,
                   "f:2: this record has no list of messages");
    ASSERT_REFUSED(CHAT(USER("hi") ", {\"content\": \"x\"}"), NULL,
                   "f:1: messages[1]: it has no role");
    ASSERT_REFUSED(CHAT("{\"role\": \"user\", \"words\": \"x\"}"), NULL, "it has no text");
    ASSERT_REFUSED(CHAT("{\"role\": \"wizard\", \"content\": \"x\"}"), NULL, "--agent");
    ASSERT_REFUSED(CHAT(CALLS("{\"id\": \"1\"}")), NULL, "a tool call has no name");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_wrapping_gives_the_same_dialogs),
        cmocka_unit_test(every_record_is_a_dialog_even_an_empty_one),
        cmocka_unit_test(parts_weights_names_and_ids),
        cmocka_unit_test(private_notes_are_dropped),
        cmocka_unit_test(parallel_calls_get_their_own_results),
        cmocka_unit_test(damaged_calls_and_stray_results_are_counted),
        cmocka_unit_test(other_spellings_of_calls),
        cmocka_unit_test(faults_are_named_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
