/* METEOR's own tokens. */
#ifndef RP_METRICS_METEOR_WORDS_H
#define RP_METRICS_METEOR_WORDS_H

#include "metrics/corpus.h"

/* An rp_splitter. */
riposte_status rp_split_for_meteor(rp_pool *pool, const char *text, rp_spans *words,
                                   riposte_error *error);

bool rp_is_function_word(const char *word);

#endif
