/*
 * Minimum Bayes risk with BLEU: the reply to choose is the one with the highest expected sentence
 * BLEU against replies that might be the true one.
 *
 * Sentence BLEU is smoothed by adding RP_MBR_SMOOTHING to the matches and the total of orders 2 to
 * 4. It is 1 for equal sentences and 0 for sentences with no word in common, or an empty one.
 */
#ifndef RP_METRICS_MBR_H
#define RP_METRICS_MBR_H

#include "metrics/sentence.h"

#define RP_MBR_SMOOTHING 1.0F

/* expected[c] is the weighted mean, over the references, of candidate c's BLEU. `weights` has one
 * number, 0 or more, for each reference, or is NULL for equal weights. Passing one array as both
 * candidates and references is the usual case, and faster. Starts no threads. */
riposte_status rp_mbr_expected_bleu(rp_sentences candidates, rp_sentences references,
                                    const double *weights, double *expected, riposte_error *error);

/* The instruction sets that the counting is compiled for. All give the same counts. */
typedef enum { RP_MBR_PLAIN, RP_MBR_AVX2, RP_MBR_AVX512 } rp_mbr_kernel;

rp_mbr_kernel rp_mbr_best_kernel(void);

/* The same with a kernel no later than the best. */
riposte_status rp_mbr_expected_bleu_with(rp_mbr_kernel kernel, rp_sentences candidates,
                                         rp_sentences references, const double *weights,
                                         double *expected, riposte_error *error);

#endif
