/* How much a system's replies differ from each other. */
#ifndef RP_METRICS_VARIETY_H
#define RP_METRICS_VARIETY_H

#include "metrics/corpus.h"
#include "metrics/results.h"

/* These get no intervals: resampling repeats items, which is just what they count. */
riposte_status rp_add_variety(const rp_corpus *corpus, rp_results *results, riposte_error *error);

#endif
