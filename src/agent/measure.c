#include "agent/measure.h"

#include "metrics/mbr.h"
#include "text/layout.h"

/* An rp_splitter that gives the tokens that the models see. */
static riposte_status split_as_models_do(rp_pool *pool, const char *text, rp_spans *words,
                                         riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_tokens tokens = {0};
    RP_TRY(rp_tokenize(&scratch, text, &tokens, error));
    RP_RESERVE(pool, *words, words->count + tokens.count);
    for (size_t i = 0; i < tokens.count; i++)
        RP_TRY(rp_layout_word(pool, &tokens.items[i], &words->items[words->count++], error));
    return RIPOSTE_OK;
}

static riposte_status tokenize_text(rp_pool *pool, const char *text, const char **tokenized,
                                    riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    rp_buffer line = {0};
    RP_TRY(split_as_models_do(&scratch, text, &words, error));
    for (size_t i = 0; i < words.count; i++) {
        RP_TRY(rp_buffer_append(&scratch, &line, " ", i > 0, error));
        RP_TRY(
            rp_buffer_append(&scratch, &line, words.items[i].text, words.items[i].length, error));
    }
    RP_NEED(*tokenized = rp_pool_copy(pool, line.items, line.count));
    return RIPOSTE_OK;
}

static riposte_status tokenize_lists(rp_pool *pool, const riposte_texts **lists, size_t count,
                                     riposte_error *error) {
    riposte_texts *made;
    RP_NEW(pool, made, count);
    for (size_t l = 0; l < count; l++) {
        riposte_texts list = (*lists)[l];
        const char **texts;
        RP_NEW(pool, texts, list.count);
        for (size_t i = 0; i < list.count; i++)
            RP_TRY(tokenize_text(pool, list.items[i], &texts[i], error));
        made[l] = (riposte_texts){texts, list.count};
    }
    *lists = made;
    return RIPOSTE_OK;
}

riposte_status rp_measure_texts(rp_scoring scoring, rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    if (scoring.options->tokenize) {
        RP_TRY(tokenize_lists(&pool, &scoring.texts.systems, scoring.texts.system_count, error));
        RP_TRY(tokenize_lists(&pool, &scoring.texts.references, scoring.texts.item_count, error));
    }
    return rp_add_text_measures(&scoring, results, error);
}

riposte_status rp_finish_results(riposte_status status, rp_results *made,
                                 riposte_results **results) {
    if (status != RIPOSTE_OK) riposte_results_free(&made->shown);
    *results = status == RIPOSTE_OK ? &made->shown : NULL;
    return status;
}

static riposte_status check_comparison(const rp_comparison *texts, riposte_error *error) {
    if (!texts->system_count || !texts->item_count || texts->item_count >= RP_ABSENT)
        return RP_FAIL(RIPOSTE_BAD_CALL, "there is nothing to score; give at least one reply");
    for (size_t s = 0; s < texts->system_count; s++)
        if (texts->systems[s].count != texts->item_count)
            return RP_FAIL(RIPOSTE_BAD_CALL,
                           "system %zu has %zu replies; give one for each of the %zu items", s + 1,
                           texts->systems[s].count, texts->item_count);
    for (size_t i = 0; i < texts->item_count; i++)
        if (!texts->references[i].count)
            return RP_FAIL(RIPOSTE_BAD_INPUT, "item %zu has no reference; give it one", i + 1);
    return RIPOSTE_OK;
}

riposte_status riposte_score(const riposte_texts *systems, size_t system_count,
                             const riposte_texts *references, size_t item_count,
                             const riposte_score_options *options, riposte_results **results,
                             riposte_error *error) {
    static const riposte_score_options defaults;
    RP_SCOPED_POOL(pool);
    rp_scoring scoring = {{systems, system_count, references, item_count},
                          options ? options : &defaults};
    rp_results *made;
    *results = NULL;
    RP_TRY(check_comparison(&scoring.texts, error));
    RP_TRY(rp_encoder_read(&pool, scoring.options->encoder, &scoring.encoder, error));
    RP_TRY(rp_results_create(system_count, scoring.options, &made, error));
    made->shown.item_count = item_count;
    return rp_finish_results(rp_measure_texts(scoring, made, error), made, results);
}

riposte_status riposte_expected_bleu(riposte_texts replies, const double *weights, bool tokenize,
                                     double *expected, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    for (size_t i = 0; weights && i < replies.count; i++)
        if (!(weights[i] >= 0) || isinf(weights[i]))
            return RP_FAIL(RIPOSTE_BAD_CALL, "weight %zu is %g; give 0 or more", i + 1, weights[i]);
    rp_lexicon words = {0};
    rp_sentences sentences;
    RP_TRY(rp_sentences_of_texts(&pool, replies,
                                 tokenize ? split_as_models_do : rp_split_on_white_space, &words,
                                 &sentences, error));
    return rp_mbr_expected_bleu(sentences, sentences, weights, expected, error);
}
