#include "base/numbering.h"

#include <string.h>

enum { KEYS_AHEAD = 16 };

static riposte_status double_slots(rp_pool *pool, rp_numbering *numbering, riposte_error *error) {
    size_t count = numbering->slots ? numbering->slot_count * 2 : 64;
    uint32_t *slots = rp_pool_resize(pool, numbering->slots, count, sizeof *slots);
    RP_NEED(slots);
    memset(slots, 0xff, count * sizeof *slots);
    numbering->slots = slots;
    numbering->slot_count = count;
    const uint64_t *keys = numbering->keys.items;
    for (size_t number = 0; number < numbering->keys.count; number++) {
        if (number + KEYS_AHEAD < numbering->keys.count)
            __builtin_prefetch(slots + rp_numbering_home(numbering, keys[number + KEYS_AHEAD]));
        size_t at = rp_numbering_home(numbering, keys[number]);
        while (slots[at] != RP_ABSENT) at = (at + 1) & (count - 1);
        slots[at] = (uint32_t)number;
    }
    return RIPOSTE_OK;
}

riposte_status rp_numbering_add(rp_pool *pool, rp_numbering *numbering, uint64_t key,
                                uint32_t *number, riposte_error *error) {
    if (!numbering->slots || numbering->keys.count * 2 >= numbering->slot_count)
        RP_TRY(double_slots(pool, numbering, error));
    uint32_t *slot = rp_numbering_slot(numbering, key);
    if (*slot == RP_ABSENT) {
        RP_NEED(numbering->keys.count < RP_ABSENT);
        RP_PUSH(pool, numbering->keys, key);
        *slot = (uint32_t)numbering->keys.count - 1;
    }
    *number = *slot;
    return RIPOSTE_OK;
}

void rp_numbering_clear(rp_numbering *numbering) {
    if (numbering->slots)
        memset(numbering->slots, 0xff, numbering->slot_count * sizeof *numbering->slots);
    numbering->keys.count = 0;
}
