/* Sequences of numbers laid end to end, as the layers take them. Zeroed there are none. */
#ifndef RP_NN_SEQUENCES_H
#define RP_NN_SEQUENCES_H

#include "base/hash.h"
#include "compute/compute.h"

/* Word numbers that belong to someone else. */
typedef struct {
    const int *words;
    int count;
} rp_phrase;

static inline uint64_t rp_phrase_hash(rp_phrase phrase) {
    return rp_hash(phrase.words, (size_t)phrase.count * sizeof *phrase.words);
}

typedef struct {
    RP_ARRAY(int) words;
    RP_ARRAY(int) starts;
} rp_sequences;

/* Starts a new, empty sequence. */
riposte_status rp_sequences_begin(rp_pool *pool, rp_sequences *sequences, riposte_error *error);

/* Adds to the last sequence. */
riposte_status rp_sequences_extend(rp_pool *pool, rp_sequences *sequences, rp_phrase phrase,
                                   riposte_error *error);

/* Adds a whole sequence for each phrase, after the word `lead` unless that is negative. */
riposte_status rp_sequences_add(rp_pool *pool, rp_sequences *sequences, int lead,
                                const rp_phrase *phrases, int count, riposte_error *error);

static inline rp_ragged rp_sequences_ragged(const rp_sequences *sequences) {
    return (rp_ragged){sequences->starts.items,
                       (int)RP_MAX(sequences->starts.count, (size_t)1) - 1};
}

#endif
