#include "retrieve/drafts.h"
#include "retrieve/sentences.h"
#include "support/check.h"

static const char *cut_and_marked(const char *text) {
    rp_sentence_texts sentences = {0};
    rp_buffer marked = {0};
    ASSERT_OK(rp_split_sentences(test_pool(), text, &sentences, &test_error));
    for (size_t i = 0; i < sentences.count; i++)
        ASSERT_OK(rp_buffer_format(
            test_pool(), &marked, &test_error, "%.*s%s", (int)sentences.items[i].text.length,
            sentences.items[i].text.text, sentences.items[i].stops ? "|" : ""));
    return marked.items ? marked.items : "";
}

static void sentences_end_at_stops_but_not_at_abbreviations(void **state) {
    (void)state;
    assert_string_equal(cut_and_marked("Hi!! 😊 Ask U.S. Customs. Bring 5 lbs. or less"),
                        "Hi!! 😊|Ask U.S. Customs.|Bring 5 lbs. or less");
    assert_string_equal(cut_and_marked("Say \"yes.\" See no. 5 now?"),
                        "Say \"yes.\"|See no. 5 now?|");
    assert_string_equal(cut_and_marked("sorry . we will check !"), "sorry .|we will check !|");
    assert_string_equal(cut_and_marked("谢谢。请稍等。"), "谢谢。|请稍等。|");
    assert_string_equal(cut_and_marked(""), "");
}

static void sentences_are_joined_as_their_script_wants(void **state) {
    (void)state;
    rp_buffer reply = {0};
    const char *sentences[] = {"Hi.", "谢谢。", "请稍等。"};
    for (size_t i = 0; i < RP_COUNT(sentences); i++)
        ASSERT_OK(rp_append_sentence(test_pool(), &reply, sentences[i], &test_error));
    assert_string_equal(reply.items, "Hi. 谢谢。请稍等。");
}

static const char *replies[] = {"sorry for this delay . gate nine is next to our lounge .",
                                "sorry for this delay . snow closed one runway overnight .",
                                "crews are still loading cargo . we will leave very soon .",
                                "fuel trucks got stuck outside . we will leave very soon .",
                                "your seat is confirmed . enjoy .",
                                "bags cost ten pounds each .",
                                "pets fly free in summer .",
                                "lunch comes with tea ."};

/* The best draft where the first four replies have these weights, and the first two have this
 * cosine to the others. */
static const char *best_reply(const float weights[4], float cosine) {
    rp_pool *pool = test_pool();
    rp_section root;
    rp_phrasebook book;
    rp_clashes clashes;
    rp_grams grams;
    rp_neighbour neighbours[4];
    rp_codes vectors;
    rp_drafting drafting = {&book, &clashes, &vectors, .neighbours = {neighbours, 4},
                            .most_whole = 4};
    rp_drafts drafts;
    size_t count = RP_COUNT(replies);
    for (uint32_t i = 0; i < 4; i++) neighbours[i] = (rp_neighbour){i, .weight = weights[i]};
    ASSERT_OK(rp_store_create(pool, &root, &test_error));
    ASSERT_OK(rp_codes_create(&root, count, RP_WIDTH_STEP, &vectors, &test_error));
    for (size_t i = 0; i < 4; i++) {
        float along = i < 2 ? cosine : 1;
        rp_codes_set(&vectors, i, (float[RP_WIDTH_STEP]){along, sqrtf(1 - along * along)});
    }
    ASSERT_OK(rp_phrasebook_build(&(rp_archive){replies, replies, count}, count,
                                  rp_style_pretokenized(), &root, &test_error));
    ASSERT_OK(rp_phrasebook_load(&root, count, &book, &test_error));
    ASSERT_OK(rp_clashes_learn(&book, &root, &test_error));
    ASSERT_OK(rp_clashes_load(&root, &book, &clashes, &test_error));
    ASSERT_OK(rp_grams_learn(&book, count, &root, &test_error));
    ASSERT_OK(rp_grams_load(&root, &grams, &test_error));
    ASSERT_OK(rp_forecast_open(pool, &book, &grams, &drafting.forecast, &test_error));
    ASSERT_OK(rp_forecast_make(drafting.forecast, drafting.neighbours, &test_error));
    ASSERT_OK(rp_drafts_make(pool, &drafting, &drafts, &test_error));
    if (drafts.items[0].example != RP_ABSENT) return replies[drafts.items[0].example];
    const char *text;
    ASSERT_OK(rp_draft_text(pool, &book, &drafts.items[0], &text, &test_error));
    return text;
}

static void what_the_neighbours_share_is_joined_within_a_subject(void **state) {
    (void)state;
    const float equal[] = {0.25F, 0.25F, 0.25F, 0.25F};
    const char *joined = "sorry for this delay . we will leave very soon .";
    assert_string_equal(best_reply(equal, 0.8F), joined);
    assert_string_not_equal(best_reply(equal, 0), joined);
}

static void a_sentence_that_points_back_is_never_stock(void **state) {
    (void)state;
    const char *texts[] = {"ask our agents . call them today . good luck .",
                           "ask your bank . call them today . good luck ."};
    rp_section root;
    rp_phrasebook book;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_phrasebook_build(&(rp_archive){texts, texts, 2}, 2, rp_style_pretokenized(), &root,
                                  &test_error));
    ASSERT_OK(rp_phrasebook_load(&root, 2, &book, &test_error));
    rp_list first = rp_list_at(&book.mended, 0);
    assert_false(book.traits[first.items[1]] & RP_STOCK);
    assert_true(book.traits[first.items[2]] & RP_STOCK);
}

static void a_reply_with_most_of_the_weight_stays_whole(void **state) {
    (void)state;
    assert_string_equal(best_reply((float[]){0.1F, 0.7F, 0.1F, 0.1F}, 1), replies[1]);
}

static void words_that_avoid_each_other_clash(void **state) {
    (void)state;
    const char *texts[400], *kinds[] = {"sorry . bye .", "hello . apologies .", "hello . bye ."};
    for (size_t i = 0; i < RP_COUNT(texts); i++) texts[i] = kinds[i % RP_COUNT(kinds)];
    rp_section root;
    rp_phrasebook book;
    rp_clashes clashes;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(rp_phrasebook_build(&(rp_archive){texts, texts, RP_COUNT(texts)}, RP_COUNT(texts),
                                  rp_style_pretokenized(), &root, &test_error));
    ASSERT_OK(rp_phrasebook_load(&root, RP_COUNT(texts), &book, &test_error));
    ASSERT_OK(rp_clashes_learn(&book, &root, &test_error));
    ASSERT_OK(rp_clashes_load(&root, &book, &clashes, &test_error));
    rp_list sorry = rp_list_at(&book.tokens, 0), bye = rp_list_at(&book.tokens, 1),
            apologies = rp_list_at(&book.tokens, 3);
    assert_true(rp_may_follow(&clashes, sorry, bye));
    assert_false(rp_may_follow(&clashes, sorry, apologies));
    assert_false(rp_may_follow(&clashes, sorry, sorry));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_end_at_stops_but_not_at_abbreviations),
        cmocka_unit_test(sentences_are_joined_as_their_script_wants),
        cmocka_unit_test(what_the_neighbours_share_is_joined_within_a_subject),
        cmocka_unit_test(a_sentence_that_points_back_is_never_stock),
        cmocka_unit_test(a_reply_with_most_of_the_weight_stays_whole),
        cmocka_unit_test(words_that_avoid_each_other_clash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
