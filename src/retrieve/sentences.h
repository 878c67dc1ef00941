/* Cutting a reply into sentences, and joining sentences into a reply. */
#ifndef RP_RETRIEVE_SENTENCES_H
#define RP_RETRIEVE_SENTENCES_H

#include "base/lexicon.h"

typedef struct {
    rp_span text; /* without white space at its ends */
    bool stops;   /* it ends with a full stop or the like, so another may follow it */
} rp_sentence_text;

typedef RP_ARRAY(rp_sentence_text) rp_sentence_texts;

/* Appends the sentences. Where a stop may belong to an abbreviation, the sentence goes on. */
riposte_status rp_split_sentences(rp_pool *pool, const char *text, rp_sentence_texts *sentences,
                                  riposte_error *error);

/* Appends a sentence, after a space unless the one before ends with a full-width mark. */
riposte_status rp_append_sentence(rp_pool *pool, rp_buffer *reply, const char *sentence,
                                  riposte_error *error);

#endif
