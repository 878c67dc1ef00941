/* A turn as privacy sees it: words and whole values, each with what its shape and place suggest.
 * Learning, masking and filling all read turns this way, and so cannot disagree. */
#ifndef RP_TEXT_PRIVACY_READING_H
#define RP_TEXT_PRIVACY_READING_H

#include "text/letters.h"
#include "text/privacy/wordbook.h"

typedef enum {
    RP_NO_VALUE,
    RP_VALUE_NUMBER,    /* up to four digits, perhaps with a letter or a unit */
    RP_VALUE_REFERENCE, /* a longer number or code */
    RP_VALUE_AMOUNT,
    RP_VALUE_TIME,
    RP_VALUE_DATE,
    RP_VALUE_PHONE,
    RP_VALUE_CARD,
    RP_VALUE_EMAIL,
    RP_VALUE_ADDRESS,
    RP_VALUE_LINK,
    RP_VALUE_HANDLE,
    RP_VALUE_BLANK, /* of a template or an earlier redaction; its key is a placeholder */
    RP_VALUE_KINDS
} rp_value_kind;

/* The kinds, as placeholders and variables call them. */
extern const char *const rp_value_names[RP_VALUE_KINDS];

/* How strongly its place says that a word is a name. */
typedef enum {
    RP_UNNAMED,
    RP_COULD_BE_NAME, /* so could any word */
    RP_HINTED_NAME,   /* this use cannot vouch for the word */
    RP_LIKELY_NAME,
    RP_SURELY_NAME
} rp_naming;

typedef enum { RP_SOMEBODY, RP_THE_CUSTOMER, RP_THE_AGENT, RP_A_SECRET } rp_bearer;

typedef struct {
    rp_token token;
    rp_span key; /* lower case; for a phone number, its digits */
    uint32_t cues;
    uint8_t standing, capitals, value, naming, bearer;
    uint8_t joins;  /* how many of the next items are part of this one, until they are merged */
    uint8_t street; /* of an address: the bytes before its town, or 0 */
    bool opens;     /* a sentence */
    bool proper;    /* it has a capital that only a proper name would have here */
    bool plain;     /* a value too small or round to tell anybody apart */
    bool labelled;  /* a value given as an order number or the like */
    bool technical; /* an error code or a version */
} rp_item;

/* So many empty line breaks lie on each side of a row, to spare the checks of bounds. */
enum { RP_ROW_MARGIN = 6 };

typedef struct {
    rp_item *items;
    size_t count;
    bool by_agent, has_capitals;
    bool starts_midway, stops_midway; /* it is a part of a longer message */
    rp_span signer;                   /* the name in the sign-off, if plain */
} rp_reading;

/* The row lives in `pool`. An agent's row ends before its sign-off. */
riposte_status rp_read_turn(const rp_privacy *book, rp_pool *pool, const riposte_turn *turn,
                            rp_reading *row, riposte_error *error);

/* Only the words, as they stand, placeholders too. Without a `book` they have no cues. */
riposte_status rp_read_words(const rp_privacy *book, rp_pool *pool, const char *text,
                             rp_reading *row, riposte_error *error);

/* The words of a speaker's name or address; those that could be a name have a `naming`. */
riposte_status rp_read_author(const rp_privacy *book, rp_pool *pool, const char *author,
                              rp_reading *row, riposte_error *error);

/* The steps of reading, in order. */
void rp_drop_sign_off(const rp_privacy *book, rp_reading *row);
void rp_find_spelled_contacts(rp_reading *row);
void rp_find_addresses(rp_reading *row);
void rp_find_values(rp_reading *row);
riposte_status rp_key_value(rp_pool *pool, rp_item *item, riposte_error *error);
void rp_find_names(rp_reading *row);

/* Makes the row end before `end`. */
void rp_end_row(rp_reading *row, const rp_item *end);

/* The word that says what a value is, as "order" does in "order number is #5"; or NULL. */
const rp_item *rp_label_of(const rp_item *item);

static inline bool rp_is_word(const rp_item *item) {
    return item->token.kind == RP_TOKEN_WORD && !item->value;
}

static inline bool rp_is_number(const rp_item *item) {
    return item->token.kind == RP_TOKEN_NUMBER;
}

static inline bool rp_is_mark(const rp_item *item, const char *any_of_ascii) {
    return item->token.kind == RP_TOKEN_MARK && strchr(any_of_ascii, item->token.text[0]);
}

static inline bool rp_is_comma(const rp_item *item) {
    return rp_token_is_comma(&item->token);
}

static inline bool rp_is_margin(const rp_item *item) {
    return item->token.length == 0;
}

static inline bool rp_key_is(const rp_item *item, const char *key) {
    return rp_span_is(item->key, key);
}

static inline bool rp_has_capital(const rp_item *item) {
    return item->capitals >= RP_CAPITALISED;
}

/* Whether the words before it have come to a halt. */
static inline bool rp_is_pause(const rp_item *item) {
    return rp_is_comma(item) || rp_token_ends_sentence(&item->token) ||
           item->token.kind == RP_TOKEN_EMOJI || (rp_is_mark(item, ":;-") && !item->value);
}

#endif
