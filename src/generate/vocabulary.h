/* A generator's words. The symbols come first, then the words that agents wrote, then the rest. */
#ifndef RP_GENERATE_VOCABULARY_H
#define RP_GENERATE_VOCABULARY_H

#include "system/system.h"

enum { RP_UNKNOWN, RP_END, RP_USER_MARK, RP_AGENT_MARK, RP_FIRST_WORD };

typedef struct {
    rp_lexicon words;
    int reply_words; /* only words below this number are ever generated */
} rp_vocabulary;

/* Takes the `size` commonest words, symbols included, and besides them all of `earlier` (or NULL).
 */
riposte_status rp_vocabulary_learn(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                                   int size, const rp_vocabulary *earlier, const riposte_team *team,
                                   rp_vocabulary *vocabulary, riposte_error *error);

/* Text that spells a symbol is an unknown word. */
int rp_vocabulary_find(const rp_vocabulary *vocabulary, rp_span word);

static inline int rp_vocabulary_size(const rp_vocabulary *vocabulary) {
    return (int)vocabulary->words.texts.count;
}

riposte_status rp_vocabulary_save(const rp_vocabulary *vocabulary, const rp_section *out,
                                  riposte_error *error);
riposte_status rp_vocabulary_load(const rp_section *in, rp_vocabulary *vocabulary,
                                  riposte_error *error);

#endif
