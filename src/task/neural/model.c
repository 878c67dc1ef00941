/* Training a baseline, and its place in a model file. */
#include "task/neural/model.h"

#include "base/stored.h"
#include "nn/trainer.h"

enum { QUESTIONS_AT_ONCE = 32, LEAST_UPDATES = 2000, USUAL_EPOCHS = 6, MOST_EPOCHS = 100 };

#define DESIGN_FORMAT "{s:b, s:b, s:i, s:i, s:i}"

static bool is_sound(const rp_scorer_design *design) {
    return RP_MIN(design->embedding, RP_MIN(design->cells, design->layers)) >= 1 &&
           RP_MAX(design->embedding, design->cells) <= RP_MOST_SCORER_WIDTH &&
           design->layers <= RP_MOST_SCORER_LAYERS;
}

static riposte_status choose_design(bool memory, const riposte_train_options *options,
                                    rp_scorer_design *design, riposte_error *error) {
    *design = rp_usual_scorer(memory);
    if (options->embedding > 0) design->embedding = options->embedding;
    if (options->layers > 0) design->layers = options->layers;
    if (options->cells > 0) design->cells = options->cells;
    if (is_sound(design)) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_CALL,
                   "%s has at most %d layers, and %d cells or embedding dimensions",
                   rp_baseline_name(design), RP_MOST_SCORER_LAYERS, RP_MOST_SCORER_WIDTH);
}

typedef struct {
    rp_baseline model;
    rp_compute *compute;
    rp_questions train, dev;
    float dropout;
} pupil;

static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const pupil *self = user;
    rp_question *questions;
    RP_NEW(&scratch, questions, batch.count);
    for (int q = 0; q < batch.count; q++) {
        const rp_question *question = &self->train.items[batch.examples[q]];
        questions[q] = *question;
        for (int i = 0; i < question->option_count; i++)
            outcome->words += question->options[i].words.count;
    }
    outcome->count = batch.count;
    /* The memory network's logits grow with the square of the questions in one run. */
    for (int first = 0; first < batch.count; first += QUESTIONS_AT_ONCE) {
        rp_quiz quiz = {questions + first,
                        RP_MIN(batch.count - first, (int)QUESTIONS_AT_ONCE),
                        true,
                        {self->dropout, batch.seed + (uint64_t)first}};
        RP_TRY(rp_scorer_run(&self->model.scorer, self->compute, &quiz, error));
        outcome->loss += quiz.loss;
    }
    return RIPOSTE_OK;
}

static riposte_status judge_some(const pupil *self, rp_quiz *quiz, size_t *right,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int total = 0;
    for (int q = 0; q < quiz->count; q++) total += quiz->questions[q].option_count;
    float *scores;
    RP_NEW(&scratch, scores, total);
    quiz->scores = scores;
    RP_TRY(rp_scorer_run(&self->model.scorer, self->compute, quiz, error));
    for (int q = 0; q < quiz->count; scores += quiz->questions[q++].option_count) {
        bool wins = true;
        for (int i = 1; i < quiz->questions[q].option_count; i++) wins &= scores[0] > scores[i];
        *right += wins;
    }
    return RIPOSTE_OK;
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    const pupil *self = user;
    rp_quiz quiz = {0};
    size_t right = 0, count = self->dev.count;
    for (size_t first = 0; first < count; first += QUESTIONS_AT_ONCE) {
        quiz.questions = self->dev.items + first;
        quiz.count = (int)RP_MIN(count - first, (size_t)QUESTIONS_AT_ONCE);
        RP_TRY(judge_some(self, &quiz, &right, error));
    }
    verdict->cost = quiz.loss / (double)count;
    verdict->figures[0] = (riposte_figure){"dev_loss", verdict->cost};
    verdict->figures[1] = (riposte_figure){"dev_accuracy", (double)right / (double)count};
    return RIPOSTE_OK;
}

static uint64_t fingerprint(const pupil *self) {
    const rp_scorer_design *design = &self->model.scorer.design;
    float settings[] = {design->memory, (float)design->layers, self->dropout};
    uint64_t hash = rp_hash(settings, sizeof settings);
    for (size_t q = 0; q < self->train.count; q++) {
        const rp_question *question = &self->train.items[q];
        if (question->turn_count)
            hash = rp_hash_pair(hash, rp_phrase_hash(question->turns[question->turn_count - 1]));
        hash = rp_hash_pair(hash, rp_phrase_hash(question->options[0].words));
        hash = rp_hash_pair(hash, rp_phrase_hash(question->options[0].entities));
    }
    return hash;
}

static riposte_status learn(pupil *self, const rp_training *training, riposte_error *error) {
    /* Small logs get more epochs, or they would see too few updates. */
    size_t updates = self->train.count / QUESTIONS_AT_ONCE + 1;
    int epochs =
        (int)RP_MIN(RP_MAX(LEAST_UPDATES / updates, (size_t)USUAL_EPOCHS), (size_t)MOST_EPOCHS);
    rp_lesson lesson = {.stage = rp_baseline_name(&self->model.scorer.design),
                        .checkpoint = training->checkpoint,
                        .fingerprint = fingerprint(self),
                        .compute = self->compute,
                        .network = &self->model.scorer.network,
                        .optimiser = rp_scorer_optimiser,
                        .example_count = self->train.count,
                        .batch = QUESTIONS_AT_ONCE,
                        .epochs = epochs,
                        .patience = epochs / 3,
                        .rate_decay = powf(0.1F, 1 / (float)epochs),
                        .average_span = 200,
                        .user = self,
                        .step = step,
                        .judge = self->dev.count ? judge : NULL};
    rp_lesson_override(&lesson, training->options);
    return rp_train(&lesson, &self->model.curve, error);
}

static riposte_status save(const rp_baseline *model, const rp_section *out, riposte_error *error) {
    const rp_scorer_design *design = &model->scorer.design;
    rp_section schema = rp_section_of(out, "schema");
    RP_TRY(rp_section_put_json(out, "design",
                               json_pack(DESIGN_FORMAT, "memory", design->memory, "words_only",
                                         model->words_only, "embedding", design->embedding,
                                         "layers", design->layers, "cells", design->cells),
                               error));
    RP_TRY(rp_section_put_json(out, "curve", json_incref(model->curve), error));
    RP_TRY(rp_schema_save(&model->schema, &schema, error));
    RP_TRY(rp_put_keys(out, "features", &model->features, error));
    RP_TRY(rp_patterns_save(&model->patterns, out, error));
    return rp_network_save(&model->scorer.network, out, error);
}

riposte_status rp_baseline_train(bool memory, const rp_training *training, const rp_section *out,
                                 riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const riposte_train_options *options = training->options;
    pupil self = {.model.words_only = memory && options->paper_recipe,
                  .dropout = isnan(options->dropout) ? 0 : options->dropout};
    rp_scorer *scorer = &self.model.scorer;
    RP_TRY(choose_design(memory, options, &scorer->design, error));
    const char *name = rp_baseline_name(&scorer->design);
    RP_TRY(rp_baseline_prepare(&pool, training, &self.model, &self.train, &self.dev, error));
    if (!self.model.patterns.count)
        return RP_FAIL(
            RIPOSTE_BAD_INPUT,
            "%s picks among replies that %d conversations share, and the logs have none; "
            "add more logs, or leave out --system",
            name, RP_SHARED_DIALOGS);
    scorer->design.features = (int)self.model.features.keys.count + 1;
    scorer->network = (rp_network){&pool, .training = true,
                                   .random = rp_random_seeded(options->seed, UINT64_MAX)};
    RP_TRY(rp_scorer_declare(scorer, error));
    RP_TRY(rp_compute_open(&pool, options->threads, &self.compute, error));
    RP_TRY(learn(&self, training, error));
    return save(&self.model, out, error);
}

riposte_status rp_baseline_load(const rp_section *in, rp_baseline *model, riposte_error *error) {
    rp_scorer_design *design = &model->scorer.design;
    rp_section schema = rp_section_of(in, "schema");
    json_t *json;
    int memory, words_only;
    RP_TRY(rp_section_get_json(in, "design", &json, error));
    if (json_unpack(json, DESIGN_FORMAT, "memory", &memory, "words_only", &words_only, "embedding",
                    &design->embedding, "layers", &design->layers, "cells", &design->cells) ||
        !is_sound(design))
        return RP_DAMAGED(in, "design");
    design->memory = memory;
    model->words_only = words_only;
    RP_TRY(rp_section_get_json(in, "curve", &model->curve, error));
    RP_TRY(rp_schema_load(&schema, &model->schema, error));
    RP_TRY(rp_get_keys(in, "features", &model->features, error));
    design->features = (int)model->features.keys.count + 1;
    RP_TRY(rp_patterns_load(in, &model->schema, design->features, &model->patterns, error));
    model->scorer.network = (rp_network){in->store->pool, in};
    return rp_scorer_declare(&model->scorer, error);
}
