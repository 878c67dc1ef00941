/* Using and keeping word vectors. */
#include "base/stored.h"
#include "retrieve/codes.h"
#include "retrieve/word2vec.h"

riposte_status rp_word_vectors_add(const rp_word_vectors *vectors, const rp_style *style,
                                   rp_pool *pool, const char *text, float *sum,
                                   riposte_error *error) {
    rp_routines routines;
    rp_spans words = {0};
    RP_TRY(rp_routines_choose(&routines, error));
    RP_TRY(rp_style_split(style, pool, text, &words, error));
    for (size_t i = 0; i < words.count; i++) {
        uint32_t word =
            rp_lexicon_find(&vectors->words, words.items[i].text, words.items[i].length);
        if (word != RP_ABSENT)
            routines.dense->blend(1, vectors->values + word * vectors->dimensions, 1, sum,
                                  (int)vectors->dimensions);
    }
    return RIPOSTE_OK;
}

riposte_status rp_word_vectors_save(const rp_word_vectors *vectors, const rp_section *out,
                                    riposte_error *error) {
    size_t count = vectors->words.texts.count;
    RP_TRY(rp_section_put_strings(out, "words", vectors->words.texts.items, count, error));
    return rp_section_put(out, "vectors",
                          (rp_stored){RP_F32, count, vectors->dimensions, vectors->values}, error);
}

riposte_status rp_word_vectors_load(const rp_section *in, rp_word_vectors *vectors,
                                    riposte_error *error) {
    *vectors = (rp_word_vectors){0};
    RP_TRY(rp_section_get_lexicon(in, "words", &vectors->words, error));
    rp_stored stored = {RP_F32, vectors->words.texts.count, RP_ANY_SIZE};
    RP_TRY(rp_section_get(in, "vectors", &stored, error));
    if (stored.columns > RP_MOST_WIDTH) return RP_DAMAGED(in, "vectors");
    vectors->dimensions = stored.columns;
    vectors->values = stored.data;
    return RIPOSTE_OK;
}
