/* The training pairs, numbered over all ranks. Each rank holds a run of them. */
#ifndef RP_GENERATE_STOCK_H
#define RP_GENERATE_STOCK_H

#include "base/team.h"
#include "generate/pairs.h"

typedef struct {
    const riposte_team *team;
    rp_pairs own;
    rp_slice place; /* of `own` */
    size_t count;
    uint64_t hash; /* the same however the pairs are shared out */
} rp_stock;

riposte_status rp_stock_open(const riposte_team *team, rp_pairs own, rp_stock *stock,
                             riposte_error *error);

/* Gives every rank the same pairs, wherever they lie. */
riposte_status rp_stock_fetch(rp_pool *pool, const rp_stock *stock, const uint32_t *numbers,
                              size_t count, rp_pairs *pairs, riposte_error *error);

riposte_status rp_stock_context_lengths(rp_pool *pool, const rp_stock *stock, const int **lengths,
                                        riposte_error *error);

#endif
