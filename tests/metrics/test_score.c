#include "metrics/look_up.h"
#include "metrics/plain.h"
#include "metrics/treebank.h"

static const char *spell(rp_sentence sentence) {
    rp_buffer text = {0};
    for (size_t i = 0; i < sentence.count; i++)
        ASSERT_OK(
            rp_buffer_format(test_pool(), &text, &test_error, i ? " w%u" : "w%u", sentence.ids[i]));
    return text.count ? text.items : "";
}

static riposte_texts spell_all(rp_sentences sentences) {
    const char **texts = test_take(sentences.count, sizeof *texts);
    for (size_t i = 0; i < sentences.count; i++) texts[i] = spell(sentences.items[i]);
    return (riposte_texts){texts, sentences.count};
}

static const riposte_results *score(const riposte_texts *systems, size_t count,
                                    const riposte_texts *references,
                                    riposte_score_options options) {
    riposte_results *results;
    options.no_meteor = true;
    options.threads = RP_MAX(options.threads, 1);
    ASSERT_OK(
        riposte_score(systems, count, references, systems->count, &options, &results, &test_error));
    return keep_results(results);
}

static const riposte_results *score_one(const char *reply, riposte_texts references,
                                        const char *vectors) {
    return score(&(riposte_texts){&reply, 1}, 1, &references,
                 (riposte_score_options){.vectors = vectors});
}

static riposte_texts *one_each(riposte_texts truths) {
    riposte_texts *references = test_take(truths.count, sizeof *references);
    for (size_t i = 0; i < truths.count; i++) references[i] = (riposte_texts){truths.items + i, 1};
    return references;
}

static double plain_common_length(rp_sentence a, rp_sentence b) {
    size_t width = b.count + 1, *table = test_take((a.count + 1) * width, sizeof *table);
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = 0; j < b.count; j++) {
            size_t *cell = table + i * width + j;
            cell[width + 1] = a.ids[i] == b.ids[j] ? *cell + 1 : RP_MAX(cell[1], cell[width]);
        }
    return (double)table[a.count * width + b.count];
}

static void rouge_agrees_with_the_plain_table(void **state) {
    (void)state;
    rp_random random = rp_random_seeded(4, 0);
    for (uint32_t trial = 0; trial < 40; trial++) {
        rp_sentence reply = *random_sentences(&random, 1, 200, 1 + trial * trial / 8).items;
        rp_sentences truths = random_sentences(&random, 3, 150, 2 + trial);
        double precision = 0, recall = 0;
        for (size_t r = 0; r < truths.count; r++) {
            double common = plain_common_length(reply, truths.items[r]);
            precision = fmax(precision, common / (double)reply.count);
            recall = fmax(recall, common / (double)truths.items[r].count);
        }
        double plain = precision ? 2.44 * precision * recall / (recall + 1.44 * precision) : 0;
        ASSERT_NEAR(measured(score_one(spell(reply), spell_all(truths), NULL), "ROUGE_L"), plain,
                    1e-12);
    }
}

enum { WORDS = 9, KNOWN_WORDS = 7, DIMENSIONS = 37 };
static double vectors[WORDS][DIMENSIONS];

static const char *write_vectors(rp_random *random) {
    rp_buffer text = {0};
    for (int w = 0; w < KNOWN_WORDS; w++) {
        ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, "\nw%d", w));
        for (int d = 0; d < DIMENSIONS; d++) {
            vectors[w][d] = rp_random_normal(random);
            ASSERT_OK(rp_buffer_format(test_pool(), &text, &test_error, " %.9g", vectors[w][d]));
            for (int unknown = KNOWN_WORDS; unknown < WORDS; unknown++)
                vectors[unknown][d] += vectors[w][d] / KNOWN_WORDS;
        }
    }
    return scratch_file("vectors.txt", text.items);
}

static double plain_cosine(const double *a, const double *b) {
    double ab = 0, aa = 0, bb = 0;
    for (int d = 0; d < DIMENSIONS; d++) ab += a[d] * b[d], aa += a[d] * a[d], bb += b[d] * b[d];
    return aa && bb ? ab / sqrt(aa * bb) : 0;
}

static const double *pooled(rp_sentence sentence, bool extrema) {
    double *result = test_take(DIMENSIONS, sizeof *result);
    for (size_t i = 0; i < sentence.count; i++)
        for (int d = 0; d < DIMENSIONS; d++) {
            double value = vectors[sentence.ids[i]][d];
            if (!extrema) result[d] += value;
            else if (fabs(value) > fabs(result[d])) result[d] = value;
        }
    return result;
}

static double one_way_greedy(rp_sentence from, rp_sentence to) {
    double mean = 0;
    for (size_t i = 0; i < from.count && to.count; i++) {
        double best = -1;
        for (size_t j = 0; j < to.count; j++)
            best = fmax(best, plain_cosine(vectors[from.ids[i]], vectors[to.ids[j]]));
        mean += best / (double)from.count;
    }
    return mean;
}

static void embedding_measures_agree_with_plain_loops(void **state) {
    (void)state;
    enum { SYSTEMS = 3 };
    static const char *const names[] = {"EmbeddingAverageCosineSimilarity_other_vectors",
                                        "VectorExtremaCosineSimilarity_other_vectors",
                                        "GreedyMatchingScore_other_vectors"};
    rp_random random = rp_random_seeded(5, 0);
    riposte_score_options options = {.vectors = write_vectors(&random)};
    for (size_t trial = 0; trial < 30; trial++) {
        rp_sentences replies = random_sentences(&random, SYSTEMS, 6, WORDS);
        rp_sentences truths = random_sentences(&random, 1 + trial % 3, 6, WORDS);
        riposte_texts references = spell_all(truths);
        const riposte_results *results =
            score(one_each(spell_all(replies)), SYSTEMS, &references, options);
        for (size_t s = 0; s < SYSTEMS; s++) {
            double best[] = {-1, -1, -1};
            for (size_t r = 0; r < truths.count; r++) {
                rp_sentence a = replies.items[s], b = truths.items[r];
                best[0] = fmax(best[0], plain_cosine(pooled(a, false), pooled(b, false)));
                best[1] = fmax(best[1], plain_cosine(pooled(a, true), pooled(b, true)));
                best[2] = fmax(best[2], (one_way_greedy(a, b) + one_way_greedy(b, a)) / 2);
            }
            for (int m = 0; m < 3; m++)
                ASSERT_NEAR(find_measure(results, names[m])[s].value, best[m], 1e-5);
        }
    }
}

static void treebank_tokens_are_as_nltk_gives_them(void **state) {
    (void)state;
    rp_spans words = {0};
    rp_buffer joined = {0};
    ASSERT_OK(rp_split_as_treebank(
        test_pool(), "Dr. Lee can't pay $1,200: see <URL>. We cannot say \"it's e-mail\"... ok.",
        &words, &test_error));
    for (size_t i = 0; i < words.count; i++)
        ASSERT_OK(rp_buffer_format(test_pool(), &joined, &test_error, "%.*s ",
                                   (int)words.items[i].length, words.items[i].text));
    assert_string_equal(
        joined.items,
        "Dr. Lee ca n't pay $ 1,200 : see < URL > . We can not say `` it 's e-mail '' ... ok . ");
}

static void intervals_are_paired_and_as_wide_as_theory_says(void **state) {
    (void)state;
    enum { ITEMS = 400 };
    const char *truths[ITEMS], *half[ITEMS], *more[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        truths[i] = "yes";
        half[i] = i < 200 ? "yes" : "no";
        more[i] = i < 212 ? "yes" : "no";
    }
    riposte_texts systems[] = {{half, ITEMS}, {half, ITEMS}, {more, ITEMS}};
    riposte_texts *references = one_each((riposte_texts){truths, ITEMS});
    riposte_score_options options = {.resamples = 1000};
    const riposte_estimate *rouge = find_measure(score(systems, 3, references, options), "ROUGE_L");
    ASSERT_NEAR(rouge[0].low, 0.5 - 1.96 * 0.025, 0.006);
    ASSERT_NEAR(rouge[0].high, 0.5 + 1.96 * 0.025, 0.006);
    ASSERT_NEAR(rouge[1].gain_high - rouge[1].gain_low, 0, 0);
    ASSERT_NEAR(rouge[1].p, 1, 0);
    assert_true(rouge[2].low < rouge[0].value); /* only the pairing shows the lead */
    assert_true(rouge[2].gain_low > 0 && rouge[2].p < 0.01);

    options.threads = 2;
    assert_memory_equal(rouge, find_measure(score(systems, 3, references, options), "ROUGE_L"),
                        3 * sizeof *rouge);
}

static void cider_of_one_item_is_zero_with_the_reason(void **state) {
    (void)state;
    const char *text = "please send us your order number";
    const riposte_results *results = score_one(text, (riposte_texts){&text, 1}, NULL);
    ASSERT_NEAR(measured(results, "CIDEr"), 0, 0);
    assert_non_null(strstr(results->notes.items[0], "single item"));
}

static void counts_variety(void **state) {
    (void)state;
    const char *replies[] = {"a b a", "a  b a ", "c", "", "a b a"};
    riposte_texts system = {replies, RP_COUNT(replies)};
    const riposte_results *results =
        score(&system, 1, one_each(system), (riposte_score_options){0});
    ASSERT_NEAR(measured(results, "distinct_1"), 3.0 / 10, 1e-12);
    ASSERT_NEAR(measured(results, "distinct_2"), 2.0 / 6, 1e-12);
    ASSERT_NEAR(measured(results, "distinct_replies"), 3.0 / 5, 1e-12);
    ASSERT_NEAR(measured(results, "commonest_reply_share"), 3.0 / 5, 1e-12);
}

static void takes_300000_items_with_different_numbers_of_references(void **state) {
    (void)state;
    enum { ITEMS = 300000, TEXTS = 1000 };
    rp_random random = rp_random_seeded(6, 0);
    riposte_texts texts = spell_all(random_sentences(&random, TEXTS + 2, 4, 50));
    const char **replies = test_take(ITEMS, sizeof *replies);
    riposte_texts *references = test_take(ITEMS, sizeof *references);
    for (size_t i = 0; i < ITEMS; i++) {
        references[i] = (riposte_texts){texts.items + i % TEXTS, 1 + i % 3};
        replies[i] = references[i].items[i % 3];
    }
    const riposte_results *results =
        score(&(riposte_texts){replies, ITEMS}, 1, references, (riposte_score_options){0});
    ASSERT_NEAR(measured(results, "Bleu_4"), 1, 1e-9);
    ASSERT_NEAR(measured(results, "ROUGE_L"), 1, 1e-9);
}

static void wrong_calls_are_refused(void **state) {
    (void)state;
    const char *texts[] = {"a", "b"};
    riposte_texts two = {texts, 2}, references[] = {{texts, 1}, {texts, 0}};
    riposte_results *results;
    double expected[2];
    ASSERT_FAILS(riposte_score(&two, 1, references, 1, NULL, &results, &test_error),
                 "has 2 replies");
    ASSERT_FAILS(riposte_score(&two, 1, references, 2, NULL, &results, &test_error),
                 "item 2 has no reference");
    ASSERT_FAILS(riposte_expected_bleu(two, (double[]){1, NAN}, false, expected, &test_error),
                 "weight 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rouge_agrees_with_the_plain_table),
        cmocka_unit_test(embedding_measures_agree_with_plain_loops),
        cmocka_unit_test(treebank_tokens_are_as_nltk_gives_them),
        cmocka_unit_test(intervals_are_paired_and_as_wide_as_theory_says),
        cmocka_unit_test(cider_of_one_item_is_zero_with_the_reason),
        cmocka_unit_test(counts_variety),
        cmocka_unit_test(takes_300000_items_with_different_numbers_of_references),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
