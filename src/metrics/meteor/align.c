#include "metrics/meteor/align.h"

#include <stdlib.h>
#include <string.h>

enum { BEAM = 40, SET_WORDS = RP_METEOR_MOST_WORDS / 64 + 1, NO_CHUNK = UINT16_MAX };

/* A path's cost holds the words not covered, the chunks and the distance, from the top bits down.
 */
#define WORD_COST ((uint64_t)1 << 50)
#define CHUNK_COST ((uint64_t)1 << 38)
#define FIRST_COST (WORD_COST * 2 * RP_METEOR_MOST_WORDS)

typedef struct {
    uint64_t cost;
    uint32_t match;     /* taken in this step, from 1 */
    uint16_t chunk_end; /* in the reply, of the open chunk */
    uint8_t parent;
    uint8_t owed; /* the reference's next words that its last match covers */
} path;

typedef struct {
    path paths[BEAM]; /* cheapest first */
    size_t count;
} beam;

struct rp_aligner {
    beam steps[RP_METEOR_MOST_WORDS + 1];
    uint64_t used[2][BEAM * SET_WORDS]; /* each path's words of the reply, now and next */
    uint32_t claims[RP_SIDES][RP_METEOR_MOST_WORDS];
    const rp_match *chosen[RP_METEOR_MOST_WORDS];
};

riposte_status rp_aligner_create(rp_pool *pool, rp_aligner **aligner, riposte_error *error) {
    RP_NEED(*aligner = rp_pool_resize(pool, NULL, 1, sizeof **aligner));
    return RIPOSTE_OK;
}

/* Of equal costs, the earlier offer stays ahead. */
static inline void offer(beam *next, path candidate) {
    if (next->count == BEAM && candidate.cost >= next->paths[BEAM - 1].cost) return;
    size_t at = next->count < BEAM ? next->count++ : BEAM - 1;
    for (; at && next->paths[at - 1].cost > candidate.cost; at--)
        next->paths[at] = next->paths[at - 1];
    next->paths[at] = candidate;
}

static bool is_free(const uint64_t *used, const rp_match *match) {
    size_t start = match->start[RP_REPLY_SIDE];
    for (size_t i = start; i < start + match->length[RP_REPLY_SIDE]; i++)
        if (used[i / 64] >> i % 64 & 1) return false;
    return true;
}

/* An inexact match counts half, rounded down on each side. */
static path take(path from, const rp_match *match, size_t number) {
    int halve = match->matcher != RP_EXACT;
    from.cost -= WORD_COST * (uint64_t)((match->length[0] >> halve) + (match->length[1] >> halve));
    if (from.chunk_end != NO_CHUNK && from.chunk_end != match->start[RP_REPLY_SIDE])
        from.cost += CHUNK_COST;
    from.chunk_end = match->start[RP_REPLY_SIDE] + match->length[RP_REPLY_SIDE];
    from.owed = match->length[RP_REFERENCE_SIDE] - 1;
    from.match = (uint32_t)number + 1;
    return from;
}

static path close_chunk(path from) {
    if (from.chunk_end != NO_CHUNK) from.cost += CHUNK_COST;
    from.chunk_end = NO_CHUNK;
    return from;
}

/* A match that no other competes with is always taken. */
static bool is_certain(const rp_aligner *aligner, const rp_match *match) {
    for (int side = 0; side < RP_SIDES; side++)
        for (int i = 0; i < match->length[side]; i++)
            if (aligner->claims[side][match->start[side] + i] != 1) return false;
    return true;
}

/* The matches from `first` up to `end` start at this word of the reference. */
static void step(rp_aligner *aligner, size_t word, const rp_match *matches, size_t first,
                 size_t end, size_t set_words) {
    const beam *now = &aligner->steps[word];
    beam *next = &aligner->steps[word + 1];
    const uint64_t *used = aligner->used[word % 2];
    bool certain = end == first + 1 && is_certain(aligner, &matches[first]);
    next->count = 0;
    for (size_t p = 0; p < now->count; p++, used += set_words) {
        path from = now->paths[p];
        from.parent = (uint8_t)p;
        from.match = 0;
        if (from.owed) {
            from.owed--;
            offer(next, from);
            continue;
        }
        for (size_t m = first; m < end; m++) {
            if (!is_free(used, &matches[m])) continue;
            /* METEOR charges a match's distance to the choices after it, unless it is certain. */
            if (!certain) offer(next, take(from, &matches[m], m));
            from.cost += (uint64_t)abs(matches[m].start[0] - matches[m].start[1]);
        }
        offer(next, certain ? take(from, &matches[first], first) : close_chunk(from));
    }
}

static void pass_on_used(rp_aligner *aligner, size_t word, const rp_match *matches,
                         size_t set_words) {
    const beam *next = &aligner->steps[word + 1];
    uint64_t *used = aligner->used[(word + 1) % 2];
    for (size_t p = 0; p < next->count; p++, used += set_words) {
        const uint64_t *before = aligner->used[word % 2] + next->paths[p].parent * set_words;
        used[0] = before[0];
        for (size_t i = 1; i < set_words; i++) used[i] = before[i];
        if (!next->paths[p].match) continue;
        const rp_match *match = &matches[next->paths[p].match - 1];
        size_t start = match->start[RP_REPLY_SIDE];
        for (size_t i = start; i < start + match->length[RP_REPLY_SIDE]; i++)
            used[i / 64] |= (uint64_t)1 << i % 64;
    }
}

static rp_alignment trace_back(rp_aligner *aligner, const rp_match *matches, size_t length) {
    const beam *last = &aligner->steps[length];
    size_t best = 0;
    for (size_t p = 1; p < last->count; p++)
        if (close_chunk(last->paths[p]).cost < close_chunk(last->paths[best]).cost) best = p;
    rp_alignment alignment = {aligner->chosen, 0,
                              close_chunk(last->paths[best]).cost % WORD_COST / CHUNK_COST};
    for (size_t word = length; word; word--) {
        const path *taken = &aligner->steps[word].paths[best];
        if (taken->match) aligner->chosen[alignment.count++] = &matches[taken->match - 1];
        best = taken->parent;
    }
    return alignment;
}

rp_alignment rp_align(rp_aligner *aligner, const rp_match *matches, size_t count,
                      const size_t lengths[RP_SIDES]) {
    for (int side = 0; side < RP_SIDES; side++) {
        memset(aligner->claims[side], 0, lengths[side] * sizeof(uint32_t));
        for (size_t m = 0; m < count; m++)
            for (int i = 0; i < matches[m].length[side]; i++)
                aligner->claims[side][matches[m].start[side] + i]++;
    }
    size_t set_words = lengths[RP_REPLY_SIDE] / 64 + 1;
    memset(aligner->used[0], 0, set_words * sizeof(uint64_t));
    aligner->steps[0].paths[0] = (path){FIRST_COST, .chunk_end = NO_CHUNK};
    aligner->steps[0].count = 1;
    for (size_t word = 0, first = 0, end = 0; word < lengths[RP_REFERENCE_SIDE];
         word++, first = end) {
        while (end < count && matches[end].start[RP_REFERENCE_SIDE] == word) end++;
        step(aligner, word, matches, first, end, set_words);
        pass_on_used(aligner, word, matches, set_words);
    }
    return trace_back(aligner, matches, lengths[RP_REFERENCE_SIDE]);
}
