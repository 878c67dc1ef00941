#include "agent/examples_first.h"

#include "agent/wrapped.h"
#include "base/best.h"
#include "base/stored.h"
#include "metrics/overlap.h"
#include "retrieve/archive.h"
#include "retrieve/examples.h"

enum { MOST_DEV_TURNS = 3000, TURNS_AT_ONCE = 64 };

static const float never = 2, papers_threshold = 0.9F;

typedef struct {
    rp_wrapped generator;
    const void *examples;
    float threshold;
} combined;

typedef struct {
    void *generator;
} combined_scratch;

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    const rp_wrapped *generator = model;
    combined_scratch *own;
    RP_NEW(pool, own, 1);
    *scratch = own;
    return generator->system->open_scratch(generator->model, pool, &own->generator, error);
}

/* The dev turns, as answered in each way. */
enum { TRUTH, GENERATED, SELECTED, WAYS };

typedef struct {
    rp_pool *pool;
    const rp_style *style;
    rp_lexicon words;
    size_t count;
    rp_sentence *replies[WAYS];
    rp_scored *cosines;
} dev_answers;

static riposte_status keep_reply(dev_answers *dev, int way, size_t turn, const char *text,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans words = {0};
    RP_TRY(rp_style_split(dev->style, &scratch, text, &words, error));
    return rp_sentence_of_words(dev->pool, &dev->words, words.items, words.count,
                                &dev->replies[way][turn], error);
}

static riposte_status answer_dev(const combined *self, void *generator_scratch,
                                 const rp_example *turns, size_t first, dev_answers *dev,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = RP_MIN(dev->count - first, (size_t)TURNS_AT_ONCE);
    riposte_dialog contexts[TURNS_AT_ONCE];
    riposte_answer answers[TURNS_AT_ONCE] = {0};
    riposte_reply_options options = RIPOSTE_REPLY_DEFAULTS;
    for (size_t i = 0; i < count; i++) contexts[i] = rp_example_context(turns[first + i]);
    rp_request request = {{contexts, count}, &options, &scratch};
    RP_TRY(self->generator.system->propose(self->generator.model, generator_scratch, &request,
                                           answers, error));
    for (size_t i = 0, turn = first; i < count; i++, turn++) {
        riposte_reply selected;
        RP_TRY(rp_examples_answer_dev(self->examples, &contexts[i], &selected, error));
        dev->cosines[turn] = (rp_scored){(float)selected.score, (uint32_t)turn};
        RP_TRY(keep_reply(dev, TRUTH, turn, rp_example_reply(turns[turn]), error));
        RP_TRY(keep_reply(dev, SELECTED, turn, selected.text, error));
        RP_TRY(keep_reply(dev, GENERATED, turn,
                          answers[i].reply_count ? answers[i].replies[0].text : "", error));
    }
    return RIPOSTE_OK;
}

static void swap_counts(rp_bleu_counts *total, const rp_bleu_counts *out,
                        const rp_bleu_counts *in) {
    for (int order = 0; order < RP_ORDERS; order++) {
        total->matches[order] += in->matches[order] - out->matches[order];
        total->totals[order] += in->totals[order] - out->totals[order];
    }
}

/* The threshold with the highest BLEU, and the lowest of equals. */
static riposte_status best_threshold(const dev_answers *dev, float *threshold,
                                     riposte_error *error) {
    const rp_references *references;
    rp_overlap *overlaps[WAYS];
    RP_TRY(rp_references_prepare_single(dev->pool, (rp_sentences){dev->replies[TRUTH], dev->count},
                                        &references, error));
    for (int way = GENERATED; way < WAYS; way++) {
        RP_NEW(dev->pool, overlaps[way], dev->count);
        RP_TRY(rp_overlap_measure(references, (rp_sentences){dev->replies[way], dev->count}, NULL,
                                  overlaps[way], error));
    }
    rp_bleu_counts total = rp_overlap_total(overlaps[GENERATED], dev->count).bleu;
    double best = rp_bleu(&total, RP_ORDERS);
    *threshold = never;
    rp_sort_scored(dev->cosines, dev->count);
    for (size_t i = 0; i < dev->count; i++) {
        rp_scored turn = dev->cosines[i];
        swap_counts(&total, &overlaps[GENERATED][turn.index].bleu,
                    &overlaps[SELECTED][turn.index].bleu);
        bool tied = i + 1 < dev->count && dev->cosines[i + 1].score == turn.score;
        if (tied || rp_bleu(&total, RP_ORDERS) < best) continue;
        best = rp_bleu(&total, RP_ORDERS);
        *threshold = turn.score;
    }
    return RIPOSTE_OK;
}

static riposte_status choose_threshold(const rp_training *training, combined *self,
                                       riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_example_list turns = {0};
    void *scratch;
    RP_TRY(rp_list_examples(&pool, training->dev, &turns, error));
    dev_answers dev = {&pool, training->style,
                       .count = RP_MIN(turns.count, (size_t)MOST_DEV_TURNS)};
    self->threshold = papers_threshold;
    if (!dev.count) return RIPOSTE_OK;
    for (int way = 0; way < WAYS; way++) RP_NEW(&pool, dev.replies[way], dev.count);
    RP_NEW(&pool, dev.cosines, dev.count);
    RP_TRY(self->generator.system->open_scratch(self->generator.model, &pool, &scratch, error));
    for (size_t first = 0; first < dev.count; first += TURNS_AT_ONCE)
        RP_TRY(answer_dev(self, scratch, turns.items, first, &dev, error));
    RP_TRY(best_threshold(&dev, &self->threshold, error));
    size_t passed = 0;
    while (passed < dev.count && dev.cosines[passed].score >= self->threshold) passed++;
    if (passed)
        rp_notify(training->options, rp_examples_first_system.name,
                  "examples answer from a cosine of %.4f up: %zu of %zu dev turns", self->threshold,
                  passed, dev.count);
    else
        rp_notify(
            training->options, rp_examples_first_system.name,
            "examples lower the dev BLEU at every threshold, so the generator always answers");
    return RIPOSTE_OK;
}

static riposte_status train(const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    combined self = {0};
    RP_TRY(rp_wrapped_train(training, out, &self.generator, error));

    riposte_train_options options = *training->options;
    options.epochs = 0; /* meant for the generator, as is the size if it is a new one */
    if (!options.from) options.embedding = 0;
    rp_training selection = *training;
    rp_section examples = rp_section_of(out, "examples"), old;
    selection.options = &options;
    selection.from = NULL;
    if (training->from && rp_is_wrapper_section(training->from)) {
        old = rp_section_of(training->from, "examples");
        selection.from = &old;
    }
    RP_TRY(rp_examples_system.train(&selection, &examples, error));
    RP_TRY(rp_examples_system.load(&examples, training->style, &self.examples, error));
    RP_TRY(choose_threshold(training, &self, error));
    return rp_put_vector(out, "threshold", RP_F32, &self.threshold, 1, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    combined *self;
    const float *threshold;
    rp_section examples = rp_section_of(in, "examples");
    RP_NEW(in->store->pool, self, 1);
    RP_TRY(rp_wrapped_load(in, style, &self->generator, error));
    RP_TRY(rp_examples_system.load(&examples, style, &self->examples, error));
    RP_TRY(rp_get_weights(in, "threshold", 1, &threshold, error));
    self->threshold = *threshold;
    *model = self;
    return RIPOSTE_OK;
}

/* The examples that pass go first, and take the generator's best score so that the order holds. */
static riposte_status put_first(const combined *self, const rp_request *request,
                                riposte_answer selected, riposte_answer *answer,
                                riposte_error *error) {
    size_t passed = 0, wanted = (size_t)request->options->count;
    while (passed < selected.reply_count && selected.replies[passed].score >= self->threshold)
        passed++;
    if (!passed) return RIPOSTE_OK;
    riposte_answer generated = *answer;
    *answer = (riposte_answer){.reply_count = RP_MIN(passed + generated.reply_count, wanted)};
    RP_NEW(request->pool, answer->replies, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) {
        answer->replies[i] = i < passed ? selected.replies[i] : generated.replies[i - passed];
        if (i < passed && generated.reply_count)
            answer->replies[i].score = generated.replies[0].score;
    }
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    const combined *self = model;
    const combined_scratch *own = scratch;
    riposte_answer *selected;
    RP_TRY(self->generator.system->propose(self->generator.model, own->generator, request, answers,
                                           error));
    if (self->threshold >= never) return RIPOSTE_OK;
    RP_NEW(request->pool, selected, request->contexts.count);
    RP_TRY(rp_examples_system.propose(self->examples, NULL, request, selected, error));
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(put_first(self, request, selected[i], &answers[i], error));
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    const rp_wrapped *generator = model;
    const combined_scratch *own = scratch;
    return generator->system->score(generator->model, own->generator, request, scores, error);
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const combined *self = model;
    RP_TRY(self->generator.system->describe(self->generator.model, description, error));
    RP_TRY(rp_examples_system.describe(self->examples, description, error));
    RP_NEED(json_object_set_new(description, "threshold", json_real(self->threshold)) == 0);
    return RIPOSTE_OK;
}

const rp_system rp_examples_first_system = {"examples-first",
                                            .free_text = true,
                                            .train = train,
                                            .load = load,
                                            .open_scratch = open_scratch,
                                            .propose = propose,
                                            .score = score,
                                            .likelihood = rp_wrapped_likelihood,
                                            .word_vectors = rp_wrapped_word_vectors,
                                            .describe = describe};
