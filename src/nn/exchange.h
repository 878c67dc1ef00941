/* Summing a network's gradients over the ranks of a team. Of a table, only the rows that some rank
 * used are sent. One rank alone has a NULL exchange, which every call accepts. */
#ifndef RP_NN_EXCHANGE_H
#define RP_NN_EXCHANGE_H

#include "base/team.h"
#include "nn/network.h"

typedef struct rp_exchange rp_exchange;

/* Also gives every rank the first one's weights. `network` must outlive `pool`. */
riposte_status rp_exchange_open(rp_pool *pool, const riposte_team *team, const rp_network *network,
                                rp_exchange **exchange, riposte_error *error);

/* Begins to sum, on another thread, the parameters whose names start with one of `layers`, a list
 * that ends with NULL. Until the finish, leave those gradients and the team alone. */
void rp_exchange_start(rp_exchange *exchange, const char *const *layers);

/* Waits for what was started, and sums the rest. */
riposte_status rp_exchange_finish(rp_exchange *exchange, riposte_error *error);

#endif
