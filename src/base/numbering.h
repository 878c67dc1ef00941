/* Gives each distinct 64-bit key a number, from 0 in order of arrival. Zeroed it is empty. */
#ifndef RP_BASE_NUMBERING_H
#define RP_BASE_NUMBERING_H

#include "base/hash.h"
#include "base/pool.h"

#define RP_ABSENT UINT32_MAX

typedef struct {
    RP_ARRAY(uint64_t) keys; /* by number */
    uint32_t *slots;         /* open addressing; RP_ABSENT where free */
    size_t slot_count;       /* a power of two */
} rp_numbering;

/* The slot where the search for a key starts. */
static inline size_t rp_numbering_home(const rp_numbering *numbering, uint64_t key) {
    return rp_hash_mix(key) & (numbering->slot_count - 1);
}

static inline uint32_t *rp_numbering_slot(const rp_numbering *numbering, uint64_t key) {
    size_t mask = numbering->slot_count - 1, at = rp_numbering_home(numbering, key);
    while (numbering->slots[at] != RP_ABSENT && numbering->keys.items[numbering->slots[at]] != key)
        at = (at + 1) & mask;
    return &numbering->slots[at];
}

/* The key's number, or RP_ABSENT. */
static inline uint32_t rp_numbering_find(const rp_numbering *numbering, uint64_t key) {
    return numbering->slots ? *rp_numbering_slot(numbering, key) : RP_ABSENT;
}

/* A new key gets the number `keys.count` had before the call. */
riposte_status rp_numbering_add(rp_pool *pool, rp_numbering *numbering, uint64_t key,
                                uint32_t *number, riposte_error *error);

/* Forgets the keys and keeps the memory. */
void rp_numbering_clear(rp_numbering *numbering);

#endif
