#include "metrics/gram_sets.h"

#include <string.h>

/* One use of an n-gram: its first in a sentence, or its second, and so on. */
typedef struct {
    uint32_t holder; /* the latest sentence with it, from 1 */
    uint32_t latest; /* of a first use: the last use so far in that sentence */
    uint32_t next;   /* the use after this one, or 0 */
    uint32_t bit;    /* from 1; 0 until a second sentence has it */
} gram_use;

typedef struct {
    rp_pool *pool;
    rp_sentences sentences;
    size_t token_count;
    rp_numbering numbering;
    uint32_t *grams, *uses_at; /* by token, sentence after sentence */
    gram_use *uses;            /* first uses by their n-gram's number, and later ones after those */
    uint32_t use_count, bit_count;
    uint64_t *row;
} builder;

static uint32_t take_use(builder *build, uint32_t gram, uint32_t holder) {
    gram_use *first = &build->uses[gram];
    uint32_t number = gram;
    if (first->holder == holder) {
        gram_use *before = &build->uses[first->latest];
        if (!before->next) before->next = build->use_count++;
        number = before->next;
    }
    gram_use *use = &build->uses[number];
    if (use->holder && !use->bit) use->bit = ++build->bit_count;
    use->holder = holder;
    first->latest = number;
    return number;
}

static riposte_status find_uses(builder *build, int order, riposte_error *error) {
    const rp_sentence *sentences = build->sentences.items;
    rp_numbering_clear(&build->numbering);
    for (size_t s = 0, at = 0; s < build->sentences.count; at += sentences[s++].count)
        RP_TRY(rp_number_grams(build->pool, &build->numbering, sentences[s], order,
                               build->grams + at, error));
    memset(build->uses, 0, build->token_count * sizeof *build->uses);
    build->use_count = (uint32_t)build->numbering.keys.count;
    build->bit_count = 0;
    for (size_t s = 0, at = 0; s < build->sentences.count; at += sentences[s++].count)
        for (size_t i = at; i < at + rp_gram_count(sentences[s].count, order); i++)
            build->uses_at[i] = take_use(build, build->grams[i], (uint32_t)s + 1);
    return RIPOSTE_OK;
}

/* `sets` has room for a word for each use. */
static void append_set(builder *build, const uint32_t *uses, size_t count, rp_gram_sets *sets) {
    size_t first = sets->words.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t bit = build->uses[uses[i]].bit;
        if (!bit) continue;
        if (!build->row[bit / 64]) sets->words.items[sets->words.count++].place = bit / 64;
        build->row[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    for (size_t w = first; w < sets->words.count; w++) {
        size_t place = sets->words.items[w].place;
        sets->words.items[w] = (rp_set_word){build->row[place], sets->width + place};
        build->row[place] = 0;
    }
}

riposte_status rp_gram_sets_make(rp_pool *pool, rp_sentences sentences, rp_gram_sets *sets,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    builder build = {.pool = &scratch, .sentences = sentences};
    for (size_t s = 0; s < sentences.count; s++) build.token_count += sentences.items[s].count;
    RP_NEED(build.token_count + sentences.count < RP_ABSENT);
    RP_NEW(&scratch, build.grams, build.token_count);
    RP_NEW(&scratch, build.uses_at, build.token_count);
    RP_NEW(&scratch, build.uses, build.token_count);
    RP_NEW(&scratch, build.row, build.token_count / 64 + 1);
    *sets = (rp_gram_sets){0};
    for (int order = 0; order < RP_ORDERS; order++) {
        RP_TRY(find_uses(&build, order, error));
        RP_NEW(pool, sets->starts[order], sentences.count + 1);
        RP_RESERVE(pool, sets->words, sets->words.count + build.token_count);
        for (size_t s = 0, at = 0; s < sentences.count; at += sentences.items[s++].count) {
            sets->starts[order][s] = sets->words.count;
            append_set(&build, build.uses_at + at, rp_gram_count(sentences.items[s].count, order),
                       sets);
        }
        sets->starts[order][sentences.count] = sets->words.count;
        sets->width += build.bit_count / 64 + 1;
    }
    return RIPOSTE_OK;
}
