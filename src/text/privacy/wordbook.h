/* What is known of each word and value that may stay. Whatever is not in the book is hidden, so the
 * book holds nothing private, not even as a hash. */
#ifndef RP_TEXT_PRIVACY_WORDBOOK_H
#define RP_TEXT_PRIVACY_WORDBOOK_H

#include "base/span.h"
#include "text/privacy.h"
#include "text/privacy/cues.h"

/* A word's standing. */
enum {
    RP_STAYS = 1 << 0,
    RP_STAYS_CAPITALISED = 1 << 1, /* also where a capital would suggest a name */
    RP_ALSO_NAME = 1 << 2,         /* will, mark */
    RP_ONLY_ECHOED = 1 << 3,       /* agents say it when the customer has: a town, a model */
    RP_ENDS_CLAUSES = 1 << 4,
    RP_ENDS_NOTHING = 1 << 5,
    RP_PRECEDES_NAMES = 1 << 6, /* a greeting of this team */
    RP_KEPT = 1 << 7            /* on the caller's word */
};

typedef struct {
    uint32_t cues;
    uint8_t standing;
} rp_entry;

struct rp_privacy {
    rp_lexicon keys;
    RP_ARRAY(rp_entry) entries; /* by the number of the key */
    bool writes_capitals;       /* agents open their sentences with one */
    bool writes_stops;          /* and nearly always end their turns with one */
};

/* Fills an empty book with the cue words. */
riposte_status rp_wordbook_open(rp_pool *pool, rp_privacy *book, riposte_error *error);

/* Adds to what the book says of `key`. */
riposte_status rp_wordbook_add(rp_pool *pool, rp_privacy *book, rp_span key, rp_entry entry,
                               riposte_error *error);

static inline rp_entry rp_wordbook_find(const rp_privacy *book, rp_span key) {
    uint32_t number = rp_lexicon_find(&book->keys, key.text, key.length);
    return number == RP_ABSENT ? (rp_entry){0} : book->entries.items[number];
}

/* Writes the keys that stay. */
riposte_status rp_wordbook_save(const rp_privacy *book, const rp_section *out,
                                riposte_error *error);

#endif
