/* Logs that lie in shares over the ranks of a team, in the ranks' order. */
#ifndef RP_AGENT_SHARES_H
#define RP_AGENT_SHARES_H

#include "base/team.h"
#include "system/system.h"

typedef struct {
    const riposte_team *team;
    rp_dialogs own;
    rp_slice place; /* of `own` */
    size_t total;
} rp_shares;

riposte_status rp_shares_open(const riposte_team *team, rp_dialogs own, rp_shares *shares,
                              riposte_error *error);

/* Brings every `stride`th dialog to the first rank, or to all. The others get none. */
riposte_status rp_shares_gather(rp_pool *pool, const rp_shares *shares, size_t stride, bool to_all,
                                rp_dialogs *gathered, riposte_error *error);

/* Gives every rank the first one's vectors. */
riposte_status rp_follow_vectors(rp_pool *pool, const riposte_team *team, rp_word_vectors *vectors,
                                 riposte_error *error);

#endif
