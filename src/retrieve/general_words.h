/* Words that a request on any subject may hold. One team's logs cannot show which those are:
 * "please" is as common in them as the name of what the team sells. */
#ifndef RP_RETRIEVE_GENERAL_WORDS_H
#define RP_RETRIEVE_GENERAL_WORDS_H

#include "retrieve/features.h"

/* Adds each word's feature. */
riposte_status rp_general_words(rp_pool *pool, rp_numbering *features, riposte_error *error);

#endif
