/* Setting conversations aside to judge training by. */
#ifndef RP_AGENT_SPLIT_H
#define RP_AGENT_SPLIT_H

#include "system/system.h"

size_t rp_count_examples(rp_dialogs dialogs);

/* The branches of a thread stay on one side, as do equal dialogs. The choice depends only on what
 * is said, so every system, seed and file format gets the same one. Both sides keep their order. */
riposte_status rp_set_aside(rp_pool *pool, rp_dialogs all, rp_dialogs *train, rp_dialogs *dev,
                            riposte_error *error);

#endif
