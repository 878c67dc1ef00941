#include "retrieve/clashes.h"

#include "base/best.h"
#include "base/stored.h"

enum { WORDS = RP_CLASHING_WORDS, MOST_SENTENCES = 8 };

static const double clash_ratio = 0.4, least_expected = 12, repeat_share = 0.1;

static riposte_status place_words(rp_pool *pool, const rp_phrasebook *book, uint32_t *places,
                                  riposte_error *error) {
    rp_scored *counts;
    RP_NEW(pool, counts, book->word_count);
    for (uint32_t word = 0; word < book->word_count; word++) counts[word].index = word;
    for (size_t i = 0; i < book->tokens.starts[book->tokens.count]; i++)
        counts[book->tokens.items[i]].score++;
    rp_sort_scored(counts, book->word_count);
    for (size_t i = 0; i < book->word_count; i++)
        places[counts[i].index] = (uint32_t)RP_MIN(i, (size_t)WORDS);
    return RIPOSTE_OK;
}

/* Over all pairs of sentences within a reply. The last place stands for all rarer words. */
typedef struct {
    double pairs, earlier[WORDS + 1], later[WORDS + 1];
    uint32_t together[WORDS + 1][WORDS + 1];
} tally;

static void count_pair(const uint32_t *places, rp_list earlier, rp_list later, tally *counts) {
    counts->pairs++;
    for (size_t j = 0; j < later.count; j++) counts->later[places[later.items[j]]]++;
    for (size_t i = 0; i < earlier.count; i++) {
        uint32_t place = places[earlier.items[i]];
        counts->earlier[place]++;
        for (size_t j = 0; j < later.count; j++) counts->together[place][places[later.items[j]]]++;
    }
}

static bool clash(const tally *counts, size_t earlier, size_t later) {
    double seen = counts->together[earlier][later];
    if (earlier == later && seen < repeat_share * counts->earlier[earlier] / 2) return true;
    double expected = counts->earlier[earlier] * counts->later[later] / fmax(counts->pairs, 1);
    return expected >= least_expected && seen < clash_ratio * expected;
}

riposte_status rp_clashes_learn(const rp_phrasebook *book, const rp_section *out,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    uint32_t *places;
    uint8_t *clashes;
    tally *counts;
    RP_NEW(&pool, places, book->word_count);
    RP_NEW(&pool, clashes, WORDS * WORDS);
    RP_NEW(&pool, counts, 1);
    RP_TRY(place_words(&pool, book, places, error));
    for (size_t id = 0; id < book->mended.count; id++) {
        rp_list reply = rp_list_at(&book->mended, id);
        for (size_t later = 1; later < RP_MIN(reply.count, (size_t)MOST_SENTENCES); later++)
            for (size_t earlier = 0; earlier < later; earlier++)
                count_pair(places, rp_list_at(&book->tokens, reply.items[earlier]),
                           rp_list_at(&book->tokens, reply.items[later]), counts);
    }
    for (size_t earlier = 0; earlier < WORDS; earlier++)
        for (size_t later = 0; later < WORDS; later++)
            clashes[earlier * WORDS + later] = clash(counts, earlier, later);
    RP_TRY(rp_put_vector(out, "places", RP_U32, places, book->word_count, error));
    return rp_put_vector(out, "clashes", RP_U8, clashes, WORDS * WORDS, error);
}

riposte_status rp_clashes_load(const rp_section *in, const rp_phrasebook *book, rp_clashes *clashes,
                               riposte_error *error) {
    RP_TRY(rp_get_indices(in, "places", book->word_count, WORDS + 1, &clashes->places, error));
    return rp_get_vector(in, "clashes", RP_U8, WORDS * WORDS, &clashes->table, error);
}

bool rp_may_follow(const rp_clashes *clashes, rp_list earlier_words, rp_list later_words) {
    for (size_t i = 0; i < earlier_words.count; i++) {
        uint32_t earlier = clashes->places[earlier_words.items[i]];
        for (size_t j = 0; j < later_words.count; j++) {
            uint32_t later = clashes->places[later_words.items[j]];
            if (earlier < WORDS && later < WORDS ? clashes->table[earlier * WORDS + later]
                                                 : earlier_words.items[i] == later_words.items[j])
                return false;
        }
    }
    return true;
}
