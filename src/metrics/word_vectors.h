/* Word vectors, and the files that word2vec, GloVe and fastText keep them in. */
#ifndef RP_METRICS_WORD_VECTORS_H
#define RP_METRICS_WORD_VECTORS_H

#include "base/lexicon.h"

typedef struct {
    rp_lexicon words;
    size_t dimensions;
    const float *values; /* a row for each word, by its number */
    /* Set by reading alone, of all the file's vectors, kept or not. */
    const float *mean;
    size_t count_in_file;
} rp_word_vectors;

/* Reads a word and its numbers from each line, plain or gzip, under an optional "COUNT DIMENSIONS"
 * line; or word2vec's binary form, from a name that ends in .bin or .bin.gz. Keeps only the words
 * in `wanted`, unless that is NULL. Of a repeated word, the first vector counts. */
riposte_status rp_word_vectors_read(rp_pool *pool, const char *path, const rp_lexicon *wanted,
                                    rp_word_vectors *vectors, riposte_error *error);

/* Writes word2vec's text form, with six decimals. */
riposte_status rp_word_vectors_write(const rp_word_vectors *vectors, const char *path,
                                     riposte_error *error);

#endif
