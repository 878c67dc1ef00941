/* Penn Treebank tokens, which nlg-eval looks up in the word vectors. Case is kept. */
#ifndef RP_METRICS_TREEBANK_H
#define RP_METRICS_TREEBANK_H

#include "metrics/corpus.h"

/* An rp_splitter. NLTK finds the ends of sentences with a trained model; here a full stop ends one
 * unless its word has another or is a usual abbreviation. */
riposte_status rp_split_as_treebank(rp_pool *pool, const char *text, rp_spans *words,
                                    riposte_error *error);

#endif
