#include "retrieve/skip_thought.h"

#include "nn/trainer.h"
#include "retrieve/skip_thought_network.h"
#include "retrieve/word2vec.h"

#include <string.h>

enum {
    EMBEDDING = 64,
    CELLS = 128,
    MOST_WIDTH = 8192,
    VOCABULARY = 20000,
    PREDICTED_WORDS = 1024,
    READ_WORDS = 128,   /* of a turn, from its start */
    WRITTEN_WORDS = 24, /* of a neighbour */
    TURNS_AT_ONCE = 64,
    CENTRE_TURNS = 512,
    JUDGED_TURNS = 2048,
    /* Whatever the size of the logs, training reads about this many turns. */
    TRAINING_TURNS = 64000,
    MOST_EPOCHS = 20
};

struct rp_skip_thought {
    const rp_style *style;
    rp_lexicon words;
    rp_thought_network model;
    rp_parameter centre; /* the mean thought, which says nothing of any one turn */
};

static riposte_status code_text(const rp_skip_thought *self, rp_pool *pool, const char *text,
                                rp_phrase *phrase, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_spans tokens = {0};
    RP_TRY(rp_style_split(self->style, &scratch, text, &tokens, error));
    int count = (int)RP_MIN(tokens.count, (size_t)READ_WORDS), *words;
    RP_NEW(pool, words, count);
    for (int i = 0; i < count; i++) {
        uint32_t word = rp_lexicon_find(&self->words, tokens.items[i].text, tokens.items[i].length);
        words[i] = word == RP_ABSENT ? RP_THOUGHT_UNKNOWN : RP_THOUGHT_FIRST_WORD + (int)word;
    }
    *phrase = (rp_phrase){words, count};
    return RIPOSTE_OK;
}

static riposte_status declare(rp_skip_thought *self, int embedding, int cells,
                              riposte_error *error) {
    int words = RP_THOUGHT_FIRST_WORD + (int)self->words.texts.count;
    RP_TRY(rp_thought_encoder_declare(&self->model, words, embedding, cells, error));
    return rp_network_declare(&self->model.network, &self->centre, (rp_shape){RP_BIAS, 1, cells},
                              "centre", error);
}

/* ---- Training ---- */

typedef RP_ARRAY(rp_thought_example) example_list;

typedef struct {
    rp_pool *pool;
    const rp_training *training;
    rp_skip_thought encoder;
    size_t kept_parameters; /* the first so many are the encoder's */
    rp_compute *compute;
    example_list train, dev;
} lesson_state;

static rp_phrase opening_of(rp_phrase turn) {
    return (rp_phrase){turn.words, RP_MIN(turn.count, (int)WRITTEN_WORDS)};
}

static riposte_status add_examples(lesson_state *state, const riposte_dialog *dialog,
                                   example_list *list, riposte_error *error) {
    size_t first = list->count;
    for (size_t t = 0; t < dialog->turn_count; t++) {
        rp_thought_example example = {0};
        if (dialog->turns[t].role == RIPOSTE_TOOL) continue;
        RP_TRY(
            code_text(&state->encoder, state->pool, dialog->turns[t].text, &example.turn, error));
        if (!example.turn.count) continue;
        if (list->count > first) {
            rp_thought_example *before = &list->items[list->count - 1];
            before->neighbours[RP_TURN_AFTER] = opening_of(example.turn);
            example.neighbours[RP_TURN_BEFORE] = opening_of(before->turn);
        }
        RP_PUSH(state->pool, *list, example);
    }
    if (list->count == first + 1) list->count = first; /* a lone turn has no neighbour */
    return RIPOSTE_OK;
}

/* word2vec gives the words and their first vectors, which saves most of the training. */
static riposte_status build_network(lesson_state *state, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_train_options *options = state->training->options;
    rp_skip_thought *self = &state->encoder;
    riposte_vector_options settings = rp_word2vec_options(options);
    settings.dimensions = options->embedding > 0 ? options->embedding : EMBEDDING;
    int cells = options->cells > 0 ? options->cells : CELLS;
    if (settings.dimensions > MOST_WIDTH || cells > MOST_WIDTH)
        return RP_FAIL(RIPOSTE_BAD_CALL, "an encoder has at most %d cells or embedding dimensions",
                       MOST_WIDTH);
    rp_word_vectors vectors;
    RP_TRY(rp_word2vec_learn(&scratch, state->training->train, self->style, &settings, &vectors,
                             error));
    int words = (int)RP_MIN(vectors.words.texts.count,
                            (size_t)(options->vocabulary > 0 ? options->vocabulary : VOCABULARY));
    for (int i = 0; i < words; i++) {
        const char *word = vectors.words.texts.items[i];
        RP_TRY(
            rp_lexicon_add(state->pool, &self->words, word, strlen(word), &(uint32_t){0}, error));
    }
    self->model.network =
        (rp_network){state->pool, .training = true, .random = rp_random_seeded(options->seed, 0)};
    RP_TRY(declare(self, settings.dimensions, cells, error));
    state->kept_parameters = self->model.network.parameters.count;
    rp_matrix table = rp_rows(self->model.embedding.value, RP_THOUGHT_FIRST_WORD, words);
    rp_upload(state->compute, vectors.values, table);
    rp_normalise(state->compute, table, sqrtf((float)table.columns) / 2, table);
    int predicted = RP_MIN(RP_THOUGHT_FIRST_WORD + words, (int)PREDICTED_WORDS);
    RP_TRY(rp_thought_decoders_declare(&self->model, predicted, error));
    rp_blend(state->compute, 0.5F, rp_rows(self->model.embedding.value, 0, predicted), 0,
             self->model.output.weight.value);
    return rp_compute_check(state->compute, error);
}

static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const lesson_state *state = user;
    rp_thought_example *examples;
    RP_NEW(&scratch, examples, batch.count);
    for (int i = 0; i < batch.count; i++) {
        examples[i] = state->train.items[batch.examples[i]];
        outcome->words += examples[i].turn.count;
    }
    RP_TRY(rp_thought_loss(&state->encoder.model, state->compute, examples, batch.count, true,
                           &outcome->loss, &outcome->count, error));
    outcome->words += outcome->count;
    return RIPOSTE_OK;
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    const lesson_state *state = user;
    double loss = 0, words = 0;
    for (size_t first = 0; first < state->dev.count; first += TURNS_AT_ONCE)
        RP_TRY(rp_thought_loss(&state->encoder.model, state->compute, state->dev.items + first,
                               (int)RP_MIN(state->dev.count - first, (size_t)TURNS_AT_ONCE), false,
                               &loss, &words, error));
    verdict->cost = exp(loss / words);
    verdict->figures[0] = (riposte_figure){"dev_perplexity", verdict->cost};
    return RIPOSTE_OK;
}

static riposte_status learn(lesson_state *state, riposte_error *error) {
    size_t count = state->train.count;
    rp_lesson lesson = {
        .stage = "skip-thought",
        .compute = state->compute,
        .network = &state->encoder.model.network,
        .optimiser = {.rate = 6e-3F, .clip = 1, .warm_up = 20, .lazy = true},
        .example_count = count,
        .epoch_examples = RP_MIN(count, (size_t)TRAINING_TURNS),
        .batch = 32,
        .epochs = (int)RP_MAX(RP_MIN(TRAINING_TURNS / count, (size_t)MOST_EPOCHS), (size_t)1),
        .patience = 2,
        .average_span = 200,
        .user = state,
        .step = step,
        .judge = state->dev.count ? judge : NULL};
    rp_lesson_override(&lesson, state->training->options);
    return rp_train(&lesson, &(json_t *){0}, error);
}

static riposte_status find_centre(const lesson_state *state, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_skip_thought *self = &state->encoder;
    rp_phrase turns[CENTRE_TURNS] = {0};
    rp_thinking thinking = {0};
    size_t count = RP_MIN(state->train.count, (size_t)CENTRE_TURNS);
    for (size_t i = 0; i < count; i++)
        turns[i] = state->train.items[i * state->train.count / count].turn;
    RP_TRY(rp_think(&self->model, state->compute, &scratch, turns, (int)count, &thinking, error));
    rp_matrix thoughts = thinking.thoughts;
    rp_sum_rows(state->compute, thoughts, self->centre.value);
    /* Counting one more keeps a direction for logs whose turns are all the same. */
    rp_blend(state->compute, 0, thoughts, 1 / (float)(thoughts.rows + 1), self->centre.value);
    return rp_compute_check(state->compute, error);
}

riposte_status rp_skip_thought_train(const rp_training *training, const rp_section *out,
                                     riposte_error *error) {
    RP_SCOPED_POOL(pool);
    lesson_state state = {&pool, training, {training->style}};
    RP_TRY(rp_compute_open(&pool, training->options->threads, &state.compute, error));
    RP_TRY(build_network(&state, error));
    for (size_t i = 0; i < training->train.count; i++)
        RP_TRY(add_examples(&state, &training->train.items[i], &state.train, error));
    for (size_t i = 0; i < training->dev.count && state.dev.count < JUDGED_TURNS; i++)
        RP_TRY(add_examples(&state, &training->dev.items[i], &state.dev, error));
    if (!state.train.count)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "no dialog in the logs has two turns with words; export "
                                          "whole conversations, with both sides' messages");
    RP_TRY(learn(&state, error));
    RP_TRY(find_centre(&state, error));
    rp_skip_thought *self = &state.encoder;
    self->model.network.parameters.count = state.kept_parameters;
    int sizes[] = {self->model.encoder.inputs, self->model.encoder.cells};
    RP_TRY(rp_section_put(out, "sizes", (rp_stored){RP_I32, RP_COUNT(sizes), 0, sizes}, error));
    RP_TRY(rp_section_put_strings(out, "words", self->words.texts.items, self->words.texts.count,
                                  error));
    return rp_network_save(&self->model.network, out, error);
}

/* ---- Encoding ---- */

riposte_status rp_skip_thought_load(const rp_section *in, const rp_style *style,
                                    const rp_skip_thought **encoder, riposte_error *error) {
    rp_skip_thought *self;
    rp_stored stored = {RP_I32, 2};
    RP_NEW(in->store->pool, self, 1);
    RP_TRY(rp_section_get(in, "sizes", &stored, error));
    const int *sizes = stored.data;
    if (RP_MIN(sizes[0], sizes[1]) < 1 || RP_MAX(sizes[0], sizes[1]) > MOST_WIDTH)
        return RP_DAMAGED(in, "sizes");
    RP_TRY(rp_section_get_lexicon(in, "words", &self->words, error));
    self->style = style;
    self->model.network = (rp_network){in->store->pool, in};
    *encoder = self;
    return declare(self, sizes[0], sizes[1], error);
}

size_t rp_skip_thought_width(const rp_skip_thought *encoder) {
    return (size_t)encoder->model.encoder.cells;
}

static riposte_status encode_some(const rp_skip_thought *self, rp_compute *compute,
                                  const char *const *texts, int count, float *vectors,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_phrase phrases[TURNS_AT_ONCE] = {0};
    rp_thinking thinking = {0};
    for (int i = 0; i < count; i++) RP_TRY(code_text(self, &scratch, texts[i], &phrases[i], error));
    RP_TRY(rp_think(&self->model, compute, &scratch, phrases, count, &thinking, error));
    rp_matrix thoughts = thinking.thoughts;
    rp_blend(compute, -1, self->centre.value, 1, thoughts);
    for (int i = 0; i < count; i++)
        if (!phrases[i].count) rp_clear(compute, rp_rows(thoughts, i, 1));
    rp_normalise(compute, thoughts, 1, thoughts);
    rp_download(compute, thoughts, vectors);
    return rp_compute_check(compute, error);
}

riposte_status rp_skip_thought_encode(const rp_skip_thought *encoder, const char *const *texts,
                                      size_t count, float *vectors, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_compute *compute;
    RP_TRY(rp_compute_open(&scratch, 1, &compute, error));
    for (size_t first = 0; first < count; first += TURNS_AT_ONCE)
        RP_TRY(encode_some(encoder, compute, texts + first,
                           (int)RP_MIN(count - first, (size_t)TURNS_AT_ONCE),
                           vectors + first * rp_skip_thought_width(encoder), error));
    return RIPOSTE_OK;
}
