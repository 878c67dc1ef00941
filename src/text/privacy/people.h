/* People who are spoken of and never greeted, such as a colleague. Many customers may hear of one,
 * so being shared clears no such name. */
#ifndef RP_TEXT_PRIVACY_PEOPLE_H
#define RP_TEXT_PRIVACY_PEOPLE_H

#include "text/privacy/reading.h"

/* Common given names that are seldom anything else. It searches a long list. */
bool rp_is_given_name(rp_span lower);

/* Whether the word before makes a thing or a place of it: "your Emma mattress", "St Thomas". */
bool rp_stands_as_thing(const rp_item *item);

/* Whether a capitalised word stands where a person would: "passed to Oke", "Oke will ring you". */
bool rp_stands_as_person(const rp_item *item);

#endif
