#include "metrics/sentence.h"

riposte_status rp_sentence_of_words(rp_pool *pool, rp_lexicon *lexicon, const rp_span *words,
                                    size_t count, rp_sentence *sentence, riposte_error *error) {
    uint32_t *ids;
    RP_NEW(pool, ids, count);
    for (size_t i = 0; i < count; i++)
        RP_TRY(rp_lexicon_add(pool, lexicon, words[i].text, words[i].length, &ids[i], error));
    *sentence = (rp_sentence){ids, count};
    return RIPOSTE_OK;
}

size_t rp_longest(rp_sentences sentences) {
    size_t longest = 0;
    for (size_t s = 0; s < sentences.count; s++)
        longest = RP_MAX(longest, sentences.items[s].count);
    return longest;
}

void rp_fetch_grams(const rp_numbering *numbering, rp_sentence sentence, int order,
                    const uint32_t *grams) {
    enum { MOST_CACHED_SLOTS = 1 << 16, AT_ONCE = 64 };
    if (numbering->slot_count <= MOST_CACHED_SLOTS) return;
    size_t homes[AT_ONCE], count = 0;
    for (size_t i = 0; i < rp_gram_count(sentence.count, order) && count < AT_ONCE; i++) {
        uint64_t key = rp_gram_key(order ? grams[i] : RP_ABSENT, sentence.ids[i + order]);
        if (order && grams[i] == RP_ABSENT) continue;
        homes[count] = rp_numbering_home(numbering, key);
        __builtin_prefetch(numbering->slots + homes[count++]);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t at = homes[i]; at <= homes[i] + 1; at++) {
            uint32_t number = numbering->slots[at & (numbering->slot_count - 1)];
            __builtin_prefetch(numbering->keys.items + (number == RP_ABSENT ? 0 : number));
        }
    }
}

riposte_status rp_number_grams(rp_pool *pool, rp_numbering *numbering, rp_sentence sentence,
                               int order, uint32_t *grams, riposte_error *error) {
    rp_fetch_grams(numbering, sentence, order, grams);
    for (size_t i = 0; i < rp_gram_count(sentence.count, order); i++) {
        uint64_t key = rp_gram_key(order ? grams[i] : RP_ABSENT, sentence.ids[i + order]);
        grams[i] = rp_numbering_find(numbering, key);
        if (grams[i] == RP_ABSENT) RP_TRY(rp_numbering_add(pool, numbering, key, &grams[i], error));
    }
    return RIPOSTE_OK;
}
