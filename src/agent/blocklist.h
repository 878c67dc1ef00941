/* Replies that must never be offered. */
#ifndef RP_AGENT_BLOCKLIST_H
#define RP_AGENT_BLOCKLIST_H

#include "agent/model.h"

/* Zeroed it blocks nothing. */
typedef struct {
    rp_pool pool;
    uint64_t hash;                  /* of the texts that it was made from */
    RP_ARRAY(const char *) phrases; /* wordings */
    RP_ARRAY(const char *) marks;   /* texts with no words */
    rp_lexicon patterns;            /* whole wordings, without customers' details */
} rp_blocklist;

/* Does nothing if the list is already that of `options`. */
riposte_status rp_blocklist_update(rp_blocklist *list, const riposte_model *const *models,
                                   size_t model_count, const riposte_reply_options *options,
                                   riposte_error *error);

/* `pattern` is the reply's wording without its placeholders, so that a reply blocked as one
 * customer saw it is blocked for all. */
bool rp_blocklist_holds(const rp_blocklist *list, const char *text, const char *wording,
                        const char *pattern);

#endif
