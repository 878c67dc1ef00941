/* A text's words alone, for telling whether two texts say the same. */
#ifndef RP_AGENT_WORDING_H
#define RP_AGENT_WORDING_H

#include "base/pool.h"

/* The words in folded case with a space on both sides of each, and no punctuation or
 * placeholders: " we re on it ". A symbol is a word, as is each letter of a script that has no
 * spaces. With no words it is " ". */
riposte_status rp_wording(rp_pool *pool, const char *text, const char **wording,
                          riposte_error *error);

#endif
