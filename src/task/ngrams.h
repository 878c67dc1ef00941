/*
 * An n-gram model over clusters, with interpolated Witten-Bell smoothing. A history is any row of
 * numbers, oldest first; what follows it is one of `classes`.
 */
#ifndef RP_TASK_NGRAMS_H
#define RP_TASK_NGRAMS_H

#include "base/store.h"

enum { RP_USUAL_HISTORY = 7, RP_LONGEST_HISTORY = 64 };

/* Set `history` and `classes`, and zero the rest. */
typedef struct {
    uint32_t history, classes;
    rp_numbering contexts;
    rp_numbering events; /* a context's number above the class that followed */
    RP_ARRAY(uint32_t) counts;
} rp_ngram_counts;

/* Counts `next` after the whole dialog so far, of which only the end is used. */
riposte_status rp_ngrams_count(rp_pool *pool, rp_ngram_counts *counts, const uint32_t *before,
                               size_t length, uint32_t next, riposte_error *error);

riposte_status rp_ngrams_save(const rp_ngram_counts *counts, const rp_section *out,
                              riposte_error *error);

typedef struct {
    uint32_t history, classes;
    rp_numbering contexts;
    const uint32_t *starts;    /* of each context's followers, and their end */
    const uint32_t *followers; /* pairs of a class and its count */
} rp_ngrams;

riposte_status rp_ngrams_load(const rp_section *in, rp_ngrams *model, riposte_error *error);

/* Fills one probability for each class; none is 0. Returns how many clusters of history matched. */
size_t rp_ngrams_predict(const rp_ngrams *model, const uint32_t *before, size_t length,
                         float *probabilities);

#endif
