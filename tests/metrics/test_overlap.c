#include "metrics/overlap.h"
#include "metrics/plain.h"

enum { ITEMS = 14 };

static double plain_weight(const rp_sentences *items, const uint32_t *gram, int order) {
    double holders = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        size_t uses = 0;
        for (size_t r = 0; r < items[i].count; r++)
            uses += plain_uses(items[i].items[r], gram, order);
        holders += uses > 0;
    }
    return log(ITEMS) - log(fmax(holders, 1));
}

/* The clipped product of two sentences' weights; of one with itself, its squared norm. */
static double plain_product(const rp_sentences *items, rp_sentence reply, rp_sentence reference,
                            int order) {
    double product = 0;
    for (size_t i = 0; i + order < reply.count; i++) {
        double weight = plain_weight(items, reply.ids + i, order);
        double own = (double)plain_uses(reply, reply.ids + i, order);
        double other = (double)plain_uses(reference, reply.ids + i, order);
        product += fmin(own, other) * other * weight * weight / own;
    }
    return product;
}

static double plain_cider(const rp_sentences *items, rp_sentence reply, rp_sentences references) {
    double sum = 0;
    for (size_t r = 0; r < references.count; r++) {
        rp_sentence truth = references.items[r];
        double gap = fmax((double)reply.count, 1) - fmax((double)truth.count, 1);
        for (int order = 0; order < RP_ORDERS; order++) {
            double norms = sqrt(plain_product(items, reply, reply, order) *
                                plain_product(items, truth, truth, order));
            if (norms > 0)
                sum += plain_product(items, reply, truth, order) / norms * exp(-gap * gap / 72);
        }
    }
    return 10 * sum / RP_ORDERS / (double)references.count;
}

static void agrees_with_plain_loops(void **state) {
    (void)state;
    for (uint32_t vocabulary = 1; vocabulary < 60; vocabulary += vocabulary / 2 + 1) {
        rp_random random = rp_random_seeded(2, vocabulary);
        rp_sentences items[ITEMS], replies = random_sentences(&random, ITEMS, 16, vocabulary + 1);
        uint32_t chosen[ITEMS];
        for (size_t i = 0; i < ITEMS; i++) {
            items[i] = random_sentences(&random, 1 + i % 3, 16, vocabulary);
            chosen[i] = rp_random_below(&random, ITEMS);
        }
        const rp_references *references;
        rp_overlap overlaps[ITEMS];
        ASSERT_OK(rp_references_prepare(test_pool(), items, ITEMS, &references, &test_error));
        ASSERT_OK(rp_overlap_measure(references, replies, chosen, overlaps, &test_error));
        for (size_t i = 0; i < ITEMS; i++) {
            rp_sentences truths = items[chosen[i]];
            ASSERT_NEAR(overlaps[i].cider, plain_cider(items, replies.items[i], truths), 1e-9);
            for (int order = 0; order < RP_ORDERS; order++)
                ASSERT_NEAR(overlaps[i].bleu.matches[order],
                            plain_matches(replies.items[i], truths, order), 0);
        }
    }
}

static void bleu_takes_the_shorter_of_two_closest_references(void **state) {
    (void)state;
    const uint32_t ids[] = {1, 2, 3, 4};
    rp_sentence truths[] = {{ids, 4}, {ids, 2}}, reply = {ids, 3};
    rp_sentences item = {truths, 2};
    const rp_references *references;
    rp_overlap overlap;
    ASSERT_OK(rp_references_prepare(test_pool(), &item, 1, &references, &test_error));
    ASSERT_OK(
        rp_overlap_measure(references, (rp_sentences){&reply, 1}, NULL, &overlap, &test_error));
    ASSERT_NEAR(overlap.bleu.reference_length, 2, 0);
    ASSERT_NEAR(rp_bleu(&overlap.bleu, 3), 1, 1e-8);
    ASSERT_NEAR(rp_bleu(&overlap.bleu, 4), pow(1e-6, 0.25), 1e-8); /* it has no 4-gram */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_plain_loops),
        cmocka_unit_test(bleu_takes_the_shorter_of_two_closest_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
