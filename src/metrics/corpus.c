#include "metrics/corpus.h"

#include "text/letters.h"

/* Steps past one character, and says whether Python's str.split would split at it. */
static inline bool take_space(const char **text) {
    unsigned char byte = (unsigned char)**text;
    if (byte >= 0x80) return u_isUWhiteSpace(rp_next_character(text));
    ++*text;
    return byte <= ' ' && (byte >= 0x1c || (byte >= '\t' && byte <= '\r'));
}

riposte_status rp_split_on_white_space(rp_pool *pool, const char *text, rp_spans *words,
                                       riposte_error *error) {
    for (const char *start = text;;) {
        const char *at = text;
        if (*at && !take_space(&text)) continue;
        if (at > start) RP_PUSH(pool, *words, (rp_span){start, (size_t)(at - start)});
        if (!*at) return RIPOSTE_OK;
        start = text;
    }
}

rp_span rp_trim(const char *text) {
    const char *start = NULL, *end = text;
    while (*text) {
        const char *at = text;
        if (take_space(&text)) continue;
        if (!start) start = at;
        end = text;
    }
    return start ? (rp_span){start, (size_t)(end - start)} : (rp_span){text, 0};
}

riposte_status rp_comparison_texts(rp_pool *pool, const rp_comparison *comparison,
                                   riposte_texts *texts, riposte_error *error) {
    RP_ARRAY(const char *) all = {0};
    for (size_t s = 0; s < comparison->system_count; s++)
        for (size_t i = 0; i < comparison->item_count; i++)
            RP_PUSH(pool, all, comparison->systems[s].items[i]);
    for (size_t i = 0; i < comparison->item_count; i++)
        for (size_t r = 0; r < comparison->references[i].count; r++)
            RP_PUSH(pool, all, comparison->references[i].items[r]);
    *texts = (riposte_texts){all.items, all.count};
    return RIPOSTE_OK;
}

riposte_status rp_sentences_of_texts(rp_pool *pool, riposte_texts texts, rp_splitter split,
                                     rp_lexicon *lexicon, rp_sentences *sentences,
                                     riposte_error *error) {
    enum { TEXTS_BETWEEN_FREEING = 256 };
    rp_sentence *made;
    RP_NEW(pool, made, texts.count);
    for (size_t first = 0; first < texts.count; first += TEXTS_BETWEEN_FREEING) {
        RP_SCOPED_POOL(scratch);
        rp_spans words = {0};
        for (size_t i = first; i < RP_MIN(first + TEXTS_BETWEEN_FREEING, texts.count); i++) {
            words.count = 0;
            RP_TRY(split(&scratch, texts.items[i], &words, error));
            RP_TRY(rp_sentence_of_words(pool, lexicon, words.items, words.count, &made[i], error));
        }
    }
    *sentences = (rp_sentences){made, texts.count};
    return RIPOSTE_OK;
}

riposte_status rp_corpus_make(rp_pool *pool, const rp_comparison *comparison, rp_splitter split,
                              rp_corpus *corpus, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    riposte_texts texts;
    rp_sentences *references;
    *corpus = (rp_corpus){comparison->item_count, comparison->system_count};
    RP_TRY(rp_comparison_texts(&scratch, comparison, &texts, error));
    RP_TRY(rp_sentences_of_texts(pool, texts, split, &corpus->words, &corpus->all, error));
    RP_NEW(pool, references, corpus->item_count);
    const rp_sentence *next = corpus->all.items + corpus->system_count * corpus->item_count;
    for (size_t i = 0; i < corpus->item_count; next += references[i++].count)
        references[i] = (rp_sentences){next, comparison->references[i].count};
    corpus->references = references;
    return RIPOSTE_OK;
}
