#include "agent/split.h"

#include "base/best.h"

#include <string.h>

/* A tenth of small logs, a twentieth of larger ones, and no more than is quick to measure. */
enum { SMALL_DEV = 200, LARGEST_DEV = 2000 };

typedef struct {
    uint32_t parent; /* the conversation's first dialog, once followed to its end */
    uint32_t dialogs, examples;
    bool aside;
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

/* Groups the dialogs into conversations, and gives each dialog its place in the draw. */
static riposte_status group(rp_dialogs all, member *members, rp_scored *draw,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    key_owners seen = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        const riposte_dialog *dialog = &all.items[i];
        uint64_t said = hash_turns(dialog);
        members[i].parent = i;
        draw[i] = (rp_scored){(float)(said >> 40), i};
        RP_TRY(join_by_key(&scratch, &seen, members, i, said, error));
        if (dialog->thread)
            RP_TRY(join_by_key(&scratch, &seen, members, i, hash_text(dialog->thread), error));
    }
    for (uint32_t i = 0; i < all.count; i++) {
        member *first = &members[first_of(members, i)];
        first->dialogs++;
        first->examples += (uint32_t)rp_count_examples((rp_dialogs){&all.items[i], 1});
    }
    return RIPOSTE_OK;
}

riposte_status rp_set_aside(rp_pool *pool, rp_dialogs all, rp_dialogs *train, rp_dialogs *dev,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    member *members;
    rp_scored *draw;
    riposte_dialog *sorted;
    RP_NEW(&scratch, members, all.count);
    RP_NEW(&scratch, draw, all.count);
    RP_NEW(pool, sorted, all.count);
    RP_TRY(group(all, members, draw, error));
    rp_sort_scored(draw, all.count);

    size_t wanted = RP_MAX(all.count / 20, RP_MIN(all.count / 10, (size_t)SMALL_DEV));
    wanted = RP_MIN(wanted, (size_t)LARGEST_DEV);
    size_t taken = 0, spare_examples = rp_count_examples(all) / 2;
    for (size_t i = 0; i < all.count && taken < wanted; i++) {
        member *first = &members[draw[i].index]; /* only a conversation's first has any examples */
        if (!first->examples || first->examples > spare_examples || taken + first->dialogs > wanted)
            continue;
        first->aside = true;
        taken += first->dialogs;
        spare_examples -= first->examples;
    }

    *train = (rp_dialogs){sorted, all.count - taken};
    *dev = (rp_dialogs){sorted + train->count, taken};
    size_t next[] = {0, train->count};
    for (uint32_t i = 0; i < all.count; i++)
        sorted[next[members[first_of(members, i)].aside]++] = all.items[i];
    return RIPOSTE_OK;
}
