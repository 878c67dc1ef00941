#include "retrieve/corpus.h"

#include "base/best.h"

#include <string.h>

enum { USUAL_LEAST_COUNT = 5, TOKENS_FOR_EACH_COUNT = 20000 };

static riposte_status add_turn(rp_pool *pool, rp_pool *lexicon_pool, rp_lexicon *seen,
                               const rp_style *style, const char *text, rp_corpus *corpus,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    RP_TRY(rp_style_split(style, &scratch, text, &words, error));
    RP_RESERVE(pool, corpus->tokens, corpus->tokens.count + words.count + 1);
    for (size_t i = 0; i < words.count; i++)
        RP_TRY(rp_lexicon_add(lexicon_pool, seen, words.items[i].text, words.items[i].length,
                              &corpus->tokens.items[corpus->tokens.count++], error));
    corpus->tokens.items[corpus->tokens.count++] = RP_ABSENT;
    return RIPOSTE_OK;
}

static riposte_status keep_common(rp_pool *pool, const rp_lexicon *seen, uint64_t least_count,
                                  rp_corpus *corpus, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = seen->texts.count, kept = 0;
    uint64_t *counts;
    uint32_t *numbers, *tokens = corpus->tokens.items;
    rp_scored *order;
    RP_NEW(&scratch, counts, count);
    RP_NEW(&scratch, numbers, count);
    RP_NEW(&scratch, order, count);
    RP_NEW(pool, corpus->counts, count);
    for (size_t i = 0; i < corpus->tokens.count; i++)
        if (tokens[i] != RP_ABSENT) counts[tokens[i]]++;
    for (uint32_t i = 0; i < count; i++) order[i] = (rp_scored){(float)counts[i], i};
    rp_sort_scored(order, count);
    for (size_t i = 0; i < count && counts[order[i].index] >= least_count; i++) {
        const char *word = seen->texts.items[order[i].index];
        RP_TRY(rp_lexicon_add(pool, &corpus->words, word, strlen(word), &numbers[order[i].index],
                              error));
        corpus->counts[i] = counts[order[i].index];
    }
    for (size_t i = 0; i < corpus->tokens.count; i++) {
        if (tokens[i] == RP_ABSENT) tokens[kept++] = RP_ABSENT;
        else if (counts[tokens[i]] >= least_count) tokens[kept++] = numbers[tokens[i]];
    }
    corpus->tokens.count = kept;
    return RIPOSTE_OK;
}

riposte_status rp_corpus_read(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                              int least_count, rp_corpus *corpus, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_lexicon seen = {0};
    *corpus = (rp_corpus){0};
    for (size_t i = 0; i < dialogs.count; i++) {
        const riposte_turn *turns = dialogs.items[i].turns;
        for (size_t turn = 0; turn < dialogs.items[i].turn_count; turn++)
            if (turns[turn].role != RIPOSTE_TOOL)
                RP_TRY(add_turn(pool, &scratch, &seen, style, turns[turn].text, corpus, error));
    }
    size_t usual =
        RP_MIN(1 + corpus->tokens.count / TOKENS_FOR_EACH_COUNT, (size_t)USUAL_LEAST_COUNT);
    return keep_common(pool, &seen, least_count ? (size_t)least_count : usual, corpus, error);
}
