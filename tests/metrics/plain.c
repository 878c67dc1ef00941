#include "metrics/plain.h"

rp_sentences random_sentences(rp_random *random, size_t count, uint32_t longest,
                              uint32_t vocabulary) {
    rp_sentence *sentences = test_take(count, sizeof *sentences);
    for (size_t s = 0; s < count; s++) {
        size_t length = rp_random_below(random, longest + 1);
        uint32_t *ids = test_take(length, sizeof *ids);
        for (size_t i = 0; i < length; i++) ids[i] = rp_random_below(random, vocabulary);
        sentences[s] = (rp_sentence){ids, length};
    }
    return (rp_sentences){sentences, count};
}

size_t plain_uses(rp_sentence sentence, const uint32_t *gram, int order) {
    size_t uses = 0;
    for (size_t i = 0; i + order < sentence.count; i++) {
        int same = 0;
        while (same <= order && sentence.ids[i + same] == gram[same]) same++;
        uses += same > order;
    }
    return uses;
}

double plain_matches(rp_sentence reply, rp_sentences references, int order) {
    double matches = 0;
    for (size_t i = 0; i + order < reply.count; i++) {
        size_t before = plain_uses((rp_sentence){reply.ids, i + order}, reply.ids + i, order);
        bool matched = false;
        for (size_t r = 0; r < references.count; r++)
            matched |= plain_uses(references.items[r], reply.ids + i, order) > before;
        matches += matched;
    }
    return matches;
}
