#include "text/rules.h"

typedef struct {
    uint32_t right[RP_MOST_OUTCOMES], right_already;
    bool is_rule;
    uint8_t outcome;
} tally;

static bool is_right(const rp_rule_level *level, size_t example) {
    return level->right[example] >> level->chosen[example] & 1;
}

static riposte_status add_rule(rp_pool *pool, rp_rules *rules, uint64_t context, uint8_t outcome,
                               riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(pool, &rules->contexts, context, &number, error));
    if (number == rules->outcomes.count) RP_PUSH(pool, rules->outcomes, outcome);
    return RIPOSTE_OK;
}

static void decide(tally *votes, uint32_t least_gain) {
    for (int outcome = 1; outcome < RP_MOST_OUTCOMES; outcome++)
        if (votes->right[outcome] > votes->right[votes->outcome]) votes->outcome = outcome;
    votes->is_rule = votes->right[votes->outcome] >= votes->right_already + least_gain;
}

riposte_status rp_rules_learn_level(rp_pool *pool, rp_rules *rules, const rp_rule_level *level,
                                    riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_numbering mistaken = {0}; /* only a context with a mistake in it can gain by a rule */
    uint32_t *numbers;
    RP_NEW(&scratch, numbers, level->count);
    for (size_t i = 0; i < level->count; i++)
        if (level->right[i] && !is_right(level, i))
            RP_TRY(rp_numbering_add(&scratch, &mistaken, level->context(level->user, i),
                                    &numbers[i], error));
    if (!mistaken.keys.count) return RIPOSTE_OK;

    tally *tallies;
    RP_NEW(&scratch, tallies, mistaken.keys.count);
    for (size_t i = 0; i < level->count; i++) {
        numbers[i] = rp_numbering_find(&mistaken, level->context(level->user, i));
        if (numbers[i] == RP_ABSENT) continue;
        tally *votes = &tallies[numbers[i]];
        for (int outcome = 0; outcome < RP_MOST_OUTCOMES; outcome++)
            votes->right[outcome] += level->right[i] >> outcome & 1;
        votes->right_already += is_right(level, i);
    }
    for (size_t i = 0; i < mistaken.keys.count; i++) {
        decide(&tallies[i], level->least_gain);
        if (tallies[i].is_rule)
            RP_TRY(add_rule(pool, rules, mistaken.keys.items[i], tallies[i].outcome, error));
    }
    for (size_t i = 0; i < level->count; i++)
        if (numbers[i] != RP_ABSENT && tallies[numbers[i]].is_rule)
            level->chosen[i] = tallies[numbers[i]].outcome;
    return RIPOSTE_OK;
}

riposte_status rp_rules_save(const rp_rules *rules, const rp_section *out, riposte_error *error) {
    size_t count = rules->outcomes.count;
    RP_TRY(rp_section_put(out, "contexts",
                          (rp_stored){RP_U64, count, 0, rules->contexts.keys.items}, error));
    return rp_section_put(out, "outcomes", (rp_stored){RP_U8, count, 0, rules->outcomes.items},
                          error);
}

riposte_status rp_rules_load(const rp_section *in, rp_rules *rules, riposte_error *error) {
    rp_stored contexts = {RP_U64, RP_ANY_SIZE, 0};
    RP_TRY(rp_section_get(in, "contexts", &contexts, error));
    rp_stored outcomes = {RP_U8, contexts.rows, 0};
    RP_TRY(rp_section_get(in, "outcomes", &outcomes, error));
    for (size_t i = 0; i < contexts.rows; i++) {
        uint8_t outcome = ((const uint8_t *)outcomes.data)[i];
        if (outcome >= RP_MOST_OUTCOMES) return RP_DAMAGED(in, "outcomes");
        RP_TRY(
            add_rule(in->store->pool, rules, ((const uint64_t *)contexts.data)[i], outcome, error));
    }
    return RIPOSTE_OK;
}
