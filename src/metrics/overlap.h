/*
 * BLEU and CIDEr over token ids, as nlg-eval defines them. The references are prepared once; any
 * number of replies can then be measured against any item's.
 */
#ifndef RP_METRICS_OVERLAP_H
#define RP_METRICS_OVERLAP_H

#include "metrics/sentence.h"

/* Read-only once prepared. */
typedef struct rp_references rp_references;

/* items[i] holds item i's references, one or more. They must outlive the result. */
riposte_status rp_references_prepare(rp_pool *pool, const rp_sentences *items, size_t count,
                                     const rp_references **references, riposte_error *error);

/* The same with one reference for each item. */
riposte_status rp_references_prepare_single(rp_pool *pool, rp_sentences truths,
                                            const rp_references **references, riposte_error *error);

/* What BLEU is made from. A corpus's counts are the sums of its items'. */
typedef struct {
    double matches[RP_ORDERS], totals[RP_ORDERS];
    double reference_length;
} rp_bleu_counts;

typedef struct {
    rp_bleu_counts bleu;
    double cider; /* a corpus's is the mean of its items' */
} rp_overlap;

/* Measures each reply against the references of one item: reply i's item is items[i], or i where
 * `items` is NULL. Starts no threads. */
riposte_status rp_overlap_measure(const rp_references *references, rp_sentences replies,
                                  const uint32_t *items, rp_overlap *overlaps,
                                  riposte_error *error);

/* The corpus's BLEU counts and CIDEr. */
rp_overlap rp_overlap_total(const rp_overlap *overlaps, size_t count);

/* BLEU-1 to BLEU-4, by `orders`. */
double rp_bleu(const rp_bleu_counts *counts, int orders);

#endif
