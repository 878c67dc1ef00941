#include "agent/split.h"

#include "base/best.h"

#include <string.h>

/* A tenth of small logs, a twentieth of larger ones, and no more than is quick to measure. */
enum { SMALL_DEV = 200, LARGEST_DEV = 2000 };

typedef struct {
    uint32_t parent; /* the conversation's first dialog, once followed to its end */
    uint32_t dialogs, examples;
} member;

size_t rp_count_examples(rp_dialogs dialogs) {
    size_t count = 0;
    for (size_t i = 0; i < dialogs.count; i++)
        for (size_t turn = 0; turn < dialogs.items[i].turn_count; turn++)
            count += rp_is_example(&dialogs.items[i].turns[turn]);
    return count;
}

static uint64_t hash_text(const char *text) {
    return rp_hash(text, strlen(text));
}

static uint64_t hash_turns(const riposte_dialog *dialog) {
    uint64_t hash = 0;
    for (size_t i = 0; i < dialog->turn_count; i++)
        hash = rp_hash_pair(hash, hash_text(dialog->turns[i].text));
    return hash;
}

static uint32_t first_of(member *members, uint32_t index) {
    while (members[index].parent != index)
        index = members[index].parent = members[members[index].parent].parent;
    return index;
}

typedef struct {
    rp_numbering keys;
    RP_ARRAY(uint32_t) owners; /* the first dialog with each key */
} key_owners;

static riposte_status join_by_key(rp_pool *pool, key_owners *seen, member *members, uint32_t index,
                                  uint64_t key, riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(pool, &seen->keys, key, &number, error));
    if (number >= seen->owners.count) RP_PUSH(pool, seen->owners, index);
    uint32_t one = first_of(members, seen->owners.items[number]), other = first_of(members, index);
    members[RP_MAX(one, other)].parent = RP_MIN(one, other);
    return RIPOSTE_OK;
}

typedef struct {
    uint64_t said, thread; /* hashes; 0 for no thread */
    size_t examples;
} summary;

static riposte_status summarise(rp_pool *pool, const rp_shares *shares, summary **summaries,
                                riposte_error *error) {
    RP_NEW(pool, *summaries, shares->total);
    for (size_t i = 0; i < shares->own.count; i++) {
        const riposte_dialog *dialog = &shares->own.items[i];
        (*summaries)[shares->place.first + i] =
            (summary){hash_turns(dialog), dialog->thread ? hash_text(dialog->thread) : 0,
                      rp_count_examples((rp_dialogs){dialog, 1})};
    }
    return rp_team_merge(shares->team, *summaries, shares->total * sizeof **summaries, error);
}

/* Groups the dialogs into conversations, and gives each dialog its place in the draw. */
static riposte_status group(const rp_shares *shares, member *members, rp_scored *draw,
                            size_t *examples, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    key_owners seen = {0};
    summary *all;
    RP_TRY(summarise(&scratch, shares, &all, error));
    for (uint32_t i = 0; i < shares->total; i++) {
        members[i].parent = i;
        draw[i] = (rp_scored){(float)(all[i].said >> 40), i};
        RP_TRY(join_by_key(&scratch, &seen, members, i, all[i].said, error));
        if (all[i].thread) RP_TRY(join_by_key(&scratch, &seen, members, i, all[i].thread, error));
    }
    for (uint32_t i = 0; i < shares->total; i++) {
        member *first = &members[first_of(members, i)];
        first->dialogs++;
        first->examples += (uint32_t)all[i].examples;
        *examples += all[i].examples;
    }
    return RIPOSTE_OK;
}

riposte_status rp_choose_aside(rp_pool *pool, const rp_shares *shares, const bool **aside,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = shares->total, examples = 0;
    member *members;
    rp_scored *draw;
    bool *chosen;
    RP_NEW(&scratch, members, count);
    RP_NEW(&scratch, draw, count);
    RP_NEW(pool, chosen, count);
    RP_TRY(group(shares, members, draw, &examples, error));
    rp_sort_scored(draw, count);

    size_t wanted = RP_MAX(count / 20, RP_MIN(count / 10, (size_t)SMALL_DEV));
    wanted = RP_MIN(wanted, (size_t)LARGEST_DEV);
    size_t taken = 0, spare_examples = examples / 2;
    for (size_t i = 0; i < count && taken < wanted; i++) {
        member *first = &members[draw[i].index]; /* only a conversation's first has any examples */
        if (!first->examples || first->examples > spare_examples || taken + first->dialogs > wanted)
            continue;
        chosen[draw[i].index] = true;
        taken += first->dialogs;
        spare_examples -= first->examples;
    }
    for (uint32_t i = 0; i < count; i++) chosen[i] = chosen[first_of(members, i)];
    *aside = chosen;
    return RIPOSTE_OK;
}

riposte_status rp_part_dialogs(rp_pool *pool, rp_dialogs all, const bool *aside, size_t stride,
                               rp_dialogs *train, rp_dialogs *dev, riposte_error *error) {
    riposte_dialog *sorted;
    size_t taken = 0;
    RP_NEW(pool, sorted, all.count);
    for (size_t i = 0; i < all.count; i++) taken += aside[i * stride];
    *train = (rp_dialogs){sorted, all.count - taken};
    *dev = (rp_dialogs){sorted + train->count, taken};
    size_t next[] = {0, train->count};
    for (size_t i = 0; i < all.count; i++) sorted[next[aside[i * stride]]++] = all.items[i];
    return RIPOSTE_OK;
}

riposte_status rp_set_aside(rp_pool *pool, rp_dialogs all, rp_dialogs *train, rp_dialogs *dev,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_shares shares;
    const bool *aside;
    RP_TRY(rp_shares_open(NULL, all, &shares, error));
    RP_TRY(rp_choose_aside(&scratch, &shares, &aside, error));
    return rp_part_dialogs(pool, all, aside, 1, train, dev, error);
}
