#include "metrics/rouge.h"

#include <string.h>

/* nlg-eval splits at each single space here, so doubled spaces and empty lines make empty words. */
static riposte_status split_at_each_space(rp_pool *pool, const char *text, rp_spans *words,
                                          riposte_error *error) {
    rp_span line = rp_trim(text);
    for (size_t start = 0, at = 0; at <= line.length; at++) {
        if (at < line.length && line.text[at] != ' ') continue;
        RP_PUSH(pool, *words, (rp_span){line.text + start, at - start});
        start = at + 1;
    }
    return RIPOSTE_OK;
}

/* Whether that gives the same words as `corpus`: each text is its words with single spaces. */
static bool splits_alike(riposte_texts texts, const rp_corpus *corpus) {
    for (size_t t = 0; t < texts.count; t++) {
        const char *text = texts.items[t];
        size_t spaces = 0, length = strlen(text);
        for (size_t i = 0; i < length; i++) spaces += text[i] == ' ';
        rp_sentence words = corpus->all.items[t];
        for (size_t w = 0; w < words.count; w++)
            length -= strlen(corpus->words.texts.items[words.ids[w]]);
        if (length != spaces || spaces + 1 != words.count || *text == ' ') return false;
    }
    return true;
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
    riposte_texts texts;
    rp_corpus words = *corpus;
    RP_TRY(rp_comparison_texts(&pool, comparison, &texts, error));
    if (!splits_alike(texts, corpus))
        RP_TRY(rp_corpus_make(&pool, comparison, split_at_each_space, &words, error));
    uint64_t *places;
    bool *carries;
    rp_tally tally;
    RP_NEW(&pool, places, words.words.texts.count);
    RP_NEW(&pool, carries, rp_longest(words.all));
    RP_TRY(rp_tally_create(&pool, results, words.item_count, 1, &tally, error));
    for (size_t i = 0; i < words.item_count; i++)
        for (size_t s = 0; s < words.system_count; s++)
            *rp_tally_row(&tally, i, s) =
                rouge(rp_corpus_replies(&words, s).items[i], words.references[i], places, carries);
    return rp_results_add_tally(results, &tally, &(rp_formula){"ROUGE_L", rp_column_mean}, 1,
                                error);
}
