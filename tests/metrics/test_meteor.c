#include "metrics/meteor/align.h"
#include "metrics/meteor/words.h"
#include "metrics/plain.h"

static const char *normalised(const char *text) {
    rp_spans words = {0};
    rp_buffer joined = {0};
    ASSERT_OK(rp_split_for_meteor(test_pool(), text, &words, &test_error));
    for (size_t i = 0; i < words.count; i++)
        ASSERT_OK(rp_buffer_format(test_pool(), &joined, &test_error, "%s%.*s", i ? " " : "",
                                   (int)words.items[i].length, words.items[i].text));
    return words.count ? joined.items : "";
}

static void normalises_as_the_original_does(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"Don't, don 't", "don 't , don ' t"},
        {"See <URL>... Now", "see < url > ... now"},
        {"e-mail the U.S. desk", "e mail the us desk"},
        {"Ask Dr. Lee. Then go. or stay.", "ask dr. lee . then go. or stay ."},
        {"“1,200” – ÉTÉ’s 90's", "\" 1,200 \" - été 's 90 's"},
        {"好的😀", "好 的 😀"},
        {" ", ""},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        assert_string_equal(normalised(cases[i][0]), cases[i][1]);
}

/* The sanitizer is the judge of the buffers' sizes here. */
static void any_marks_and_bytes_are_normalised_within_bounds(void **state) {
    (void)state;
    static const char bytes[] = "'',,--..`a1s \xff\xc8\xba|";
    rp_random random = rp_random_seeded(7, 0);
    for (int trial = 0; trial < 2000; trial++) {
        char text[24] = "";
        uint32_t first = rp_random_below(&random, sizeof bytes - 1), range = 1 + trial % 17;
        for (int i = 0; i < trial % 23; i++)
            text[i] = bytes[(first + rp_random_below(&random, range)) % (sizeof bytes - 1)];
        assert_null(strstr(normalised(text), "  "));
    }
}

/* Tries every alignment of equal words: 100 for each word matched, less 1 for each chunk. */
static int plain_best(rp_sentence reply, rp_sentence reference, size_t at, unsigned used,
                      size_t chunk_end) {
    if (at == reference.count) return 0;
    int best = plain_best(reply, reference, at + 1, used, SIZE_MAX);
    for (size_t i = 0; i < reply.count; i++) {
        if (used >> i & 1 || reply.ids[i] != reference.ids[at]) continue;
        int value =
            100 - (i != chunk_end) + plain_best(reply, reference, at + 1, used | 1U << i, i + 1);
        best = RP_MAX(best, value);
    }
    return best;
}

static void the_search_equals_enumeration_on_short_sentences(void **state) {
    (void)state;
    rp_random random = rp_random_seeded(8, 0);
    rp_aligner *aligner;
    ASSERT_OK(rp_aligner_create(test_pool(), &aligner, &test_error));
    for (int trial = 0; trial < 2000; trial++) {
        const rp_sentence *sides = random_sentences(&random, 2, 5, 3).items;
        rp_match matches[25];
        size_t count = 0;
        for (size_t r = 0; r < sides[1].count; r++)
            for (size_t i = 0; i < sides[0].count; i++)
                if (sides[0].ids[i] == sides[1].ids[r])
                    matches[count++] = (rp_match){{i, r}, {1, 1}, RP_EXACT};
        rp_alignment found =
            rp_align(aligner, matches, count, (size_t[]){sides[0].count, sides[1].count});
        assert_int_equal(100 * found.count - found.chunks,
                         plain_best(sides[0], sides[1], 0, 0, SIZE_MAX));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normalises_as_the_original_does),
        cmocka_unit_test(any_marks_and_bytes_are_normalised_within_bounds),
        cmocka_unit_test(the_search_equals_enumeration_on_short_sentences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
