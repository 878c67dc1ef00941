#include "metrics/embedding.h"

#include "base/threads.h"
#include "metrics/treebank.h"

#include <string.h>

enum { AVERAGE, EXTREMA, GREEDY, MEASURES, ITEMS_AT_ONCE = 32 };

static inline __attribute__((always_inline)) float dot(const float *first, const float *second,
                                                       size_t count) {
    enum { LANES = 32 }; /* several sums in flight, whatever the width of the vector registers */
    float sums[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 32
        for (int lane = 0; lane < LANES; lane++) sums[lane] += first[i + lane] * second[i + lane];
    }
#pragma omp simd reduction(+ : sum)
    for (size_t rest = i; rest < count; rest++) sum += first[rest] * second[rest];
#pragma omp simd reduction(+ : sum)
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

static float inverse_norm(const float *vector, size_t count) {
    float squares = dot(vector, vector, count);
    return squares > 0 ? 1 / sqrtf(squares) : 0;
}

static double cosine(const float *first, const float *second, size_t count) {
    return (double)dot(first, second, count) * inverse_norm(first, count) *
           inverse_norm(second, count);
}

/* ---- Words ---- */

typedef struct {
    const rp_corpus *corpus;
    size_t dimensions;
    const float **rows; /* by word */
    float *inverse_norms;
    rp_tally tally;
} word_job;

/* A sentence's distinct words, by their numbers among the item's replies' or references' words. */
typedef struct {
    RP_ARRAY(uint32_t) words;
    uint32_t *uses; /* beside `words` */
    size_t length;
    float *sum, *extrema;
} summary;

static riposte_status summarise(rp_pool *pool, const word_job *job, rp_sentence sentence,
                                rp_numbering *side, summary *made, riposte_error *error) {
    rp_numbering own = {0};
    float *least;
    *made = (summary){.length = sentence.count};
    RP_NEW(pool, made->uses, sentence.count);
    RP_NEW(pool, made->sum, 3 * job->dimensions);
    made->extrema = made->sum + job->dimensions;
    least = made->extrema + job->dimensions;
    for (size_t i = 0; i < sentence.count; i++) {
        uint32_t place, number;
        RP_TRY(rp_numbering_add(pool, &own, sentence.ids[i], &place, error));
        RP_TRY(rp_numbering_add(pool, side, sentence.ids[i], &number, error));
        if (!made->uses[place]++) RP_PUSH(pool, made->words, number);
        const float *row = job->rows[sentence.ids[i]];
        float *sum = made->sum, *most = made->extrema;
        if (!i) memcpy(most, row, job->dimensions * sizeof *row);
        if (!i) memcpy(least, row, job->dimensions * sizeof *row);
#pragma omp simd
        for (size_t d = 0; d < job->dimensions; d++) {
            sum[d] += row[d];
            most[d] = RP_MAX(most[d], row[d]);
            least[d] = RP_MIN(least[d], row[d]);
        }
    }
    for (size_t d = 0; d < job->dimensions; d++) /* as in nlg-eval, a minimum of 0 always wins */
        if (least[d] == 0 || !(fabsf(made->extrema[d]) > fabsf(least[d])))
            made->extrema[d] = least[d];
    return RIPOSTE_OK;
}

/* One item: its systems' replies, its references, and the distinct words of each side. */
typedef struct {
    summary *replies, *references;
    size_t reference_count;
    rp_numbering reply_words, reference_words;
} item;

/* best[w] is, for each reference, the best cosine of the replies' word w with any of its words.
 * A word is compared with the item's distinct words once, however many sentences have them. */
static riposte_status best_cosines(rp_pool *pool, const word_job *job, const item *work,
                                   float **by_reply_word, float **by_reference_word,
                                   riposte_error *error) {
    size_t systems = job->corpus->system_count, own = work->reply_words.keys.count,
           others = work->reference_words.keys.count;
    float *cosines;
    bool *holds; /* by the replies' word and system */
    RP_NEW(pool, cosines, others);
    RP_NEW(pool, holds, own * systems);
    RP_NEW(pool, *by_reply_word, own * work->reference_count);
    RP_NEW(pool, *by_reference_word, systems * others);
    for (size_t s = 0; s < systems; s++)
        for (size_t w = 0; w < work->replies[s].words.count; w++)
            holds[work->replies[s].words.items[w] * systems + s] = true;
    for (size_t i = 0; i < systems * others; i++) (*by_reference_word)[i] = -1;
    for (size_t w = 0; w < own; w++) {
        uint64_t word = work->reply_words.keys.items[w];
        for (size_t o = 0; o < others; o++) {
            uint64_t other = work->reference_words.keys.items[o];
            cosines[o] = dot(job->rows[word], job->rows[other], job->dimensions) *
                         job->inverse_norms[word] * job->inverse_norms[other];
        }
        for (size_t r = 0; r < work->reference_count; r++) {
            float best = -1;
            for (size_t o = 0; o < work->references[r].words.count; o++)
                best = RP_MAX(best, cosines[work->references[r].words.items[o]]);
            (*by_reply_word)[w * work->reference_count + r] = best;
        }
        for (size_t s = 0; s < systems; s++) {
            float *best = *by_reference_word + s * others;
            for (size_t o = 0; o < others && holds[w * systems + s]; o++)
                best[o] = RP_MAX(best[o], cosines[o]);
        }
    }
    return RIPOSTE_OK;
}

static double mean_over_words(const summary *sentence, const float *values, size_t stride) {
    double sum = 0;
    for (size_t w = 0; w < sentence->words.count; w++)
        sum += (double)sentence->uses[w] * values[sentence->words.items[w] * stride];
    return sum / (double)sentence->length;
}

static riposte_status summarise_item(rp_pool *pool, const word_job *job, size_t index, item *work,
                                     riposte_error *error) {
    rp_sentences references = job->corpus->references[index];
    *work = (item){.reference_count = references.count};
    RP_NEW(pool, work->replies, job->corpus->system_count);
    RP_NEW(pool, work->references, references.count);
    for (size_t s = 0; s < job->corpus->system_count; s++)
        RP_TRY(summarise(pool, job, rp_corpus_replies(job->corpus, s).items[index],
                         &work->reply_words, &work->replies[s], error));
    for (size_t r = 0; r < references.count; r++)
        RP_TRY(summarise(pool, job, references.items[r], &work->reference_words,
                         &work->references[r], error));
    return RIPOSTE_OK;
}

static riposte_status measure_item(const word_job *job, size_t index, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    item work;
    float *by_reply_word, *by_reference_word;
    RP_TRY(summarise_item(&pool, job, index, &work, error));
    RP_TRY(best_cosines(&pool, job, &work, &by_reply_word, &by_reference_word, error));
    for (size_t s = 0; s < job->corpus->system_count; s++)
        for (size_t r = 0; r < work.reference_count; r++) {
            const summary *reply = &work.replies[s], *truth = &work.references[r];
            const float *found = by_reference_word + s * work.reference_words.keys.count;
            double values[MEASURES] = {cosine(reply->sum, truth->sum, job->dimensions),
                                       cosine(reply->extrema, truth->extrema, job->dimensions)};
            if (reply->length && truth->length)
                values[GREEDY] = (mean_over_words(reply, by_reply_word + r, work.reference_count) +
                                  mean_over_words(truth, found, 1)) /
                                 2;
            double *best = rp_tally_row(&job->tally, index, s);
            for (int m = 0; m < MEASURES; m++) best[m] = r ? fmax(best[m], values[m]) : values[m];
        }
    return RIPOSTE_OK;
}

static riposte_status measure_items(void *job, int thread, size_t first, size_t end,
                                    riposte_error *error) {
    (void)thread;
    for (size_t i = first; i < end; i++) RP_TRY(measure_item(job, i, error));
    return RIPOSTE_OK;
}

static riposte_status add_word_measures(const rp_corpus *corpus, const rp_word_vectors *vectors,
                                        const char *const *names, rp_results *results,
                                        riposte_error *error) {
    RP_SCOPED_POOL(pool);
    word_job job = {corpus, vectors->dimensions};
    RP_NEW(&pool, job.rows, corpus->words.texts.count);
    RP_NEW(&pool, job.inverse_norms, corpus->words.texts.count);
    for (size_t w = 0; w < corpus->words.texts.count; w++) {
        const char *word = corpus->words.texts.items[w];
        uint32_t number = rp_lexicon_find(&vectors->words, word, strlen(word));
        job.rows[w] =
            number == RP_ABSENT ? vectors->mean : vectors->values + number * job.dimensions;
        job.inverse_norms[w] = inverse_norm(job.rows[w], job.dimensions);
    }
    RP_TRY(rp_tally_create(&pool, results, corpus->item_count, MEASURES, &job.tally, error));
    RP_TRY(rp_share_work(measure_items, &job, corpus->item_count, ITEMS_AT_ONCE, results->threads,
                         error));
    rp_formula formulas[MEASURES];
    for (int m = 0; m < MEASURES; m++) formulas[m] = (rp_formula){names[m], rp_column_mean, m};
    return rp_results_add_tally(results, &job.tally, formulas, MEASURES, error);
}

#define LABELS(ending)                                                                             \
    (const char *const[]) {                                                                        \
        "EmbeddingAverageCosineSimilarity" ending, "VectorExtremaCosineSimilarity" ending,         \
            "GreedyMatchingScore" ending                                                           \
    }

riposte_status rp_add_embedding_from_file(const rp_comparison *comparison, const char *path,
                                          rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_corpus corpus;
    rp_word_vectors vectors;
    RP_TRY(rp_corpus_make(&pool, comparison, rp_split_as_treebank, &corpus, error));
    RP_TRY(rp_word_vectors_read(&pool, path, &corpus.words, &vectors, error));
    if (vectors.words.texts.count * 2 < corpus.words.texts.count)
        RP_TRY(rp_results_note(results, error,
                               "%s has only %zu of the texts' %zu words, and all unknown words "
                               "count as one; for text with capitals, try --tokenize",
                               path, vectors.words.texts.count, corpus.words.texts.count));
    bool glove_6b = vectors.dimensions == 300 &&
                    (vectors.count_in_file == 400000 || vectors.count_in_file == 400001);
    return add_word_measures(&corpus, &vectors, glove_6b ? LABELS("") : LABELS("_other_vectors"),
                             results, error);
}

riposte_status rp_add_embedding_from_model(const rp_corpus *corpus, const rp_word_vectors *vectors,
                                           rp_results *results, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_word_vectors whole = *vectors;
    size_t count = vectors->words.texts.count;
    float *mean;
    RP_NEW(&pool, mean, vectors->dimensions);
    for (size_t w = 0; w < count; w++)
        for (size_t d = 0; d < vectors->dimensions; d++)
            mean[d] += vectors->values[w * vectors->dimensions + d] / (float)count;
    whole.mean = mean;
    return add_word_measures(corpus, &whole, LABELS("_own_vectors"), results, error);
}

/* ---- Sentences ---- */

typedef struct {
    const rp_comparison *comparison;
    const rp_sentence_encoder *encoder;
    rp_tally tally;
} sentence_job;

static riposte_status compare_sentences(void *shared, int thread, size_t first, size_t end,
                                        riposte_error *error) {
    (void)thread;
    RP_SCOPED_POOL(pool);
    const sentence_job *job = shared;
    size_t systems = job->comparison->system_count, count = end - first,
           width = job->encoder->width;
    riposte_texts *replies, texts;
    RP_NEW(&pool, replies, systems);
    for (size_t s = 0; s < systems; s++)
        replies[s] = (riposte_texts){job->comparison->systems[s].items + first, count};
    rp_comparison part = {replies, systems, job->comparison->references + first, count};
    float *vectors;
    RP_TRY(rp_comparison_texts(&pool, &part, &texts, error));
    RP_NEW(&pool, vectors, texts.count * width);
    RP_TRY(job->encoder->encode(job->encoder->encoder, texts, vectors, error));
    const float *reference = vectors + systems * count * width;
    for (size_t i = 0; i < count; i++)
        for (size_t r = 0; r < part.references[i].count; r++, reference += width)
            for (size_t s = 0; s < systems; s++) {
                double *best = rp_tally_row(&job->tally, first + i, s);
                double value = cosine(vectors + (s * count + i) * width, reference, width);
                *best = r ? fmax(*best, value) : value;
            }
    return RIPOSTE_OK;
}

riposte_status rp_add_skip_thought(const rp_comparison *comparison,
                                   const rp_sentence_encoder *encoder, rp_results *results,
                                   riposte_error *error) {
    RP_SCOPED_POOL(pool);
    sentence_job job = {comparison, encoder};
    RP_TRY(rp_tally_create(&pool, results, comparison->item_count, 1, &job.tally, error));
    RP_TRY(rp_share_work(compare_sentences, &job, comparison->item_count, ITEMS_AT_ONCE,
                         results->threads, error));
    rp_formula formula = {"SkipThoughtsCosineSimilarity_own_encoder", rp_column_mean};
    return rp_results_add_tally(results, &job.tally, &formula, 1, error);
}
