/* Hashes that are the same on every machine, so they may be stored. */
#ifndef RP_BASE_HASH_H
#define RP_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t rp_hash(const void *bytes, size_t length);

/* Spreads the bits of a number (the finaliser of SplitMix64). */
static inline uint64_t rp_hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

/* The order matters. */
static inline uint64_t rp_hash_pair(uint64_t first, uint64_t second) {
    return rp_hash_mix(rp_hash_mix(first + 0x9e3779b97f4a7c15U) + second);
}

#endif
