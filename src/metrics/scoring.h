/* Every measure of replies against references, in nlg-eval's order. */
#ifndef RP_METRICS_SCORING_H
#define RP_METRICS_SCORING_H

#include "metrics/embedding.h"
#include "metrics/overlap.h"

typedef struct {
    rp_comparison texts;
    const riposte_score_options *options;
    const rp_word_vectors *own_vectors; /* used where the options name no file; may be NULL */
    const rp_sentence_encoder *encoder; /* or NULL */
    rp_overlap *overlaps; /* or NULL; gets each reply's BLEU and CIDEr, system after system */
} rp_scoring;

riposte_status rp_add_text_measures(const rp_scoring *scoring, rp_results *results,
                                    riposte_error *error);

#endif
