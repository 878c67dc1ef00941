/* Dialogs as word numbers: a context with <U> and <S> before each turn, and a reply. */
#ifndef RP_GENERATE_PAIRS_H
#define RP_GENERATE_PAIRS_H

#include "generate/vocabulary.h"
#include "nn/sequences.h"

/* Longer replies are learned and scored up to here. */
enum { RP_MOST_REPLY_WORDS = 256 };

typedef struct {
    const rp_vocabulary *vocabulary;
    const rp_style *style;
    int context_words; /* the newest are kept */
} rp_coder;

typedef struct {
    rp_phrase *contexts, *replies;
    size_t count;
} rp_pairs;

/* One pair for each agent turn. */
riposte_status rp_code_pairs(rp_pool *pool, const rp_coder *coder, rp_dialogs dialogs,
                             rp_pairs *pairs, riposte_error *error);

riposte_status rp_code_context(rp_pool *pool, const rp_coder *coder, const riposte_dialog *dialog,
                               rp_phrase *context, riposte_error *error);
riposte_status rp_code_reply(rp_pool *pool, const rp_coder *coder, const char *text,
                             rp_phrase *reply, riposte_error *error);
riposte_status rp_decode_reply(rp_pool *pool, const rp_coder *coder, rp_phrase reply,
                               const char **text, riposte_error *error);

static inline rp_pairs rp_pairs_slice(rp_pairs pairs, size_t first, size_t most) {
    return (rp_pairs){pairs.contexts + first, pairs.replies + first,
                      RP_MIN(most, pairs.count - first)};
}

riposte_status rp_pairs_pick(rp_pool *pool, rp_pairs pairs, const uint32_t *indices, size_t count,
                             rp_pairs *picked, riposte_error *error);

/* Context words, reply words and one end for each reply. */
size_t rp_pairs_words(rp_pairs pairs);

#endif
