#include "generate/similarity.h"

#include <string.h>

riposte_status rp_similarity_open(rp_pool *pool, const rp_word_vectors *vectors,
                                  const rp_vocabulary *vocabulary, rp_similarity *similarity,
                                  riposte_error *error) {
    similarity->dimensions = vectors->dimensions;
    RP_NEW(pool, similarity->rows, rp_vocabulary_size(vocabulary));
    RP_NEW(pool, similarity->sums, 2 * vectors->dimensions);
    for (int word = RP_FIRST_WORD; word < rp_vocabulary_size(vocabulary); word++) {
        const char *text = vocabulary->words.texts.items[word];
        uint32_t number = rp_lexicon_find(&vectors->words, text, strlen(text));
        if (number != RP_ABSENT)
            similarity->rows[word] = vectors->values + number * vectors->dimensions;
    }
    return RIPOSTE_OK;
}

static void sum_vectors(const rp_similarity *similarity, rp_phrase phrase, float *sum) {
    memset(sum, 0, similarity->dimensions * sizeof *sum);
    for (int i = 0; i < phrase.count; i++) {
        const float *row = similarity->rows[phrase.words[i]];
        for (size_t d = 0; row && d < similarity->dimensions; d++) sum[d] += row[d];
    }
}

float rp_similarity_of(const rp_similarity *similarity, rp_phrase first, rp_phrase second) {
    float *a = similarity->sums, *b = a + similarity->dimensions, aa = 0, ab = 0, bb = 0;
    sum_vectors(similarity, first, a);
    sum_vectors(similarity, second, b);
    for (size_t d = 0; d < similarity->dimensions; d++) {
        aa += a[d] * a[d];
        ab += a[d] * b[d];
        bb += b[d] * b[d];
    }
    return aa > 0 && bb > 0 ? ab / sqrtf(aa) / sqrtf(bb) : 0;
}
