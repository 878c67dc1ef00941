#include "base/decimal.h"
#include "base/random.h"
#include "metrics/word_vectors.h"
#include "support/check.h"

#include <stdio.h>

static rp_word_vectors vectors;

static riposte_status read_text(const char *name, const char *content, const rp_lexicon *wanted) {
    return rp_word_vectors_read(test_pool(), scratch_file(name, content), wanted, &vectors,
                                &test_error);
}

static void every_spelling_gives_the_same_vectors(void **state) {
    (void)state;
    const char *files[] = {
        "a 1 -2\n7 0.5 4\n",
        "2 2\na 1.0 -2e0 \n7 5E-1 +4 \n",
        "\r\na\t1\t-2\r\n\r\n7  .5  4.",
        "\357\273\2772 2\na 1 -2\n7 0.5 4\n",
    };
    for (size_t i = 0; i < RP_COUNT(files); i++) {
        ASSERT_OK(read_text("vectors.txt", files[i], NULL));
        assert_int_equal(vectors.dimensions, 2);
        assert_int_equal(rp_lexicon_find(&vectors.words, "7", 1), 1);
        assert_memory_equal(vectors.values, ((float[]){1, -2, 0.5F, 4}), 4 * sizeof(float));
    }
}

static void the_mean_covers_words_that_are_not_kept(void **state) {
    (void)state;
    rp_lexicon wanted = {0};
    uint32_t number;
    ASSERT_OK(rp_lexicon_add(test_pool(), &wanted, ". . .", 5, &number, &test_error));
    ASSERT_OK(read_text("vectors.txt", "a 1 2\n. . . 3 6\n", &wanted));
    assert_int_equal(vectors.words.texts.count, 1);
    ASSERT_NEAR(vectors.values[1], 6, 0);
    ASSERT_NEAR(vectors.mean[1], 4, 0);
}

static void reads_the_binary_form(void **state) {
    (void)state;
    ASSERT_OK(read_text("vectors.bin", "2 1\nup \n \n?\ndown AAAA", NULL));
    assert_string_equal(vectors.words.texts.items[1], "down");
    assert_memory_equal(vectors.values, "\n \n?AAAA", 8);
    ASSERT_FAILS(read_text("vectors.bin", "2 1\nup AAAAdown AA", NULL), "ends after 1 of its 2");
}

static void bad_files_are_refused_by_line(void **state) {
    (void)state;
    ASSERT_FAILS(read_text("v.txt", "a 1 2\nb 1\n", NULL), "v.txt:2: expected a word and 2");
    ASSERT_FAILS(read_text("v.txt", "a 1 2\nb 1 nan\n", NULL), "v.txt:2:");
    ASSERT_FAILS(read_text("v.txt", "a 1 2\nb 1 1e99\n", NULL), "v.txt:2: a number is out of");
    ASSERT_FAILS(read_text("v.txt", "just words\n", NULL), "v.txt:1:");
    ASSERT_FAILS(read_text("v.txt", "1 999999999\n", NULL), "v.txt:1:");
    ASSERT_FAILS(read_text("v.txt", "", NULL), "holds no vectors");
}

static void what_is_written_is_read_back(void **state) {
    (void)state;
    ASSERT_OK(read_text("vectors.txt", "caf\xc3\xa9 0.25 -0.000001\nb -12.5 0\n", NULL));
    rp_word_vectors again;
    ASSERT_OK(rp_word_vectors_write(&vectors, scratch_path("again.txt"), &test_error));
    ASSERT_OK(
        rp_word_vectors_read(test_pool(), scratch_path("again.txt"), NULL, &again, &test_error));
    assert_string_equal(again.words.texts.items[0], "caf\xc3\xa9");
    assert_memory_equal(again.values, vectors.values, 4 * sizeof(float));
}

static void decimals_agree_with_the_c_library(void **state) {
    (void)state;
    rp_random random = rp_random_seeded(3, 0);
    for (int i = 0; i < 5000; i++) {
        double value = rp_random_normal(&random) * pow(10, i % 13 - 8), parsed;
        char text[64], ours[RP_DECIMAL_BYTES];
        int length = snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", i % 23, value);
        REQUIRE(rp_decimal_parse(text, (size_t)length, &parsed));
        ASSERT_NEAR(parsed, strtod(text, NULL), fabs(parsed) * 1e-15);
        rp_decimal_print(ours, value, i % 7);
        ASSERT_NEAR(strtod(ours, NULL), value, 0.51 * pow(10, -(i % 7)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_vectors),
        cmocka_unit_test(the_mean_covers_words_that_are_not_kept),
        cmocka_unit_test(reads_the_binary_form),
        cmocka_unit_test(bad_files_are_refused_by_line),
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(decimals_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
