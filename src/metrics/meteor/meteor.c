#include "metrics/meteor/meteor.h"

#include "base/threads.h"
#include "metrics/meteor/align.h"
#include "metrics/meteor/words.h"

#include <string.h>

/* The parameters of METEOR 1.5's ranking task for English. */
static const double alpha = 0.85, beta = 0.2, gamma_ = 0.6, delta = 0.75;
static const double matcher_weights[RP_MATCHERS] = {1, 0.6, 0.8, 0.6};

/* A corpus's are the sums of its items'. */
typedef struct {
    double matched_weight[RP_SIDES], weight[RP_SIDES];
    double matched_words, chunks;
} counts;

static double meteor(const counts *sums) {
    if (!(sums->matched_words > 0)) return 0;
    double precision = sums->matched_weight[RP_REPLY_SIDE] / sums->weight[RP_REPLY_SIDE];
    double recall = sums->matched_weight[RP_REFERENCE_SIDE] / sums->weight[RP_REFERENCE_SIDE];
    double mean = precision * recall / (alpha * precision + (1 - alpha) * recall);
    return mean * (1 - gamma_ * pow(sums->chunks / (sums->matched_words / 2), beta));
}

static double meteor_of_sums(const double *sums, size_t items, int detail) {
    (void)items, (void)detail;
    counts whole;
    memcpy(&whole, sums, sizeof whole);
    return meteor(&whole);
}

/* A finder's memory grows with the vocabulary, so each thread keeps its own to the end. */
typedef struct {
    rp_pool pool;
    rp_match_finder *finder;
    rp_aligner *aligner;
} worker;

typedef struct {
    worker *workers;
    rp_corpus corpus;
    rp_relations relations;
    double *word_weights;
    rp_tally tally;
} job;

static double weigh(const job *work, const uint32_t *words, size_t count) {
    double weight = 0;
    for (size_t i = 0; i < count; i++) weight += work->word_weights[words[i]];
    return weight;
}

static counts count_alignment(const job *work, const rp_sentence *sides, rp_alignment alignment) {
    counts found = {.chunks = (double)alignment.chunks};
    for (int side = 0; side < RP_SIDES; side++) {
        found.weight[side] = weigh(work, sides[side].ids, sides[side].count);
        for (size_t m = 0; m < alignment.count; m++) {
            const rp_match *match = alignment.matches[m];
            found.matched_weight[side] +=
                matcher_weights[match->matcher] *
                weigh(work, sides[side].ids + match->start[side], match->length[side]);
            found.matched_words += match->length[side];
        }
    }
    if (alignment.chunks == 1 && found.matched_words == (double)(sides[0].count + sides[1].count))
        found.chunks = 0;
    return found;
}

/* Keeps the counts of the best reference. */
static riposte_status measure_reply(const job *work, rp_match_finder *finder, rp_aligner *aligner,
                                    size_t item, size_t system, riposte_error *error) {
    rp_sentence reply = rp_corpus_replies(&work->corpus, system).items[item];
    rp_sentences references = work->corpus.references[item];
    RP_TRY(rp_match_finder_set_reply(finder, reply, error));
    double best = -1;
    for (size_t r = 0; r < references.count; r++) {
        rp_sentence sides[RP_SIDES] = {reply, references.items[r]};
        RP_TRY(rp_find_matches(finder, references.items[r], error));
        rp_alignment alignment = rp_align(aligner, finder->matches.items, finder->matches.count,
                                          (size_t[]){sides[0].count, sides[1].count});
        counts found = count_alignment(work, sides, alignment);
        double score = meteor(&found);
        if (score > best) memcpy(rp_tally_row(&work->tally, item, system), &found, sizeof found);
        best = fmax(best, score);
    }
    return RIPOSTE_OK;
}

static riposte_status measure_items(void *shared, int thread, size_t first, size_t end,
                                    riposte_error *error) {
    const job *work = shared;
    worker *own = &work->workers[thread];
    if (!own->aligner) {
        RP_NEW(&own->pool, own->finder, 1);
        *own->finder = (rp_match_finder){&own->pool, &work->relations};
        RP_TRY(rp_aligner_create(&own->pool, &own->aligner, error));
    }
    for (size_t i = first; i < end; i++)
        for (size_t s = 0; s < work->corpus.system_count; s++)
            RP_TRY(measure_reply(work, own->finder, own->aligner, i, s, error));
    return RIPOSTE_OK;
}

/* Says in `obstacle` why METEOR cannot be had, or leaves it empty. */
static void find_obstacle(const rp_corpus *corpus, const char *wordnet, riposte_error *obstacle) {
    if (!wordnet)
        rp_error_set(obstacle, RIPOSTE_IO,
                     "no METEOR: it needs WordNet; install wordnet-base, or give --wordnet FOLDER");
    for (size_t i = 0; i < corpus->item_count && !obstacle->status; i++) {
        size_t longest = rp_longest(corpus->references[i]);
        for (size_t s = 0; s < corpus->system_count; s++)
            longest = RP_MAX(longest, rp_corpus_replies(corpus, s).items[i].count);
        if (longest > RP_METEOR_MOST_WORDS)
            rp_error_set(obstacle, RIPOSTE_BAD_INPUT,
                         "no METEOR: item %zu has a text of over %d words; shorten it", i + 1,
                         RP_METEOR_MOST_WORDS);
    }
}

riposte_status rp_add_meteor(const rp_comparison *comparison, const riposte_score_options *options,
                             rp_results *results, riposte_error *error) {
    enum { ITEMS_AT_ONCE = 256 };
    RP_SCOPED_POOL(pool);
    job work;
    const char *wordnet = options->wordnet ? options->wordnet : rp_wordnet_folder();
    riposte_error obstacle = {0};
    RP_TRY(rp_corpus_make(&pool, comparison, rp_split_for_meteor, &work.corpus, error));
    find_obstacle(&work.corpus, wordnet, &obstacle);
    if (obstacle.status && (options->paraphrases || options->wordnet))
        return RP_FAIL(obstacle.status, "%s", obstacle.message);
    if (obstacle.status) return rp_results_note(results, error, "%s", obstacle.message);

    const rp_lexicon *words = &work.corpus.words;
    RP_NEW(&pool, work.word_weights, words->texts.count);
    for (size_t w = 0; w < words->texts.count; w++)
        work.word_weights[w] = rp_is_function_word(words->texts.items[w]) ? 1 - delta : delta;
    RP_TRY(rp_relations_find(&pool, &work.corpus, wordnet, options->paraphrases, &work.relations,
                             error));
    RP_TRY(rp_tally_create(&pool, results, comparison->item_count, sizeof(counts) / sizeof(double),
                           &work.tally, error));
    RP_NEW(&pool, work.workers, results->threads);
    for (int i = 0; i < results->threads; i++) RP_NEED(rp_pool_adopt(&pool, &work.workers[i].pool));
    RP_TRY(rp_share_work(measure_items, &work, comparison->item_count, ITEMS_AT_ONCE,
                         results->threads, error));
    rp_formula formula = {options->paraphrases ? "METEOR" : "METEOR_no_paraphrases",
                          meteor_of_sums};
    return rp_results_add_tally(results, &work.tally, &formula, 1, error);
}
