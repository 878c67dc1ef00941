/*
 * Words that point at a detail, in the commoner languages. They only add to what is learned from
 * the logs, and matter most where the logs are few.
 */
#ifndef RP_TEXT_PRIVACY_CUES_H
#define RP_TEXT_PRIVACY_CUES_H

#include "base/lexicon.h"

enum {
    RP_CUE_GREETING = 1 << 0,
    RP_CUE_NEEDS_NAME = 1 << 1, /* a greeting that cannot stand alone */
    RP_CUE_THANKS = 1 << 2,
    RP_CUE_TITLE = 1 << 3,
    RP_CUE_TITLE_AFTER = 1 << 4,
    RP_CUE_NOT_NAME = 1 << 5,
    RP_CUE_CALENDAR = 1 << 6,
    RP_CUE_NAME = 1 << 7, /* the word "name" */
    RP_CUE_IS = 1 << 8,
    RP_CUE_CALLED = 1 << 9,
    RP_CUE_AM = 1 << 10,
    RP_CUE_MY = 1 << 11,
    RP_CUE_YOUR = 1 << 12, /* or an article */
    RP_CUE_SECRET = 1 << 13,
    RP_CUE_LABEL = 1 << 14,  /* what follows identifies somebody's order, account or the like */
    RP_CUE_NUMBER = 1 << 15, /* the word "number" */
    RP_CUE_ERROR = 1 << 16,
    RP_CUE_STREET = 1 << 17,
    RP_CUE_STREET_IF_CAPITALISED = 1 << 18,
    RP_CUE_STREET_FIRST = 1 << 19,
    RP_CUE_HOUSE = 1 << 20, /* follows a house number, in scripts without spaces */
    RP_CUE_CLOSING = 1 << 21,
    RP_CUE_BEFORE_CLOSING = 1 << 22,
    RP_CUE_GERMAN = 1 << 23, /* where a capital marks every noun */
    RP_CUE_MENU = 1 << 24,
    RP_CUE_FIELD = 1 << 25, /* names a blank in a template */
    RP_CUE_NAME_PARTICLE = 1 << 26,
    RP_CUE_SURNAME = 1 << 27,
    RP_CUE_PERSON = 1 << 28, /* a name may follow */
    RP_CUE_THING = 1 << 29,  /* the name before it is no person's */
    RP_CUE_DIGIT = 1 << 30
};

typedef struct {
    uint32_t cues;
    const char *words; /* lower case, with a space before and after each */
} rp_cue_list;

/* Ends with a list whose `words` is NULL. */
extern const rp_cue_list rp_cue_lists[];

bool rp_list_holds(const char *words, rp_span lower);

/* Which of the `wanted` cues a word has. It searches the lists: a wordbook is far faster. */
uint32_t rp_cues_of(rp_span lower, uint32_t wanted);

#endif
