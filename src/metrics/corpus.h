/* Systems' replies and their references, as texts and as token ids. */
#ifndef RP_METRICS_CORPUS_H
#define RP_METRICS_CORPUS_H

#include "metrics/sentence.h"

typedef struct {
    const riposte_texts *systems; /* each with a reply for each item */
    size_t system_count;
    const riposte_texts *references; /* by item */
    size_t item_count;
} rp_comparison;

/* Appends the words of `text`. They point into it or into `pool`. */
typedef riposte_status (*rp_splitter)(rp_pool *pool, const char *text, rp_spans *words,
                                      riposte_error *error);

/* At runs of Unicode white space. */
riposte_status rp_split_on_white_space(rp_pool *pool, const char *text, rp_spans *words,
                                       riposte_error *error);

/* The text without white space at its ends. */
rp_span rp_trim(const char *text);

typedef struct {
    size_t item_count, system_count;
    rp_lexicon words;
    rp_sentences all;               /* the replies, system after system, and then the references */
    const rp_sentences *references; /* by item */
} rp_corpus;

/* The texts in the order of a corpus's `all`. */
riposte_status rp_comparison_texts(rp_pool *pool, const rp_comparison *comparison,
                                   riposte_texts *texts, riposte_error *error);

/* Splits texts and numbers their words. */
riposte_status rp_sentences_of_texts(rp_pool *pool, riposte_texts texts, rp_splitter split,
                                     rp_lexicon *lexicon, rp_sentences *sentences,
                                     riposte_error *error);

riposte_status rp_corpus_make(rp_pool *pool, const rp_comparison *comparison, rp_splitter split,
                              rp_corpus *corpus, riposte_error *error);

static inline rp_sentences rp_corpus_replies(const rp_corpus *corpus, size_t system) {
    return (rp_sentences){corpus->all.items + system * corpus->item_count, corpus->item_count};
}

#endif
