/* Similarity by vectors: nlg-eval's three measures over words, and the cosine of whole sentences.
 */
#ifndef RP_METRICS_EMBEDDING_H
#define RP_METRICS_EMBEDDING_H

#include "metrics/corpus.h"
#include "metrics/results.h"
#include "metrics/word_vectors.h"

/* Treebank tokens, looked up in a file. */
riposte_status rp_add_embedding_from_file(const rp_comparison *comparison, const char *path,
                                          rp_results *results, riposte_error *error);

/* The corpus's own words, looked up in a model's vectors. */
riposte_status rp_add_embedding_from_model(const rp_corpus *corpus, const rp_word_vectors *vectors,
                                           rp_results *results, riposte_error *error);

/* Any number of threads may call `encode` at once. It fills a row of `width` for each text. */
typedef struct {
    riposte_status (*encode)(const void *encoder, riposte_texts texts, float *vectors,
                             riposte_error *error);
    const void *encoder;
    size_t width;
} rp_sentence_encoder;

riposte_status rp_add_skip_thought(const rp_comparison *comparison,
                                   const rp_sentence_encoder *encoder, rp_results *results,
                                   riposte_error *error);

#endif
