/* METEOR 1.5 for English (Denkowski and Lavie, 2014), with its normalisation on. */
#ifndef RP_METRICS_METEOR_METEOR_H
#define RP_METRICS_METEOR_METEOR_H

#include "metrics/corpus.h"
#include "metrics/results.h"

/* Leaves a note instead where WordNet is not installed or a text is too long, unless the options
 * name one of METEOR's files: then those are failures. */
riposte_status rp_add_meteor(const rp_comparison *comparison, const riposte_score_options *options,
                             rp_results *results, riposte_error *error);

#endif
