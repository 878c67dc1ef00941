#include "metrics/mbr.h"

#include "metrics/gram_sets.h"

#include <string.h>

/* References are taken a tile at a time, side by side, so that a word of a candidate's set meets
 * the same word of all of them in one sweep. */
enum { TILE = 64, LANES = 8 };

typedef struct {
    rp_sentences sentences; /* the candidates, then the references unless they are the same */
    size_t candidate_count;
    rp_gram_sets sets;
    rp_numbering lengths;
    uint32_t *length_numbers; /* by sentence */
    float *penalties;         /* by the length numbers of a candidate and a reference */
    double *expected;

    size_t tile_start, tile_count; /* among the sentences */
    uint64_t (*tile)[TILE];        /* by place */
    float tile_weights[TILE];
    uint32_t tile_lengths[TILE];
} comparison;

#define KERNEL_PART static inline __attribute__((always_inline))

KERNEL_PART void count_matches(const comparison *work, size_t candidate, int order,
                               int32_t *restrict matches) {
    const rp_set_word *first = work->sets.words.items + work->sets.starts[order][candidate];
    const rp_set_word *end = work->sets.words.items + work->sets.starts[order][candidate + 1];
    for (int r = 0; r < TILE; r += LANES) {
        uint64_t sums[LANES] = {0};
        for (const rp_set_word *word = first; word < end; word++) {
            const uint64_t *others = work->tile[word->place] + r;
#pragma GCC unroll 8
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += (uint64_t)__builtin_popcountll(word->bits & others[lane]);
        }
        for (int lane = 0; lane < LANES; lane++) matches[r + lane] = (int32_t)sums[lane];
    }
}

KERNEL_PART double weighted_bleu(const comparison *work, size_t candidate) {
    size_t length = work->sentences.items[candidate].count;
    if (!length) return 0;
    const float *penalties =
        work->penalties + work->length_numbers[candidate] * work->lengths.keys.count;
    float products[TILE], scales[TILE];
    for (int r = 0; r < TILE; r++) products[r] = 1;
    for (int r = 0; r < TILE; r++) scales[r] = penalties[work->tile_lengths[r]];
    for (int order = 0; order < RP_ORDERS; order++) {
        int32_t matches[TILE], total = (int32_t)rp_gram_count(length, order);
        count_matches(work, candidate, order, matches);
        if (candidate - work->tile_start < work->tile_count) /* sets lack a sentence's own bits */
            matches[candidate - work->tile_start] = total;
        float added = order ? RP_MBR_SMOOTHING : 0, share = 1 / ((float)total + added);
        for (int r = 0; r < TILE; r++) products[r] *= ((float)matches[r] + added) * share;
    }
    double sums[LANES] = {0}, sum = 0;
    for (int r = 0; r < TILE; r += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] +=
                sqrtf(sqrtf(products[r + lane])) * scales[r + lane] * work->tile_weights[r + lane];
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

KERNEL_PART void add_tile(const comparison *work) {
    for (size_t c = 0; c < work->candidate_count; c++) work->expected[c] += weighted_bleu(work, c);
}

#ifdef __x86_64__
__attribute__((target("avx2,popcnt"))) static void add_tile_avx2(const comparison *work) {
    add_tile(work);
}

__attribute__((target("avx512vl,avx512vpopcntdq"))) static void
add_tile_avx512(const comparison *work) {
    add_tile(work);
}
#endif

rp_mbr_kernel rp_mbr_best_kernel(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vpopcntdq"))
        return RP_MBR_AVX512;
    if (__builtin_cpu_supports("avx2")) return RP_MBR_AVX2;
#endif
    return RP_MBR_PLAIN;
}

static void run_kernel(rp_mbr_kernel kernel, const comparison *work) {
    switch (kernel) {
#ifdef __x86_64__
    case RP_MBR_AVX512: add_tile_avx512(work); break;
    case RP_MBR_AVX2: add_tile_avx2(work); break;
#endif
    default: add_tile(work);
    }
}

/* Writes the tile's references into an empty tile, or takes them out again. */
static void toggle_tile(comparison *work) {
    for (int order = 0; order < RP_ORDERS; order++) {
        const size_t *starts = work->sets.starts[order] + work->tile_start;
        for (size_t r = 0; r < work->tile_count; r++)
            for (size_t w = starts[r]; w < starts[r + 1]; w++)
                work->tile[work->sets.words.items[w].place][r] ^= work->sets.words.items[w].bits;
    }
}

static riposte_status tabulate_penalties(rp_pool *pool, comparison *work, riposte_error *error) {
    RP_NEW(pool, work->length_numbers, work->sentences.count);
    for (size_t s = 0; s < work->sentences.count; s++)
        RP_TRY(rp_numbering_add(pool, &work->lengths, work->sentences.items[s].count,
                                &work->length_numbers[s], error));
    const uint64_t *lengths = work->lengths.keys.items;
    size_t count = work->lengths.keys.count;
    RP_NEW(pool, work->penalties, count * count);
    for (size_t c = 0; c < count; c++)
        for (size_t r = 0; r < count && lengths[c]; r++)
            work->penalties[c * count + r] =
                lengths[c] < lengths[r] ? expf(1 - (float)lengths[r] / (float)lengths[c]) : 1;
    return RIPOSTE_OK;
}

static riposte_status prepare(rp_pool *pool, rp_sentences candidates, rp_sentences references,
                              comparison *work, riposte_error *error) {
    work->sentences = candidates;
    work->candidate_count = candidates.count;
    if (references.items != candidates.items || references.count > candidates.count) {
        rp_sentence *all;
        RP_NEW(pool, all, candidates.count + references.count);
        memcpy(all, candidates.items, candidates.count * sizeof *all);
        memcpy(all + candidates.count, references.items, references.count * sizeof *all);
        work->sentences = (rp_sentences){all, candidates.count + references.count};
        work->tile_start = candidates.count;
    }
    RP_TRY(rp_gram_sets_make(pool, work->sentences, &work->sets, error));
    RP_NEW(pool, work->tile, work->sets.width);
    return tabulate_penalties(pool, work, error);
}

riposte_status rp_mbr_expected_bleu_with(rp_mbr_kernel kernel, rp_sentences candidates,
                                         rp_sentences references, const double *weights,
                                         double *expected, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    double total = 0;
    for (size_t r = 0; r < references.count; r++) total += weights ? weights[r] : 1;
    for (size_t c = 0; c < candidates.count; c++) expected[c] = 0;
    if (!candidates.count || !(total > 0)) return RIPOSTE_OK;

    comparison work = {.expected = expected};
    RP_TRY(prepare(&pool, candidates, references, &work, error));
    for (size_t first = 0; first < references.count; first += TILE, work.tile_start += TILE) {
        work.tile_count = RP_MIN(references.count - first, (size_t)TILE);
        memset(work.tile_weights, 0, sizeof work.tile_weights);
        for (size_t r = 0; r < work.tile_count; r++) {
            work.tile_weights[r] = (float)((weights ? weights[first + r] : 1) / total);
            work.tile_lengths[r] = work.length_numbers[work.tile_start + r];
        }
        toggle_tile(&work);
        run_kernel(kernel, &work);
        toggle_tile(&work);
    }
    return RIPOSTE_OK;
}

riposte_status rp_mbr_expected_bleu(rp_sentences candidates, rp_sentences references,
                                    const double *weights, double *expected, riposte_error *error) {
    return rp_mbr_expected_bleu_with(rp_mbr_best_kernel(), candidates, references, weights,
                                     expected, error);
}
