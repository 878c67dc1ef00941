/* What must hold for any input, tried on seeded random ones. */
#include "base/random.h"
#include "base/store.h"
#include "support/check.h"
#include "text/tokens.h"

enum { ROUNDS = 200 };

static const char *random_text(rp_random *random, uint32_t most_pieces) {
    static const char *const pieces[] = {
        " ",           " ",       " ",           " ",  " ",      "\n", "\t",      "the",
        "parcel",      "parcels", "Late",        "é",  "ß",      "İ",  "谢谢",    "ขอบคุณ",
        "مرحبا",       "😀",       "👩‍💻", "🇩🇪", "\u0301", "'",  "’s",      "n't",
        ".",           ",",       "!",           "-",  "\"",     "\\", "(",       "@",
        "#",           "&amp;",   "<b>",         "24", "1:30",   "$",  "http://", "a.example/x?y=1",
        "a@b.example", "|||"};
    rp_buffer text = {0};
    ASSERT_OK(rp_buffer_append(test_pool(), &text, "", 0, &test_error));
    for (uint32_t left = rp_random_below(random, most_pieces + 1); left; left--) {
        const char *piece = pieces[rp_random_below(random, RP_COUNT(pieces))];
        ASSERT_OK(rp_buffer_append(test_pool(), &text, piece, strlen(piece), &test_error));
    }
    return text.items;
}

static const char **random_texts(rp_random *random, size_t count) {
    const char **texts = test_take(count, sizeof *texts);
    for (size_t i = 0; i < count; i++) texts[i] = random_text(random, 20);
    return texts;
}

static void tokens_are_the_text_without_its_spaces(void **state) {
    (void)state;
    rp_random random = {1};
    for (int round = 0; round < 10 * ROUNDS; round++) {
        const char *text = random_text(&random, 12), *at = text;
        rp_tokens tokens = {0};
        ASSERT_OK(rp_tokenize(test_pool(), text, &tokens, &test_error));
        for (size_t i = 0; i < tokens.count; i++) {
            const rp_token *token = &tokens.items[i];
            REQUIRE(token->length && token->text >= at && (*token->text & 0xc0) != 0x80);
            if (token->text > at + strspn(at, " \t\n")) fail_msg("text was lost from '%s'", text);
            if (i && token->text == at)
                assert_true(!token->spaced || at[-1] == '\n' || *at == '\n');
            at = rp_token_end(token);
        }
        assert_string_equal(at + strspn(at, " \t\n"), "");
    }
}

static void any_store_is_read_back(void **state) {
    (void)state;
    rp_random random = {2};
    for (int round = 0; round < 10; round++) {
        rp_section root, read;
        ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
        for (uint32_t i = rp_random_below(&random, 60); i; i--) {
            rp_stored tensor = {rp_random_below(&random, RP_F64 + 1), rp_random_below(&random, 9),
                                rp_random_below(&random, 4)};
            unsigned char *data = test_take(rp_stored_bytes(&tensor) + 1, 1);
            for (size_t j = 0; j < rp_stored_bytes(&tensor); j++)
                data[j] = (unsigned char)rp_random_next(&random);
            tensor.data = data;
            ASSERT_OK(rp_section_put(&root, random_text(&random, 4), tensor, &test_error));
        }
        ASSERT_OK(rp_store_write(root.store, scratch_path("store"), &test_error));
        ASSERT_OK(rp_store_read(test_pool(), scratch_path("store"), &read, &test_error));
        assert_int_equal(read.store->tensors.count, root.store->tensors.count);
        for (size_t i = 0; i < root.store->tensors.count; i++) {
            rp_stored written = root.store->tensors.items[i], found = written;
            ASSERT_OK(rp_section_get(&read, root.store->names.texts.items[i], &found, &test_error));
            assert_memory_equal(found.data, written.data, rp_stored_bytes(&written));
        }
    }
}

static double most_of(const char *measure) {
    static const char *const shares[] = {"Bleu",      "METEOR", "ROUGE",
                                         "Embedding", "Vector", "Greedy"};
    for (size_t i = 0; i < RP_COUNT(shares); i++)
        if (strncmp(measure, shares[i], strlen(shares[i])) == 0) return 1;
    return strcmp(measure, "CIDEr") == 0 ? 10 : INFINITY;
}

/* The second system gives a true reply, so no overlap measure can prefer the first. */
static void check_measure(const riposte_measure *measure) {
    double most = most_of(measure->name);
    bool cosine = most == 1 && !strchr("BMR", *measure->name);
    for (const riposte_estimate *one = measure->systems; one < measure->systems + 2; one++) {
        if (!(one->value >= -cosine - 1e-6 && one->value <= most + 1e-6))
            fail_msg("%s is %g", measure->name, one->value);
        assert_false(one->low > one->high || one->p < 0 || one->p > 1);
    }
    if (strcmp(measure->name, "ROUGE_L") == 0)
        assert_true(measure->systems[0].value <= measure->systems[1].value);
}

static void measures_keep_within_their_bounds(void **state) {
    (void)state;
    rp_random random = {3};
    const char *vectors = scratch_file("vectors", "the 1 0\nparcel -1 2\nlate 0 0\n. -3 -1\n");
    for (int round = 0; round < ROUNDS; round++) {
        size_t count = 1 + rp_random_below(&random, 5);
        riposte_texts *references = test_take(count, sizeof *references);
        const char **truths = test_take(count, sizeof *truths);
        for (size_t i = 0; i < count; i++) {
            references[i] =
                (riposte_texts){random_texts(&random, 3), 1 + rp_random_below(&random, 3)};
            truths[i] = references[i].items[0];
        }
        riposte_texts systems[] = {{random_texts(&random, count), count}, {truths, count}};
        riposte_score_options options = {.no_meteor = round % 25,
                                         .tokenize = round % 2,
                                         .vectors = vectors,
                                         .resamples = 20,
                                         .threads = 1};
        riposte_results *results;
        ASSERT_OK(riposte_score(systems, 2, references, count, &options, &results, &test_error));
        REQUIRE(results->measure_count >= 6);
        for (size_t i = 0; i < results->measure_count; i++) check_measure(&results->measures[i]);
        riposte_results_free(results);

        double expected[5];
        ASSERT_OK(riposte_expected_bleu(systems[0], NULL, round % 2, expected, &test_error));
        for (size_t i = 0; i < count; i++) assert_true(expected[i] >= 0 && expected[i] <= 1 + 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_are_the_text_without_its_spaces),
        cmocka_unit_test(any_store_is_read_back),
        cmocka_unit_test(measures_keep_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
