/* Setting conversations aside to judge training by. */
#ifndef RP_AGENT_SPLIT_H
#define RP_AGENT_SPLIT_H

#include "agent/shares.h"

size_t rp_count_examples(rp_dialogs dialogs);

/* Says of each dialog, over all ranks, whether it is set aside. The branches of a thread stay on
 * one side, as do equal dialogs. The choice depends only on what is said, so every system, seed and
 * file format gets the same one. */
riposte_status rp_choose_aside(rp_pool *pool, const rp_shares *shares, const bool **aside,
                               riposte_error *error);

/* Dialog i goes by `aside[i * stride]`. Both sides keep their order. */
riposte_status rp_part_dialogs(rp_pool *pool, rp_dialogs all, const bool *aside, size_t stride,
                               rp_dialogs *train, rp_dialogs *dev, riposte_error *error);

/* Both steps, for dialogs that are all at hand. */
riposte_status rp_set_aside(rp_pool *pool, rp_dialogs all, rp_dialogs *train, rp_dialogs *dev,
                            riposte_error *error);

#endif
