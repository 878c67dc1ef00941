#include "metrics/meteor/relations.h"

#include <libstemmer.h>
#include <stdlib.h>
#include <string.h>

static int by_number(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Relates, once, each two words that share a group. */
static riposte_status relate_members(rp_relations *relations, rp_memberships members,
                                     rp_matcher matcher, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_numbering pairs = {0};
    if (members.count) qsort(members.items, members.count, sizeof *members.items, by_number);
    for (size_t first = 0, i = 0; i < members.count; i++) {
        if (members.items[i] >> 32 != members.items[first] >> 32) first = i;
        for (size_t j = first; j < i; j++) {
            uint32_t a = (uint32_t)members.items[i], b = (uint32_t)members.items[j], number;
            if (a == b || rp_numbering_find(&pairs, rp_gram_key(a, b)) != RP_ABSENT) continue;
            RP_TRY(rp_numbering_add(&scratch, &pairs, rp_gram_key(a, b), &number, error));
            RP_PUSH(relations->pool, relations->items, (rp_relation){a, b, 0, matcher});
            RP_PUSH(relations->pool, relations->items, (rp_relation){b, a, 0, matcher});
        }
    }
    return RIPOSTE_OK;
}

static void delete_stemmer(void *stemmer) {
    sb_stemmer_delete(stemmer);
}

static riposte_status find_stems(rp_pool *pool, const rp_lexicon *words, rp_memberships *members,
                                 riposte_error *error) {
    struct sb_stemmer *stemmer = sb_stemmer_new("english", "UTF_8");
    RP_NEED(stemmer && rp_pool_defer(pool, delete_stemmer, stemmer));
    rp_lexicon stems = {0};
    for (uint32_t w = 0; w < words->texts.count; w++) {
        const char *word = words->texts.items[w];
        const sb_symbol *stem =
            sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));
        uint32_t number;
        RP_NEED(stem);
        RP_TRY(rp_lexicon_add(pool, &stems, (const char *)stem, (size_t)sb_stemmer_length(stemmer),
                              &number, error));
        RP_PUSH(pool, *members, rp_gram_key(number, w));
    }
    return RIPOSTE_OK;
}

static riposte_status group_by_phrase(rp_relations *relations, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = relations->items.count, phrases = relations->phrases.keys.count;
    rp_relation *unsorted;
    RP_NEW(&scratch, unsorted, count);
    RP_NEW(relations->pool, relations->starts, phrases + 2);
    size_t *starts = relations->starts;
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = relations->items.items[i];
        starts[unsorted[i].from + 2]++;
    }
    for (size_t p = 1; p < phrases + 2; p++) starts[p] += starts[p - 1];
    for (size_t i = 0; i < count; i++)
        relations->items.items[starts[unsorted[i].from + 1]++] = unsorted[i];
    return RIPOSTE_OK;
}

riposte_status rp_relations_find(rp_pool *pool, const rp_corpus *corpus, const char *wordnet,
                                 const char *paraphrases, rp_relations *relations,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    *relations = (rp_relations){pool, corpus};
    for (uint32_t w = 0, phrase; w < corpus->words.texts.count; w++) {
        RP_TRY(
            rp_numbering_add(pool, &relations->phrases, rp_gram_key(RP_ABSENT, w), &phrase, error));
        RP_PUSH(pool, relations->items, (rp_relation){w, w, 0, RP_EXACT});
    }
    rp_memberships stems = {0}, synsets = {0};
    RP_TRY(find_stems(&scratch, &corpus->words, &stems, error));
    RP_TRY(relate_members(relations, stems, RP_STEM, error));
    RP_TRY(rp_wordnet_synsets(&scratch, wordnet, &corpus->words, &synsets, error));
    RP_TRY(relate_members(relations, synsets, RP_SYNONYM, error));
    if (paraphrases) RP_TRY(rp_relate_paraphrases(relations, paraphrases, error));
    return group_by_phrase(relations, error);
}
