/* Terms, and the numbers, dates and times in them. */
#include "base/random.h"
#include "support/check.h"
#include "task/quantities.h"

static rp_numerals numerals_for(const char *sample) {
    rp_numbering words = {0};
    rp_numerals numerals;
    rp_term term;
    for (size_t at = 0; rp_next_term(rp_span_of(sample), &at, &term);)
        ASSERT_OK(rp_numbering_add(test_pool(), &words, term.hash, &(uint32_t){0}, &test_error));
    ASSERT_OK(rp_numerals_learn(test_pool(), &words, &numerals, &test_error));
    return numerals;
}

/* The readings of one form at the start of a text, with spaces between. */
static const char *readings_of(const rp_numerals *numerals, const char *text, rp_form form) {
    rp_term terms[64];
    rp_term_row row = {numerals, {2031, 12, 10}, rp_span_of(text), terms};
    for (size_t at = 0;
         row.count < RP_COUNT(terms) && rp_next_term(row.text, &at, &terms[row.count]);)
        row.count++;
    rp_reading readings[RP_MOST_READINGS];
    const char *joined = "";
    for (size_t i = 0, count = rp_read_quantities(&row, 0, 1U << form, readings); i < count; i++) {
        REQUIRE(readings[i].end <= row.count && rp_form_of(rp_span_of(readings[i].text)) == form);
        REQUIRE(joined =
                    rp_pool_format(test_pool(), "%s%s%s", joined, i ? " " : "", readings[i].text));
    }
    return joined;
}

static void spellings_of_a_value_share_a_key(void **state) {
    (void)state;
    static const char *const same[][2] = {{"1,290.50", "1290.5"},
                                          {"1.290,50", "1290.5"},
                                          {"12.00", "12"},
                                          {"Ann’s CAFÉ", "ann's café"},
                                          {"Port-Ash.", " port\xc2\xa0"
                                                        "ash"}};
    static const char *const different[][2] = {
        {"120", "12"}, {"007", "7"}, {"-5", "5"}, {"a b", "b a"}, {"1.10.0", "1.1"}};
    for (size_t i = 0; i < RP_COUNT(same); i++)
        assert_int_equal(rp_key_of(same[i][0]), rp_key_of(same[i][1]));
    for (size_t i = 0; i < RP_COUNT(different); i++)
        assert_int_not_equal(rp_key_of(different[i][0]), rp_key_of(different[i][1]));
    assert_int_equal(rp_key_of(" ?! "), 0);
}

static void quantities_are_read(void **state) {
    (void)state;
    static const struct {
        rp_form form;
        const char *text, *readings;
    } cases[] = {
        {RP_FORM_NUMBER, "one thousand three hundred and seventy coins", "1370"},
        {RP_FORM_NUMBER, "twenty-one", "21"},
        {RP_FORM_NUMBER, "two three", "2"},
        {RP_FORM_NUMBER, "12,500", "12500"},
        {RP_FORM_NUMBER, "some", ""},
        {RP_FORM_DATE, "12th", "2031-12-12"},
        {RP_FORM_DATE, "third", "2032-01-03"},
        {RP_FORM_DATE, "March 4th", "2032-03-04"},
        {RP_FORM_DATE, "4th of March, 2040", "2040-03-04"},
        {RP_FORM_DATE, "February 30", ""},
        {RP_FORM_DATE, "may I", ""},
        {RP_FORM_DATE, "3/4/2040", "2040-03-04 2040-04-03"},
        {RP_FORM_DATE, "tomorrow", "2031-12-11 2031-12-12"},
        {RP_FORM_DATE, "Friday", "2031-12-12 2031-12-19"},
        {RP_FORM_TIME, "7:30 p.m.", "19:30"},
        {RP_FORM_TIME, "12:05am", "00:05"},
        {RP_FORM_TIME, "7:30", "07:30 19:30"},
        {RP_FORM_TIME, "five pm", "17:00 17:30 17:15 16:45"},
        {RP_FORM_TIME, "25:00", ""},
    };
    rp_numerals numerals = numerals_for("");
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        assert_string_equal(readings_of(&numerals, cases[i].text, cases[i].form),
                            cases[i].readings);

    static const char *const parts[] = {"9",         "0",         "99999999999", ",",   ".",  ":",
                                        "-",         "/",         " ",           " ",   "th", "pm",
                                        " million ", " hundred ", " may ",       "\xff"};
    rp_random random = rp_random_seeded(1, 0);
    for (int i = 0; i < 3000; i++) {
        rp_buffer text = {0};
        for (uint32_t left = 1 + rp_random_below(&random, 8); left--;)
            ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "%s",
                                       parts[rp_random_below(&random, RP_COUNT(parts))]));
        for (rp_form form = RP_FORM_NUMBER; form <= RP_FORM_TIME; form++)
            readings_of(&numerals, text.items, form);
    }
}

static void the_language_is_that_of_the_logs(void **state) {
    (void)state;
    rp_numerals numerals = numerals_for("zwei drei vier am Montag oder morgen im März");
    assert_string_equal(readings_of(&numerals, "einundzwanzig", RP_FORM_NUMBER), "21");
    assert_string_equal(readings_of(&numerals, "4. März", RP_FORM_DATE), "2032-03-04");
}

static void distance_counts_words(void **state) {
    (void)state;
    const uint64_t a[] = {1, 2, 3, 4}, b[] = {2, 3, 5, 4, 6};
    size_t row[6];
    assert_int_equal(rp_word_distance(a, 4, b, 5, row), 3);
    assert_int_equal(rp_word_distance(b, 5, a, 4, row), 3);
    assert_int_equal(rp_word_distance(a, 4, a, 4, row), 0);
    assert_int_equal(rp_word_distance(a, 4, b, 0, row), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_value_share_a_key),
        cmocka_unit_test(quantities_are_read),
        cmocka_unit_test(the_language_is_that_of_the_logs),
        cmocka_unit_test(distance_counts_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
