/* ROUGE-L, as nlg-eval defines it. */
#ifndef RP_METRICS_ROUGE_H
#define RP_METRICS_ROUGE_H

#include "metrics/corpus.h"
#include "metrics/results.h"

/* `corpus` is the comparison split at white space. */
riposte_status rp_add_rouge(const rp_comparison *comparison, const rp_corpus *corpus,
                            rp_results *results, riposte_error *error);

#endif
