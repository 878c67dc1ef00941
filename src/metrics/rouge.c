#include "metrics/rouge.h"

#include <string.h>

/* Whether the text is plain words with single spaces between them. */
static bool is_regular(const char *text) {
    char before = ' ';
    for (; (signed char)*text >= ' ' && (*text != ' ' || before != ' '); text++) before = *text;
    return !*text && before != ' ';
}

/* nlg-eval splits at each single space here, so doubled spaces and empty lines make empty words.
 * Words that `known` lacks are numbered after its own. */
static riposte_status split_at_each_space(rp_pool *pool, const char *text, const rp_lexicon *known,
                                          rp_lexicon *others, rp_sentence *sentence,
                                          riposte_error *error) {
    RP_ARRAY(uint32_t) ids = {0};
    rp_span line = rp_trim(text);
    for (size_t start = 0, at = 0; at <= line.length; at++) {
        if (at < line.length && line.text[at] != ' ') continue;
        uint32_t id = rp_lexicon_find(known, line.text + start, at - start);
        if (id == RP_ABSENT) {
            RP_TRY(rp_lexicon_add(pool, others, line.text + start, at - start, &id, error));
            id += (uint32_t)known->texts.count;
        }
        RP_PUSH(pool, ids, id);
        start = at + 1;
    }
    *sentence = (rp_sentence){ids.items, ids.count};
    return RIPOSTE_OK;
}

static riposte_status split_again(rp_pool *pool, const rp_comparison *comparison,
                                  const rp_corpus *corpus, rp_sentences *all, size_t *word_count,
                                  rp_results *results, riposte_error *error) {
    riposte_texts texts;
    rp_sentence *sentences;
    rp_lexicon others = {0};
    size_t uneven = 0;
    RP_TRY(rp_comparison_texts(pool, comparison, &texts, error));
    RP_NEW(pool, sentences, texts.count);
    for (size_t t = 0; t < texts.count; t++) {
        sentences[t] = corpus->all.items[t];
        if (!is_regular(texts.items[t]))
            RP_TRY(split_at_each_space(pool, texts.items[t], &corpus->words, &others, &sentences[t],
                                       error));
        uneven += sentences[t].count != RP_MAX(corpus->all.items[t].count, 1);
    }
    if (uneven)
        RP_TRY(rp_results_note(results, error,
                               "doubled spaces, tabs or no-break spaces in %zu of the texts change "
                               "ROUGE-L, as in nlg-eval; --tokenize evens them out",
                               uneven));
    *all = (rp_sentences){sentences, texts.count};
    *word_count = corpus->words.texts.count + others.texts.count;
    return RIPOSTE_OK;
}

/* The longest common subsequence, 64 words of the reply at a time (Crochemore and others, 2001).
 * `places` is by word and all 0; `carries` has room for the reference. */
static size_t common_length(rp_sentence reply, rp_sentence reference, uint64_t *places,
                            bool *carries) {
    size_t length = 0;
    memset(carries, 0, reference.count * sizeof *carries);
    for (size_t first = 0; first < reply.count; first += 64) {
        size_t end = RP_MIN(first + 64, reply.count);
        for (size_t i = first; i < end; i++) places[reply.ids[i]] |= (uint64_t)1 << (i - first);
        uint64_t flat = UINT64_MAX;
        for (size_t r = 0; r < reference.count; r++) {
            uint64_t matched = flat & places[reference.ids[r]], sum;
            bool carry = __builtin_add_overflow(flat, matched, &sum);
            carries[r] = __builtin_add_overflow(sum, (uint64_t)carries[r], &sum) || carry;
            flat = sum | (flat - matched);
        }
        length += (size_t)__builtin_popcountll(~flat);
        for (size_t i = first; i < end; i++) places[reply.ids[i]] = 0;
    }
    return length;
}

static double rouge(rp_sentence reply, rp_sentences references, uint64_t *places, bool *carries) {
    const double beta_squared = 1.2 * 1.2;
    double precision = 0, recall = 0;
    for (size_t r = 0; r < references.count; r++) {
        double common = (double)common_length(reply, references.items[r], places, carries);
        precision = fmax(precision, common / (double)reply.count);
        recall = fmax(recall, common / (double)references.items[r].count);
    }
    if (precision == 0) return 0;
    return (1 + beta_squared) * precision * recall / (recall + beta_squared * precision);
}

riposte_status rp_add_rouge(const rp_comparison *comparison, const rp_corpus *corpus,
                            rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t items = corpus->item_count, word_count;
    rp_sentences all;
    uint64_t *places;
    bool *carries;
    rp_tally tally;
    RP_TRY(split_again(&pool, comparison, corpus, &all, &word_count, results, error));
    RP_NEW(&pool, places, word_count);
    RP_NEW(&pool, carries, rp_longest(all));
    RP_TRY(rp_tally_create(&pool, results, items, 1, &tally, error));
    for (size_t i = 0; i < items; i++) {
        rp_sentences references = corpus->references[i];
        references.items = all.items + (references.items - corpus->all.items);
        for (size_t s = 0; s < corpus->system_count; s++)
            *rp_tally_row(&tally, i, s) =
                rouge(all.items[s * items + i], references, places, carries);
    }
    return rp_results_add_tally(results, &tally, &(rp_formula){"ROUGE_L", rp_column_mean}, 1,
                                error);
}
