/* All that was said in some dialogs, as numbers of words. */
#ifndef RP_RETRIEVE_CORPUS_H
#define RP_RETRIEVE_CORPUS_H

#include "system/system.h"

typedef struct {
    rp_lexicon words;          /* commonest first */
    uint64_t *counts;          /* by word */
    RP_ARRAY(uint32_t) tokens; /* RP_ABSENT closes each turn */
} rp_corpus;

/* Leaves out the words seen fewer than `least_count` times; 0 chooses by the size of the text. */
riposte_status rp_corpus_read(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                              int least_count, rp_corpus *corpus, riposte_error *error);

#endif
