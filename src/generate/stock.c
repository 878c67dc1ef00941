#include "generate/stock.h"

#include <string.h>

riposte_status rp_stock_open(const riposte_team *team, rp_pairs own, rp_stock *stock,
                             riposte_error *error) {
    *stock = (rp_stock){team, own};
    RP_TRY(rp_team_place(team, own.count, &stock->place, &stock->count, error));
    uint64_t sum = 0;
    for (size_t i = 0; i < own.count; i++)
        sum += rp_hash_pair(stock->place.first + i, rp_hash_pair(rp_phrase_hash(own.contexts[i]),
                                                                 rp_phrase_hash(own.replies[i])));
    return rp_team_place(team, sum, &(rp_slice){0}, &stock->hash, error);
}

/* Each phrase comes in on one rank, and is empty on the others. */
static riposte_status merge_phrases(rp_pool *pool, const riposte_team *team, rp_phrase *phrases,
                                    size_t count, riposte_error *error) {
    int *lengths, *words;
    size_t total = 0;
    RP_NEW(pool, lengths, count);
    for (size_t i = 0; i < count; i++) lengths[i] = phrases[i].count;
    RP_TRY(rp_team_merge(team, lengths, count * sizeof *lengths, error));
    for (size_t i = 0; i < count; i++) total += (size_t)lengths[i];
    RP_NEW(pool, words, total);
    for (size_t i = 0, at = 0; i < count; at += (size_t)lengths[i++]) {
        if (phrases[i].count)
            memcpy(words + at, phrases[i].words, (size_t)lengths[i] * sizeof *words);
        phrases[i] = (rp_phrase){words + at, lengths[i]};
    }
    return rp_team_merge(team, words, total * sizeof *words, error);
}

riposte_status rp_stock_fetch(rp_pool *pool, const rp_stock *stock, const uint32_t *numbers,
                              size_t count, rp_pairs *pairs, riposte_error *error) {
    rp_phrase *phrases;
    RP_NEW(pool, phrases, 2 * count);
    *pairs = (rp_pairs){phrases, phrases + count, count};
    for (size_t i = 0; i < count; i++) {
        if (!rp_slice_has(stock->place, numbers[i])) continue;
        pairs->contexts[i] = stock->own.contexts[numbers[i] - stock->place.first];
        pairs->replies[i] = stock->own.replies[numbers[i] - stock->place.first];
    }
    if (rp_ranks(stock->team) == 1) return RIPOSTE_OK;
    return merge_phrases(pool, stock->team, phrases, 2 * count, error);
}

riposte_status rp_stock_context_lengths(rp_pool *pool, const rp_stock *stock, const int **lengths,
                                        riposte_error *error) {
    int *all;
    RP_NEW(pool, all, stock->count);
    for (size_t i = 0; i < stock->own.count; i++)
        all[stock->place.first + i] = stock->own.contexts[i].count;
    *lengths = all;
    return rp_team_merge(stock->team, all, stock->count * sizeof *all, error);
}
