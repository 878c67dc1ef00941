#include "metrics/meteor/matches.h"

#include <string.h>

/* The phrase that is one word longer, or RP_ABSENT. */
static uint32_t extend(const rp_relations *relations, uint32_t phrase, rp_sentence sentence,
                       size_t at) {
    bool only_words = relations->phrases.keys.count == relations->corpus->words.texts.count;
    if (at == sentence.count || only_words) return RP_ABSENT;
    return rp_numbering_find(&relations->phrases, rp_gram_key(phrase, sentence.ids[at]));
}

riposte_status rp_match_finder_set_reply(rp_match_finder *finder, rp_sentence reply,
                                         riposte_error *error) {
    const rp_relations *relations = finder->relations;
    if (!finder->latest_offers)
        RP_NEW(finder->pool, finder->latest_offers, relations->phrases.keys.count);
    for (size_t i = 0; i < finder->offers.count; i++)
        finder->latest_offers[finder->offers.items[i].relation->to] = 0;
    finder->offers.count = 0;
    finder->reply = reply;
    /* Backwards, so that each phrase's chain of offers runs forwards. */
    for (size_t start = reply.count; start--;)
        for (uint32_t phrase = reply.ids[start], length = 1; phrase != RP_ABSENT;
             phrase = extend(relations, phrase, reply, start + length++))
            for (size_t r = relations->starts[phrase]; r < relations->starts[phrase + 1]; r++) {
                const rp_relation *relation = &relations->items.items[r];
                uint32_t *latest = &finder->latest_offers[relation->to];
                RP_PUSH(finder->pool, finder->offers, (rp_offer){relation, *latest, start, length});
                *latest = (uint32_t)finder->offers.count;
            }
    return RIPOSTE_OK;
}

/* Words go by matcher and place. Paraphrases of the reference's phrases follow, by length, entry
 * and place, and then paraphrases of the reply's, by place, length and entry. */
static uint64_t rank_of(const rp_offer *offer, uint64_t reference_length) {
    const rp_relation *relation = offer->relation;
    uint64_t group = (uint64_t)(relation->matcher + relation->listed_first) << 60;
    uint64_t start = offer->start, entry = relation->entry;
    if (relation->listed_first) return group | start << 44 | (uint64_t)offer->length << 32 | entry;
    return group | reference_length << 48 | entry << 16 | start;
}

static riposte_status insert_match(rp_match_finder *finder, size_t first, rp_match match,
                                   riposte_error *error) {
    RP_PUSH(finder->pool, finder->matches, match);
    rp_match *matches = finder->matches.items;
    size_t at = finder->matches.count - 1;
    for (; at > first && matches[at - 1].rank > match.rank; at--) matches[at] = matches[at - 1];
    matches[at] = match;
    return RIPOSTE_OK;
}

riposte_status rp_find_matches(rp_match_finder *finder, rp_sentence reference,
                               riposte_error *error) {
    bool identical = reference.count == finder->reply.count &&
                     !memcmp(reference.ids, finder->reply.ids, reference.count * sizeof(uint32_t));
    finder->matches.count = 0;
    for (size_t start = 0; start < reference.count; start++) {
        size_t first = finder->matches.count;
        for (uint32_t phrase = reference.ids[start], length = 1; phrase != RP_ABSENT;
             phrase = extend(finder->relations, phrase, reference, start + length++))
            for (uint32_t number = finder->latest_offers[phrase]; number;) {
                const rp_offer *offer = &finder->offers.items[number - 1];
                rp_match match = {{offer->start, start},
                                  {offer->length, length},
                                  offer->relation->matcher,
                                  rank_of(offer, length)};
                if (!identical || match.matcher == RP_EXACT)
                    RP_TRY(insert_match(finder, first, match, error));
                number = offer->next;
            }
    }
    return RIPOSTE_OK;
}
