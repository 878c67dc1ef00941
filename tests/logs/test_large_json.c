/* A file that is large enough for several threads reads just as it does with one. */
#include "reading.h"

#include <jansson.h>

enum { RECORDS = 3000, ODD_ONE = 2345 };

typedef struct {
    const char *head, *between, *tail;
} layout;

static const layout layouts[] = {
    {"", "\n", ""}, {"", ",\n", "\n"}, {"[", ",", "]"}, {"[\n", " ,\n\n", "\n]\n"}};

/* The texts are full of what could mislead a search for the records' ends. */
static const char *large_file(layout form, const char *odd_one) {
    rp_buffer file = {0};
    APPEND(&file, "%s", form.head);
    for (int i = 0; i < RECORDS; i++) {
        APPEND(&file, "%s%s", i ? form.between : "", i == ODD_ONE ? odd_one : "");
        APPEND(&file,
               "{\"messages\": [{\"role\": \"user\", \"content\": \"%d }]} \\\" [{ \\\\\"},\n"
               " {\"role\": \"assistant\", \"content\": \"\\\\\\\"}\"}]}",
               i);
    }
    APPEND(&file, "%s", form.tail);
    return file.items;
}

static void dialogs_keep_their_order_and_lines(void **state) {
    (void)state;
    for (size_t i = 0; i < RP_COUNT(layouts); i++) {
        const char *file = large_file(layouts[i], "# a comment, {\n");
        const riposte_logs *alone = read_logs(file, OPTIONS(.threads = 1));
        const riposte_logs *shared = read_logs(file, OPTIONS(.threads = 2));
        assert_string_equal(picture_of(alone), picture_of(shared));
        assert_string_equal(dialog_at(shared, RECORDS - 1)->turns[0].text, "2999 }]} \" [{ \\");
        for (size_t d = 0; d < RECORDS; d++)
            assert_int_equal(dialog_at(alone, d)->turns->line, dialog_at(shared, d)->turns->line);
    }
}

static void a_fault_gets_the_same_message(void **state) {
    (void)state;
    static const char *const faults[] = {"{\"messages\": [}],", "{\"messages\": \"cut\n", ",,",
                                         "{\"messages\": [{\"content\": \"no role\"}]},"};
    for (size_t i = 0; i < RP_COUNT(layouts); i += 2) {
        for (size_t f = 0; f < RP_COUNT(faults); f++) {
            const char *file = large_file(layouts[i], faults[f]);
            ASSERT_REFUSED(file, OPTIONS(.threads = 1), "f:");
            riposte_error alone = test_error;
            ASSERT_REFUSED(file, OPTIONS(.threads = 2), alone.message);
        }
    }
    ASSERT_REFUSED(large_file(layouts[2], "{\"messages\": []} "), OPTIONS(.threads = 2),
                   "',' or ']' expected");
}

static void a_parsed_record_reads_as_its_text_does(void **state) {
    (void)state;
    static const char text[] = "{\"messages\": [{\"role\": \"user\", \"content\": \"<p>hi</p>\"},"
                               "{\"role\": \"assistant\", \"content\": \"hello\"}]}";
    json_t *record = json_loads(text, 0, NULL);
    riposte_logs *logs;
    ASSERT_OK(riposte_logs_from_json(record, NULL, &logs, &test_error));
    json_decref(record);
    assert_string_equal(picture_of(logs), picture_of(read_logs(text, NULL)));
    riposte_logs_free(logs);
    ASSERT_FAILS(riposte_logs_from_json(json_null(), NULL, &logs, &test_error), "no list");
    ASSERT_FAILS(riposte_logs_from_json(NULL, NULL, &logs, &test_error), "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(dialogs_keep_their_order_and_lines),
                                       cmocka_unit_test(a_fault_gets_the_same_message),
                                       cmocka_unit_test(a_parsed_record_reads_as_its_text_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
