/* Gives each distinct string a number, from 0 in order of arrival. Zeroed it is empty. */
#ifndef RP_BASE_LEXICON_H
#define RP_BASE_LEXICON_H

#include "base/numbering.h"

/* A piece of a longer text; not NUL-terminated. */
typedef struct {
    const char *text;
    size_t length;
} rp_span;

typedef RP_ARRAY(rp_span) rp_spans;

typedef struct {
    RP_ARRAY(const char *) texts; /* by number, NUL-terminated */
    rp_numbering hashes;
} rp_lexicon;

/* The string's number, or RP_ABSENT. */
uint32_t rp_lexicon_find(const rp_lexicon *lexicon, const char *text, size_t length);

/* A new string is copied, and gets the number `texts.count` had before the call. */
riposte_status rp_lexicon_add(rp_pool *pool, rp_lexicon *lexicon, const char *text, size_t length,
                              uint32_t *number, riposte_error *error);

/* Appends the pieces of `text` between runs of ASCII white space. */
riposte_status rp_split_on_spaces(rp_pool *pool, const char *text, rp_spans *words,
                                  riposte_error *error);

#endif
