/* Characters and capitals in UTF-8. A byte that is not UTF-8 counts as one caseless character. */
#ifndef RP_TEXT_LETTERS_H
#define RP_TEXT_LETTERS_H

#include "base/lexicon.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

/* Reads a character of NUL-terminated text and steps past it. */
static inline UChar32 rp_next_character(const char **text) {
    int32_t length = 0;
    UChar32 character;
    U8_NEXT_OR_FFFD((const uint8_t *)*text, length, -1, character);
    *text += length;
    return character;
}

static inline UChar32 rp_first_character(const char *text) {
    return rp_next_character(&text);
}

static inline bool rp_is_digit(UChar32 character) {
    return character < 0x80 ? character >= '0' && character <= '9' : u_isdigit(character);
}

size_t rp_count_characters(rp_span text);

typedef enum {
    RP_CASELESS,
    RP_LOWER_CASE,
    RP_CAPITALISED,  /* Priya, McGee, I */
    RP_UPPER_CASE,   /* two capitals or more, and nothing in lower case */
    RP_INNER_CAPITAL /* iPhone */
} rp_capitals;

rp_capitals rp_capitals_of(rp_span text);

typedef enum { RP_LOWER_ALL, RP_RAISE_ALL, RP_RAISE_FIRST } rp_recasing;

/* Lowering also straightens apostrophes, so that a word has one lower-case form. */
riposte_status rp_append_recased(rp_pool *pool, rp_buffer *buffer, rp_span text,
                                 rp_recasing recasing, riposte_error *error);

/* Gives `text` itself where lowering changes nothing, else a copy in `pool`. */
riposte_status rp_lower(rp_pool *pool, rp_span text, rp_span *lower, riposte_error *error);

#endif
