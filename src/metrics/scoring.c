#include "metrics/scoring.h"

#include "base/threads.h"
#include "metrics/meteor/meteor.h"
#include "metrics/rouge.h"
#include "metrics/variety.h"

#include <string.h>

static double bleu_of_sums(const double *sums, size_t items, int orders) {
    (void)items;
    rp_bleu_counts counts;
    memcpy(&counts, sums, sizeof counts);
    return rp_bleu(&counts, orders);
}

enum { REPLIES_AT_ONCE = 1024 };

typedef struct {
    const rp_references *references;
    rp_sentences replies;
    rp_overlap *overlaps;
} overlap_job;

static riposte_status measure_some(void *shared, int thread, size_t first, size_t end,
                                   riposte_error *error) {
    (void)thread;
    const overlap_job *job = shared;
    uint32_t items[REPLIES_AT_ONCE];
    for (size_t i = first; i < end; i++) items[i - first] = (uint32_t)i;
    return rp_overlap_measure(job->references,
                              (rp_sentences){job->replies.items + first, end - first}, items,
                              job->overlaps + first, error);
}

/* Adds BLEU, and leaves CIDEr in its tally. */
static riposte_status add_bleu(const rp_scoring *scoring, const rp_corpus *corpus,
                               const rp_tally *cider, rp_results *results, riposte_error *error) {
    static const rp_formula formulas[] = {{"Bleu_1", bleu_of_sums, 1},
                                          {"Bleu_2", bleu_of_sums, 2},
                                          {"Bleu_3", bleu_of_sums, 3},
                                          {"Bleu_4", bleu_of_sums, 4}};
    RP_SCOPED_POOL(pool);
    size_t count = corpus->item_count;
    const rp_references *references;
    rp_overlap *overlaps;
    rp_tally bleu;
    RP_NEW(&pool, overlaps, count);
    RP_TRY(rp_tally_create(&pool, results, count, sizeof(rp_bleu_counts) / sizeof(double), &bleu,
                           error));
    RP_TRY(rp_references_prepare(&pool, corpus->references, count, &references, error));
    for (size_t s = 0; s < corpus->system_count; s++) {
        if (scoring->overlaps) overlaps = scoring->overlaps + s * count;
        overlap_job job = {references, rp_corpus_replies(corpus, s), overlaps};
        RP_TRY(rp_share_work(measure_some, &job, count, REPLIES_AT_ONCE, results->threads, error));
        for (size_t i = 0; i < count; i++) {
            memcpy(rp_tally_row(&bleu, i, s), &overlaps[i].bleu, sizeof overlaps[i].bleu);
            *rp_tally_row(cider, i, s) = overlaps[i].cider;
        }
    }
    return rp_results_add_tally(results, &bleu, formulas, RP_COUNT(formulas), error);
}

static riposte_status add_overlap_measures(const rp_scoring *scoring, const rp_corpus *corpus,
                                           rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_tally cider;
    RP_TRY(rp_tally_create(&pool, results, corpus->item_count, 1, &cider, error));
    RP_TRY(add_bleu(scoring, corpus, &cider, results, error));
    if (!scoring->options->no_meteor)
        RP_TRY(rp_add_meteor(&scoring->texts, scoring->options, results, error));
    RP_TRY(rp_add_rouge(&scoring->texts, corpus, results, error));
    if (corpus->item_count == 1)
        RP_TRY(rp_results_note(results, error,
                               "CIDEr of a single item is always 0: it weighs words by how few of "
                               "the items have them"));
    return rp_results_add_tally(results, &cider, &(rp_formula){"CIDEr", rp_column_mean}, 1, error);
}

riposte_status rp_add_text_measures(const rp_scoring *scoring, rp_results *results,
                                    riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_corpus corpus;
    RP_TRY(rp_corpus_make(&pool, &scoring->texts, rp_split_on_white_space, &corpus, error));
    if (!scoring->options->no_overlap)
        RP_TRY(add_overlap_measures(scoring, &corpus, results, error));
    if (scoring->encoder)
        RP_TRY(rp_add_skip_thought(&scoring->texts, scoring->encoder, results, error));
    if (scoring->options->vectors)
        RP_TRY(
            rp_add_embedding_from_file(&scoring->texts, scoring->options->vectors, results, error));
    else if (scoring->own_vectors)
        RP_TRY(rp_add_embedding_from_model(&corpus, scoring->own_vectors, results, error));
    return rp_add_variety(&corpus, results, error);
}
