/* The words for numbers, months and days in the language of the logs, from ICU's locale data. */
#ifndef RP_TASK_NUMERALS_H
#define RP_TASK_NUMERALS_H

#include "base/store.h"

typedef enum {
    RP_NO_NUMERAL,
    RP_CARDINAL,
    RP_ORDINAL,
    RP_ORDINAL_ENDING, /* the letters after a figure */
    RP_MONTH,          /* from 1 */
    RP_HALF_DAY,       /* 0 or 12 */
    RP_WEEKDAY,        /* 0 is Sunday, as in struct tm */
    RP_DAYS_AHEAD      /* 0 is today */
} rp_numeral_role;

typedef struct {
    rp_numeral_role role;
    uint32_t number;
} rp_numeral;

typedef struct {
    rp_numbering words;
    const uint32_t *meanings; /* a number above its role */
} rp_numerals;

/* Takes the language whose numerals are most used among `words`, the hashes of the logs' terms. */
riposte_status rp_numerals_learn(rp_pool *pool, const rp_numbering *words, rp_numerals *numerals,
                                 riposte_error *error);
riposte_status rp_numerals_save(const rp_numerals *numerals, const rp_section *out,
                                riposte_error *error);
riposte_status rp_numerals_load(const rp_section *in, rp_numerals *numerals, riposte_error *error);

rp_numeral rp_numeral_of(const rp_numerals *numerals, uint64_t hash);

/* The hash under which a short word is listed, whatever dots it has: "p.m." is "pm". */
uint64_t rp_undotted_hash(rp_span word);

#endif
