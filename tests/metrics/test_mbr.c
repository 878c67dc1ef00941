#include "metrics/mbr.h"
#include "metrics/plain.h"

static double plain_bleu(rp_sentence reply, rp_sentence reference) {
    if (!reply.count) return 0;
    double product = 1;
    for (int order = 0; order < RP_ORDERS; order++) {
        double added = order ? RP_MBR_SMOOTHING : 0;
        product *= (plain_matches(reply, (rp_sentences){&reference, 1}, order) + added) /
                   ((double)rp_gram_count(reply.count, order) + added);
    }
    return pow(product, 0.25) * exp(fmin(0, 1 - (double)reference.count / (double)reply.count));
}

static void check_every_kernel(rp_random *random, rp_sentences candidates,
                               rp_sentences references) {
    double *weights = test_take(references.count, sizeof *weights), total = 0;
    for (size_t r = 0; r < references.count; r++) total += weights[r] = rp_random_uniform(random);
    double *plain = test_take(candidates.count, sizeof *plain);
    for (size_t c = 0; c < candidates.count; c++)
        for (size_t r = 0; r < references.count; r++)
            plain[c] += plain_bleu(candidates.items[c], references.items[r]) * weights[r] / total;
    double *expected = test_take(candidates.count, sizeof *expected);
    for (rp_mbr_kernel kernel = RP_MBR_PLAIN; kernel <= rp_mbr_best_kernel(); kernel++) {
        ASSERT_OK(rp_mbr_expected_bleu_with(kernel, candidates, references, weights, expected,
                                            &test_error));
        for (size_t c = 0; c < candidates.count; c++) ASSERT_NEAR(expected[c], plain[c], 1e-6);
    }
}

static void agrees_with_plain_loops(void **state) {
    (void)state;
    const size_t counts[] = {1, 2, 63, 65, 130};
    const uint32_t vocabularies[] = {1, 4, 150};
    rp_random random = rp_random_seeded(1, 0);
    for (size_t i = 0; i < RP_COUNT(counts); i++)
        for (size_t v = 0; v < RP_COUNT(vocabularies); v++) {
            rp_sentences some = random_sentences(&random, counts[i], 12, vocabularies[v]);
            check_every_kernel(&random, some, some);
            check_every_kernel(&random, some, (rp_sentences){some.items, some.count / 2});
            check_every_kernel(&random, random_sentences(&random, 5, 90, vocabularies[v]), some);
        }
}

static void a_short_exact_reply_scores_one(void **state) {
    (void)state;
    const uint32_t ids[] = {7, 8, 9};
    rp_sentence replies[] = {{ids, 2}, {ids + 2, 1}, {ids, 0}};
    double expected[3];
    ASSERT_OK(rp_mbr_expected_bleu((rp_sentences){replies, 3}, (rp_sentences){replies, 1}, NULL,
                                   expected, &test_error));
    ASSERT_NEAR(expected[0], 1, 1e-6);
    ASSERT_NEAR(expected[1], 0, 0);
    ASSERT_NEAR(expected[2], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_plain_loops),
        cmocka_unit_test(a_short_exact_reply_scores_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
