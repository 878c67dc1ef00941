/*
 * Choosing among a few outcomes by context. Each level looks at a narrower context than the one
 * before and holds only the exceptions to what the earlier ones choose, so the rules are few.
 */
#ifndef RP_TEXT_RULES_H
#define RP_TEXT_RULES_H

#include "base/store.h"

enum { RP_MOST_OUTCOMES = 8 };

typedef struct {
    rp_numbering contexts;
    RP_ARRAY(uint8_t) outcomes; /* by the number of the context */
} rp_rules;

/* One level's view of the examples. Contexts of different levels must differ. */
typedef struct {
    uint64_t (*context)(const void *user, size_t example);
    const void *user;
    size_t count;
    const uint8_t *right; /* for each example, a bit for each outcome that is right */
    uint8_t *chosen;      /* what the levels so far choose; brought up to date */
    uint32_t least_gain;  /* how many more examples a rule must get right */
} rp_rule_level;

riposte_status rp_rules_learn_level(rp_pool *pool, rp_rules *rules, const rp_rule_level *level,
                                    riposte_error *error);

static inline uint8_t rp_rules_choose(const rp_rules *rules, uint64_t context, uint8_t otherwise) {
    uint32_t rule = rp_numbering_find(&rules->contexts, context);
    return rule == RP_ABSENT ? otherwise : rules->outcomes.items[rule];
}

riposte_status rp_rules_save(const rp_rules *rules, const rp_section *out, riposte_error *error);
riposte_status rp_rules_load(const rp_section *in, rp_rules *rules, riposte_error *error);

#endif
