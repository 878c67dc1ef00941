#include "retrieve/examples.h"

#include "base/stored.h"
#include "base/threads.h"
#include "retrieve/archive.h"
#include "retrieve/confidence.h"
#include "retrieve/index.h"
#include "retrieve/word2vec.h"

#include <string.h>

enum {
    NEWEST_TURNS = 12,
    MOST_TRIALS = 2000,
    ALWAYS_SCANNED = 50000,
    SHARE_SCANNED = 4,
    NEIGHBOURS_FOR_EACH_REPLY = 20, /* many hold the same reply */
    NEIGHBOURS_IN_A_SCORE = 10,
    SIGNALS = 2
};

static const rp_prior confidence_priors[SIGNALS] = {{-1.5F, 2}, {1, 1}};

typedef struct {
    const rp_style *style;
    rp_routines routines;
    rp_word_vectors vectors;
    rp_archive archive;
    rp_index index;
    size_t first_dev_id;
    const float *confidence;
} example_model;

size_t rp_examples_effort(size_t count) {
    return RP_MAX(count / SHARE_SCANNED, (size_t)ALWAYS_SCANNED);
}

/* `vector` comes in zeroed. */
static riposte_status embed(const example_model *self, const riposte_dialog *context, float *vector,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = context->turn_count;
    for (size_t i = count - RP_MIN(count, (size_t)NEWEST_TURNS); i < count; i++)
        RP_TRY(rp_word_vectors_add(&self->vectors, self->style, &scratch,
                                   rp_newest_part(context->turns[i].text), vector, error));
    rp_make_unit(self->routines, vector, (int)self->vectors.dimensions);
    return RIPOSTE_OK;
}

/* Gives each context's `wanted` nearest examples, in `pool`. */
static riposte_status find_nearest(rp_pool *pool, const example_model *self, rp_dialogs contexts,
                                   size_t wanted, size_t id_limit, rp_best **nearest,
                                   riposte_error *error) {
    size_t width = (size_t)self->index.axes.width, limit = RP_MIN(wanted, self->archive.count);
    float *vectors;
    RP_NEW(pool, vectors, contexts.count * width);
    RP_NEW(pool, *nearest, contexts.count);
    for (size_t i = 0; i < contexts.count; i++) {
        (*nearest)[i].limit = limit;
        RP_NEW(pool, (*nearest)[i].items, limit);
        RP_TRY(embed(self, &contexts.items[i], vectors + i * width, error));
    }
    rp_index_queries queries = {vectors, contexts.count, rp_examples_effort(self->archive.count),
                                id_limit};
    return rp_index_search(&self->index, queries, *nearest, error);
}

/* Cosines crowd below 1, so their distance from it is taken on a logarithmic scale. */
static rp_trial trial_of(double cosine) {
    return (rp_trial){{1, (float)-log((1.005 - fmin(cosine, 1)) / 0.05)}};
}

static riposte_reply reply_of(const example_model *self, rp_scored example) {
    return (riposte_reply){
        .text = self->archive.replies[example.index],
        .confidence = rp_confidence(self->confidence, trial_of(example.score).signals, SIGNALS),
        .score = example.score,
        .source = self->archive.sources[example.index]};
}

riposte_status rp_examples_answer_dev(const void *model, const riposte_dialog *context,
                                      riposte_reply *reply, riposte_error *error) {
    const example_model *self = model;
    RP_SCOPED_POOL(scratch);
    rp_best *best;
    RP_TRY(find_nearest(&scratch, self, (rp_dialogs){context, 1}, 1, self->first_dev_id, &best,
                        error));
    *reply = reply_of(self, best->items[0]);
    return RIPOSTE_OK;
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    example_model *self;
    const uint32_t *first_dev_id;
    rp_section index = rp_section_of(in, "index");
    RP_NEW(in->store->pool, self, 1);
    RP_TRY(rp_word_vectors_load(in, &self->vectors, error));
    RP_TRY(rp_archive_load(in, &self->archive, error));
    RP_TRY(rp_index_load(&index, &self->index, error));
    if (self->index.count != self->archive.count ||
        (size_t)self->index.axes.width != rp_padded_width(self->vectors.dimensions))
        return RP_DAMAGED(&index, "codes");
    RP_TRY(rp_get_indices(in, "first_dev_id", 1, self->archive.count + 1, &first_dev_id, error));
    self->first_dev_id = *first_dev_id;
    self->style = style;
    self->routines = self->index.axes.routines;
    *model = self;
    return rp_get_weights(in, "confidence", SIGNALS, &self->confidence, error);
}

typedef struct {
    const example_model *model, *old;
    const uint32_t *old_rows;
    rp_examples examples;
    rp_trial *trials;
} training_job;

static riposte_status example_vector(const void *user, uint32_t id, float *vector,
                                     riposte_error *error) {
    const training_job *job = user;
    if (id < job->examples.first_id) {
        rp_index_add_row(&job->old->index, job->old_rows[id], vector);
        return RIPOSTE_OK;
    }
    riposte_dialog context = rp_example_context(job->examples.items[id - job->examples.first_id]);
    return embed(job->model, &context, vector, error);
}

/* The old examples are sums of the old vectors, so those stay, and only new words are added. */
static riposte_status add_new_words(rp_pool *pool, const rp_word_vectors *old,
                                    rp_word_vectors *vectors, riposte_error *error) {
    rp_word_vectors parts[] = {*old, *vectors};
    size_t width = old->dimensions;
    float *values;
    RP_NEW(pool, values, (old->words.texts.count + vectors->words.texts.count) * width);
    *vectors = (rp_word_vectors){.dimensions = width, .values = values};
    for (const rp_word_vectors *part = parts; part < parts + RP_COUNT(parts); part++) {
        for (size_t i = 0; i < part->words.texts.count; i++) {
            const char *word = part->words.texts.items[i];
            size_t known = vectors->words.texts.count;
            uint32_t number;
            RP_TRY(rp_lexicon_add(pool, &vectors->words, word, strlen(word), &number, error));
            if (number == known)
                memcpy(values + known * width, part->values + i * width, width * sizeof *values);
        }
    }
    return RIPOSTE_OK;
}

static riposte_status learn_vectors(rp_pool *pool, const rp_training *training,
                                    const example_model *old, rp_word_vectors *vectors,
                                    riposte_error *error) {
    riposte_vector_options options = rp_word2vec_options(training->options);
    options.epochs = training->options->epochs;
    if (old) options.dimensions = (int)old->vectors.dimensions;
    else if (training->options->embedding) options.dimensions = training->options->embedding;
    RP_TRY(rp_word2vec_learn(pool, training->train, training->style, &options, vectors, error));
    return old ? add_new_words(pool, &old->vectors, vectors, error) : RIPOSTE_OK;
}

static riposte_status try_dev(void *shared, int thread, size_t first, size_t end,
                              riposte_error *error) {
    (void)thread;
    const training_job *job = shared;
    for (size_t i = first; i < end; i++) {
        rp_example example = job->examples.items[job->examples.train_count + i];
        riposte_dialog context = rp_example_context(example);
        riposte_reply reply;
        RP_TRY(rp_examples_answer_dev(job->model, &context, &reply, error));
        job->trials[i] = trial_of(reply.score);
        RP_TRY(rp_replies_are_close(job->model->style, reply.text, rp_example_reply(example),
                                    &job->trials[i].close, error));
    }
    return RIPOSTE_OK;
}

static riposte_status calibrate(training_job *job, const rp_training *training,
                                const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    float weights[SIGNALS] = {0};
    uint32_t first_dev_id = (uint32_t)rp_first_dev_id(&job->examples);
    size_t count = RP_MIN(job->examples.dev_count, (size_t)MOST_TRIALS);
    RP_TRY(rp_put_vector(out, "first_dev_id", RP_U32, &first_dev_id, 1, error));
    RP_TRY(rp_put_vector(out, "confidence", RP_F32, weights, SIGNALS, error));
    RP_TRY(load(out, training->style, (const void **)&job->model, error));
    RP_NEW(&scratch, job->trials, count);
    RP_TRY(rp_share_work(try_dev, job, count, 16, training->options->threads, error));
    rp_calibrate(job->trials, count, confidence_priors, SIGNALS, weights);
    return rp_put_vector(out, "confidence", RP_F32, weights, SIGNALS, error);
}

static riposte_status train(const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    example_model model = {training->style};
    training_job job = {&model};
    if (training->from) {
        RP_TRY(load(training->from, training->style, (const void **)&job.old, error));
        RP_TRY(rp_index_rows(&scratch, &job.old->index, &job.old_rows, error));
    }
    RP_TRY(rp_routines_choose(&model.routines, error));
    RP_TRY(rp_archive_write(&scratch, training, out, &job.examples, error));
    RP_TRY(learn_vectors(&scratch, training, job.old, &model.vectors, error));
    RP_TRY(rp_word_vectors_save(&model.vectors, out, error));
    rp_section index = rp_section_of(out, "index");
    rp_index_plan plan = {example_vector, &job, job.examples.id_limit,
                          (int)rp_padded_width(model.vectors.dimensions),
                          training->options->threads};
    RP_TRY(rp_index_build(&plan, &index, error));
    return calibrate(&job, training, out, error);
}

static riposte_status answer(const example_model *self, const rp_request *request, rp_best best,
                             riposte_answer *result, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t wanted = (size_t)request->options->count;
    rp_lexicon seen = {0};
    RP_NEW(request->pool, result->replies, RP_MIN(wanted, best.limit));
    for (size_t i = 0; i < best.count && result->reply_count < wanted; i++) {
        riposte_reply reply = reply_of(self, best.items[i]);
        uint32_t number;
        RP_TRY(rp_lexicon_add(&scratch, &seen, reply.text, strlen(reply.text), &number, error));
        if (number == result->reply_count) result->replies[result->reply_count++] = reply;
    }
    /* A full list tells the caller that a wider search may find more; it drops the repeats. */
    while (result->reply_count && result->reply_count < RP_MIN(wanted, best.count))
        result->replies[result->reply_count++] = result->replies[0];
    result->handoff = !best.count || best.items[0].score < 0.1F;
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    (void)scratch;
    RP_SCOPED_POOL(pool);
    size_t wanted = (size_t)request->options->count * NEIGHBOURS_FOR_EACH_REPLY;
    rp_best *nearest;
    RP_TRY(find_nearest(&pool, model, request->contexts, wanted, SIZE_MAX, &nearest, error));
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(answer(model, request, nearest[i], &answers[i], error));
    return RIPOSTE_OK;
}

static riposte_status embed_text(const example_model *self, const char *text, float *vector,
                                 riposte_error *error) {
    memset(vector, 0, self->vectors.dimensions * sizeof *vector);
    return embed(self, &(riposte_dialog){&(riposte_turn){.text = text}, 1}, vector, error);
}

static riposte_status score_candidates(const example_model *self, const riposte_dialog *context,
                                       rp_best best, double *scores, riposte_error *error) {
    const rp_kernels *dense = self->routines.dense;
    int width = (int)self->vectors.dimensions;
    float expected[RP_MOST_WIDTH] = {0}, vector[RP_MOST_WIDTH];
    for (size_t i = 0; i < best.count; i++) {
        RP_TRY(embed_text(self, self->archive.replies[best.items[i].index], vector, error));
        dense->blend(expf(trial_of(best.items[i].score).signals[1]), vector, 1, expected, width);
    }
    rp_make_unit(self->routines, expected, width);
    for (size_t i = 0; i < context->candidate_count; i++) {
        RP_TRY(embed_text(self, context->candidates[i].text, vector, error));
        scores[i] = dense->dot(expected, vector, width);
    }
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    (void)scratch;
    RP_SCOPED_POOL(pool);
    rp_best *nearest;
    RP_TRY(find_nearest(&pool, model, request->contexts, NEIGHBOURS_IN_A_SCORE, SIZE_MAX, &nearest,
                        error));
    for (size_t i = 0; i < request->contexts.count; i++) {
        RP_TRY(score_candidates(model, &request->contexts.items[i], nearest[i], scores, error));
        scores += request->contexts.items[i].candidate_count;
    }
    return RIPOSTE_OK;
}

static riposte_status word_vectors(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                   riposte_error *error) {
    (void)pool, (void)error;
    *vectors = ((const example_model *)model)->vectors;
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const example_model *self = model;
    json_t *facts = json_pack("{s:I,s:I,s:I}", "examples", (json_int_t)self->archive.count, "words",
                              (json_int_t)self->vectors.words.texts.count, "dimensions",
                              (json_int_t)self->vectors.dimensions);
    RP_NEED(facts && json_object_update_new(description, facts) == 0);
    return RIPOSTE_OK;
}

const rp_system rp_examples_system = {"examples",
                                      .free_text = true,
                                      .train = train,
                                      .load = load,
                                      .propose = propose,
                                      .score = score,
                                      .word_vectors = word_vectors,
                                      .describe = describe};
