/* One model's replies, fit to send: filled in, and with none that is blocked, loops or repeats. */
#ifndef RP_AGENT_PROPOSE_H
#define RP_AGENT_PROPOSE_H

#include "agent/blocklist.h"

typedef struct {
    const riposte_model *model;
    void *scratch;
    const rp_blocklist *blocklist;
    const riposte_reply_options *options;
    rp_pool *pool; /* for the results */
} rp_proposer;

/* Fills one zeroed answer for each unmasked context. Where replies get dropped, the system is asked
 * again for more. */
riposte_status rp_propose(const rp_proposer *proposer, rp_dialogs contexts, riposte_answer *answers,
                          riposte_error *error);

/* Equal for replies that say the same and make the same call. */
uint64_t rp_reply_key(const riposte_reply *reply, const char *wording);

#endif
