/* What the retriever sees of a context or a reply: a bag of hashed features. */
#ifndef RP_RETRIEVE_FEATURES_H
#define RP_RETRIEVE_FEATURES_H

#include "text/style.h"

enum { RP_MOST_FEATURES = 1536, RP_MOST_WORDS = 96 };

/* The customer's message and the reply share the first four kinds, which teaches the retriever
 * more than anything else: what a word means on one side, it nearly means on the other. */
typedef enum {
    RP_WORD,
    RP_PAIR,
    RP_LETTERS,    /* four characters of a word */
    RP_PHRASE,     /* three words, or two with a gap */
    RP_AGENT_WORD, /* of the agent's turn before */
    RP_AGENT_PAIR,
    RP_SHAPE, /* first and last words, length, and place in the dialog */
    RP_FEATURE_KINDS = 8
} rp_feature_kind;

static inline uint64_t rp_feature(uint64_t hash, rp_feature_kind kind) {
    return hash - hash % RP_FEATURE_KINDS + kind;
}

static inline rp_feature_kind rp_kind_of(uint64_t feature) {
    return (rp_feature_kind)(feature % RP_FEATURE_KINDS);
}

/* Set `pool` and `style`. It can be filled again and again. */
typedef struct {
    rp_pool *pool;
    const rp_style *style;
    rp_numbering features;
    size_t message_end; /* the features of the customer's last message come first, up to here */
    size_t words_read;  /* only ever added to */
    float weights[RP_MOST_FEATURES];
    uint64_t message_words[RP_MOST_WORDS]; /* the features of those that start with a letter */
    size_t message_word_count;
} rp_bag;

riposte_status rp_bag_of_context(rp_bag *bag, const riposte_dialog *context, riposte_error *error);
riposte_status rp_bag_of_reply(rp_bag *bag, const char *reply, riposte_error *error);

/* A token by itself, as `style` would give it. */
riposte_status rp_bag_of_word(rp_bag *bag, rp_span word, riposte_error *error);

#endif
