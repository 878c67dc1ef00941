/*
 * Words as the task engine compares them: by a hash that ignores capitals and the way in which a
 * number is written. Hyphens and apostrophes part words, so a value is found inside "Ann's".
 */
#ifndef RP_TASK_TERMS_H
#define RP_TASK_TERMS_H

#include "base/span.h"

typedef enum {
    RP_TERM_LOWER,
    RP_TERM_CAPITAL,
    RP_TERM_FIGURE, /* starts with a digit: 1,290 or 7:30pm */
    RP_TERM_MIXED,  /* letters, then a digit somewhere */
    RP_TERM_MARK
} rp_term_shape;

typedef struct {
    uint64_t hash;
    uint32_t start, end; /* bytes in its text */
    uint8_t shape;
    bool plain; /* a word that many dialogs use outside their values; set with the mentions */
} rp_term;

/* Reads the term at or after `*at` and steps past it. False at the end of the text. */
bool rp_next_term(rp_span text, size_t *at, rp_term *term);

static inline uint64_t rp_term_bit(const rp_term *term) {
    return term->shape == RP_TERM_MARK ? 0 : (uint64_t)1 << (term->hash >> 32) % 64;
}

/* Whether a text has each of the terms, marks aside. */
bool rp_has_terms(rp_span text, const rp_term *terms, size_t count);

/* Two spellings of a value have one key. A key of 0 is no value. */
typedef struct {
    uint64_t key;
    rp_span text;
} rp_value;

rp_value rp_value_of(rp_span text);

/* Builds keys and features. A phrase's key joins its terms, but for marks, starting from 0. */
static inline uint64_t rp_join(uint64_t first, uint64_t second) {
    uint64_t mixed = (first * 0x9e3779b97f4a7c15U + second + 1) * 0xbf58476d1ce4e5b9U;
    return mixed ^ mixed >> 29;
}

static inline uint64_t rp_key_of(const char *text) {
    return rp_value_of(rp_span_of(text)).key;
}

/* For "%.*s". */
#define RP_SHOW(span) (int)(span).length, (span).text

enum { RP_FIGURE_BYTES = 48 };

/* Copies a figure without its thousands separators and with a decimal point. False if too long. */
bool rp_plain_figure(rp_span figure, char plain[RP_FIGURE_BYTES]);

/* The Levenshtein distance in words. `row` has room for `b_count + 1` numbers. */
size_t rp_word_distance(const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                        size_t *row);

#endif
