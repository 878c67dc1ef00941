#include "retrieve/clashes.h"

#include "base/best.h"
#include "base/stored.h"
#include "text/letters.h"

enum { WORDS = RP_CLASHING_WORDS, MOST_SENTENCES = 8, STEM_LETTERS = 5, FUNCTION_WORDS = 40 };

static const double least_attraction = 0.4, rival_attraction = 0.15, least_for_rivals = 0.8;
static const double least_expected = 12, repeats = 0.05;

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

/* Words that begin alike, such as "delay" and "delayed", get the same number. */
static riposte_status number_stems(rp_pool *pool, const rp_phrasebook *book, uint32_t *stems,
                                   riposte_error *error) {
    rp_numbering numbering = {0};
    for (size_t word = 0; word < book->word_count; word++) {
        const char *start = book->words[word], *end = start;
        for (int i = 0; i < STEM_LETTERS && *end; i++) rp_next_character(&end);
        RP_TRY(rp_numbering_add(pool, &numbering, rp_hash(start, (size_t)(end - start)),
                                &stems[word], error));
    }
    return RIPOSTE_OK;
}

/* Over some pairs of sentences. The last place stands for all rarer words. */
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

/* How often two words meet, as a share of what chance gives; 1 where that is too seldom to tell. */
static double attraction(const tally *counts, size_t earlier, size_t later) {
    double expected = counts->earlier[earlier] * counts->later[later] / fmax(counts->pairs, 1);
    return expected < least_expected ? 1 : counts->together[earlier][later] / expected;
}

static bool clash(const tally *across, const tally *within, size_t earlier, size_t later) {
    if (earlier == later && across->together[earlier][later] < repeats * across->earlier[earlier])
        return true;
    /* Words that do the same job hardly ever share a sentence. */
    bool rivals = attraction(within, earlier, later) < rival_attraction;
    return attraction(across, earlier, later) < (rivals ? least_for_rivals : least_attraction);
}

riposte_status rp_clashes_learn(const rp_phrasebook *book, const rp_section *out,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    uint32_t *places, *stems;
    uint8_t *table;
    tally *across, *within;
    RP_NEW(&pool, places, book->word_count);
    RP_NEW(&pool, stems, book->word_count);
    RP_NEW(&pool, table, WORDS * WORDS);
    RP_NEW(&pool, across, 1);
    RP_NEW(&pool, within, 1);
    RP_TRY(place_words(&pool, book, places, error));
    RP_TRY(number_stems(&pool, book, stems, error));
    for (size_t id = 0; id < book->mended.count; id++) {
        rp_list reply = rp_list_at(&book->mended, id);
        for (size_t later = 0; later < RP_MIN(reply.count, (size_t)MOST_SENTENCES); later++)
            for (size_t earlier = 0; earlier <= later; earlier++)
                count_pair(places, rp_list_at(&book->tokens, reply.items[earlier]),
                           rp_list_at(&book->tokens, reply.items[later]),
                           earlier < later ? across : within);
    }
    for (size_t earlier = 0; earlier < WORDS; earlier++)
        for (size_t later = 0; later < WORDS; later++)
            table[earlier * WORDS + later] = clash(across, within, earlier, later);
    RP_TRY(rp_put_vector(out, "places", RP_U32, places, book->word_count, error));
    RP_TRY(rp_put_vector(out, "stems", RP_U32, stems, book->word_count, error));
    return rp_put_vector(out, "table", RP_U8, table, WORDS * WORDS, error);
}

riposte_status rp_clashes_load(const rp_section *in, const rp_phrasebook *book, rp_clashes *clashes,
                               riposte_error *error) {
    RP_TRY(rp_get_indices(in, "places", book->word_count, WORDS + 1, &clashes->places, error));
    RP_TRY(rp_get_vector(in, "stems", RP_U32, book->word_count, &clashes->stems, error));
    return rp_get_vector(in, "table", RP_U8, WORDS * WORDS, &clashes->table, error);
}

static bool words_clash(const rp_clashes *clashes, uint32_t earlier, uint32_t later) {
    uint32_t first = clashes->places[earlier], second = clashes->places[later];
    if (RP_MAX(first, second) >= FUNCTION_WORDS && clashes->stems[earlier] == clashes->stems[later])
        return true;
    return first < WORDS && second < WORDS && clashes->table[first * WORDS + second];
}

bool rp_may_follow(const rp_clashes *clashes, rp_list earlier_words, rp_list later_words) {
    for (size_t i = 0; i < earlier_words.count; i++)
        for (size_t j = 0; j < later_words.count; j++)
            if (words_clash(clashes, earlier_words.items[i], later_words.items[j])) return false;
    return true;
}
