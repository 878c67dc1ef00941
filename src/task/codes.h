/* Ids, e-mail addresses and phone numbers: values that are known by their form, not their words. */
#ifndef RP_TASK_CODES_H
#define RP_TASK_CODES_H

#include "task/transcript.h"

enum {
    RP_HAS_DIGIT = 1,
    RP_HAS_LETTER = 2,
    RP_HAS_AT = 4,
    RP_IS_ONE_WORD = 8,
    RP_OPENS_WITH_HASH = 16,
    RP_ALL_TRAITS = 31
};

/* Those of the above that hold for a value. Only ASCII letters count. */
unsigned rp_value_traits(rp_span text);

/* Whether any slot of text holds such values. */
bool rp_takes_codes(const rp_schema *schema);

/* The guess that runs from a term to the end of its word, or of a phone number. It has no value
 * unless it looks like a code. */
rp_mention rp_code_at(const rp_step *step, uint16_t first);

/* Whether a guess has a field's traits, and is no mere part of a code. */
bool rp_has_traits(const rp_step *step, const rp_mention *guess, unsigned traits);

#endif
