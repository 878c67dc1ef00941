/* Going through a conversation turn by turn, and noting what it gives away. */
#ifndef RP_TEXT_PRIVACY_MASKING_H
#define RP_TEXT_PRIVACY_MASKING_H

#include "text/privacy/reading.h"

/* Before a kind: the agent supplied it, so no conversation can. */
#define RP_OTHER "other_"

/* What the conversation has shown of one word or value. */
typedef struct {
    const rp_item *customers; /* the customer's first use, or NULL */
    bool is_name, is_value;
    uint8_t bearer;
} rp_mention;

/* Zero all but the first three. */
typedef struct {
    const rp_privacy *book;
    rp_pool *pool;
    bool keeps_new_words;
    rp_numbering keys;             /* hashed */
    RP_ARRAY(rp_mention) mentions; /* by the number of the key */
} rp_masking;

/* Reads the next turn and notes what it gives away. */
riposte_status rp_masking_read(rp_masking *masking, const riposte_turn *turn, rp_reading *row,
                               riposte_error *error);

rp_mention rp_mention_of(const rp_masking *masking, const rp_item *item);

/* Whether the book clears a word as it is written. */
static inline bool rp_is_cleared(const rp_item *item) {
    return item->standing & (item->proper ? RP_STAYS_CAPITALISED : RP_STAYS) ||
           item->cues & RP_CUE_NOT_NAME;
}

/* Whether a word is hidden for being a name. */
bool rp_is_hidden_name(const rp_masking *masking, const rp_reading *row, const rp_item *item);

/* The kind of a value; also of a word that is a code, such as HAPTCQ. */
rp_value_kind rp_kind_of(const rp_item *item);

#endif
