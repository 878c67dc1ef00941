#include "base/stored.h"
#include "base/threads.h"
#include "nn/trainer.h"
#include "retrieve/contrast.h"
#include "retrieve/feature_census.h"
#include "retrieve/retriever_assist.h"

#include <string.h>

enum {
    USUAL_WIDTH = 256,
    USUAL_BATCH = 512,
    USUAL_EPOCHS = 12,
    LEAST_EPOCHS = 2,
    MOST_EPOCHS = 40,
    LEAST_UPDATES = 80,
    MOST_UPDATES = 4000,
    MOST_JUDGED = 2000,
    JUDGED_TOGETHER = 100,
    TEXTS_AT_ONCE = 32
};

/* With most features dropped, no single one can stand for a training pair. */
static const float usual_dropout = 0.7F, usual_rate = 0.05F, first_size = 0.035F, first_square = 1;

typedef struct {
    rp_pool pool;
    rp_bag bag;
} worker;

typedef struct {
    const riposte_team *team;
    const rp_examples *examples; /* after the first rank, the training ones of its share alone */
    rp_slice own; /* the training examples that this rank reads; the first reads the dev ones too */
    size_t train_count; /* over all ranks */
    rp_census census;
    rp_compute *compute;
    rp_parameter table, squares;
    rp_row_optimiser optimiser;
    float dropout, rate;
    worker *workers;

    /* The batch in hand. Each text's picks are drawn into a slot of their own, then closed up. */
    rp_batch batch;
    float batch_dropout;
    int *indices, *starts;
    float *weights, *losses;
} teacher;

static riposte_status draw_texts(void *job, int thread, size_t first, size_t end,
                                 riposte_error *error) {
    const teacher *self = job;
    rp_bag *bag = &self->workers[thread].bag;
    size_t pairs = (size_t)self->batch.count;
    for (size_t text = first; text < end; text++) {
        size_t number = self->batch.examples[text % pairs];
        self->starts[text + 1] = 0;
        if (number < self->train_count ? !rp_slice_has(self->own, number)
                                       : !rp_is_first(self->team))
            continue;
        rp_example example = self->examples->items[number - self->own.first];
        riposte_dialog context = rp_example_context(example);
        RP_TRY(text < pairs ? rp_bag_of_context(bag, &context, error)
                            : rp_bag_of_reply(bag, rp_example_reply(example), error));
        rp_random random = rp_random_seeded(self->batch.seed, text);
        uint16_t kept[RP_MOST_FEATURES] = {0};
        size_t kept_count = 0, slot = text * RP_MOST_FEATURES, at = slot;
        for (size_t i = 0; i < bag->features.keys.count; i++) {
            kept[kept_count] = (uint16_t)i;
            kept_count += rp_random_uniform(&random) >= self->batch_dropout;
        }
        for (size_t i = 0; i < kept_count; i++) {
            uint32_t row =
                rp_numbering_find(&self->census.features, bag->features.keys.items[kept[i]]);
            self->indices[at] = (int)row;
            self->weights[at] = bag->weights[kept[i]];
            at += row != RP_ABSENT;
        }
        self->starts[text + 1] = (int)(at - slot);
    }
    return RIPOSTE_OK;
}

static rp_picks picks_of(const teacher *self) {
    return (rp_picks){self->indices, self->starts, self->weights};
}

/* Closes up the slots, and in a team fills in the texts that the other ranks read. */
static riposte_status join_slots(teacher *self, size_t texts, riposte_error *error) {
    int counts[2 * RP_MOST_CONTRASTED];
    memcpy(counts, self->starts + 1, texts * sizeof *counts);
    RP_TRY(rp_team_merge(self->team, self->starts + 1, texts * sizeof(int), error));
    for (size_t text = 0; text < texts; text++) {
        size_t bytes = (size_t)self->starts[text + 1] * sizeof(int), slot = text * RP_MOST_FEATURES;
        int at = self->starts[text];
        if (counts[text]) {
            memmove(self->indices + at, self->indices + slot, bytes);
            memmove(self->weights + at, self->weights + slot, bytes);
        } else {
            memset(self->indices + at, 0, bytes);
            memset(self->weights + at, 0, bytes);
        }
        self->starts[text + 1] += at;
    }
    size_t picks = (size_t)self->starts[texts];
    RP_TRY(rp_team_merge(self->team, self->indices, picks * sizeof *self->indices, error));
    return rp_team_merge(self->team, self->weights, picks * sizeof *self->weights, error);
}

static riposte_status contrast_batch(teacher *self, rp_batch batch, float dropout,
                                     rp_matrix *gradient, double *loss, riposte_error *error) {
    size_t texts = 2 * (size_t)batch.count;
    self->batch = batch;
    self->batch_dropout = dropout;
    RP_TRY(rp_share_work(draw_texts, self, texts, TEXTS_AT_ONCE, self->optimiser.threads, error));
    RP_TRY(join_slots(self, texts, error));
    RP_TRY(rp_contrast(self->compute, self->team, self->table.value, picks_of(self), batch.count,
                       self->losses, gradient, error));
    for (int i = 0; i < batch.count; i++) *loss += self->losses[i];
    if (isfinite(*loss)) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_FAILED,
                   "training diverged: the loss is not finite; lower the learning rate");
}

static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    teacher *self = user;
    rp_matrix gradient;
    RP_TRY(contrast_batch(self, batch, self->dropout, &gradient, &outcome->loss, error));
    outcome->loss /= rp_ranks(self->team);
    outcome->count = (double)batch.count / rp_ranks(self->team);
    for (int i = 0; i < self->optimiser.threads; i++) {
        outcome->words += (double)self->workers[i].bag.words_read;
        self->workers[i].bag.words_read = 0;
    }
    return rp_row_optimiser_step(&self->optimiser, picks_of(self), gradient, self->rate, error);
}

/* Only reports: the loss keeps falling for as long as the recipe runs. */
static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    teacher *self = user;
    const rp_examples *examples = self->examples;
    size_t count = RP_MIN(examples->dev_count, (size_t)MOST_JUDGED);
    size_t groups = (count + JUDGED_TOGETHER - 1) / JUDGED_TOGETHER;
    double loss = 0;
    for (size_t group = 0; group < groups; group++) {
        uint32_t members[JUDGED_TOGETHER];
        rp_batch batch = {members};
        rp_matrix gradient;
        for (size_t i = group; i < count; i += groups)
            members[batch.count++] = (uint32_t)(self->train_count + i);
        rp_compute_reset(self->compute);
        RP_TRY(contrast_batch(self, batch, 0, &gradient, &loss, error));
    }
    for (int i = 0; i < self->optimiser.threads; i++) self->workers[i].bag.words_read = 0;
    if (count) verdict->figures[0] = (riposte_figure){"dev_loss", loss / (double)count};
    return RIPOSTE_OK;
}

static riposte_status first_table(rp_pool *pool, const riposte_train_options *options,
                                  const rp_retriever *old, teacher *self, riposte_error *error) {
    size_t rows = self->census.counts.count, old_rows = old ? old->table.count : 0;
    int width = old ? old->table.width
                    : (int)rp_padded_width(options->embedding ? options->embedding : USUAL_WIDTH);
    RP_TRY(rp_team_follow(self->team, &width, sizeof width, error));
    if (width > RP_MOST_WIDTH)
        return RP_FAIL(RIPOSTE_BAD_CALL, "the retriever's --embedding is at most %d",
                       RP_MOST_WIDTH);
    RP_TRY(rp_matrix_new(pool, (int)rows, width, &self->table.value, error));
    RP_TRY(rp_matrix_new(pool, 1, (int)rows, &self->squares.value, error));
    self->optimiser = (rp_row_optimiser){self->table.value, self->squares.value.data,
                                         .threads = options->threads};
    RP_NEW(pool, self->optimiser.marks, rows);
    rp_random random = rp_random_seeded(options->seed, old_rows);
    for (size_t row = 0; row < rows; row++) {
        float *values = self->table.value.data + row * (size_t)width;
        self->optimiser.squares[row] =
            row < old_rows ? fmaxf(old->squares[row], first_square) : first_square;
        if (row < old_rows) rp_codes_add(&old->table, row, 1, values);
        else
            for (int i = 0; i < width; i++)
                values[i] = first_size * (2 * rp_random_uniform(&random) - 1);
    }
    if (!options->from) return RIPOSTE_OK;
    RP_TRY(rp_team_follow(self->team, self->optimiser.squares, rows * sizeof(float), error));
    return rp_team_follow(self->team, self->table.value.data, rows * (size_t)width * sizeof(float),
                          error);
}

static riposte_status open_batches(rp_pool *pool, const rp_training *training, int batch,
                                   teacher *self, riposte_error *error) {
    size_t texts = 2 * (size_t)RP_MAX(batch, (int)JUDGED_TOGETHER);
    RP_TRY(rp_compute_open(pool, training->options->threads, &self->compute, error));
    RP_NEW(pool, self->indices, texts * RP_MOST_FEATURES);
    RP_NEW(pool, self->weights, texts * RP_MOST_FEATURES);
    RP_NEW(pool, self->starts, texts + 1);
    RP_NEW(pool, self->losses, texts);
    RP_NEW(pool, self->workers, training->options->threads);
    for (int i = 0; i < training->options->threads; i++) {
        self->workers[i].bag = (rp_bag){&self->workers[i].pool, training->style};
        RP_NEED(rp_pool_adopt(pool, &self->workers[i].pool));
    }
    return RIPOSTE_OK;
}

static int usual_epochs(size_t examples, int batch) {
    int updates = (int)((examples + (size_t)batch - 1) / (size_t)batch);
    int epochs = RP_MIN(RP_MAX((int)USUAL_EPOCHS, LEAST_UPDATES / updates), MOST_UPDATES / updates);
    return RP_MIN(RP_MAX(epochs, (int)LEAST_EPOCHS), (int)MOST_EPOCHS);
}

static uint64_t fingerprint(const teacher *self) {
    const rp_census *census = &self->census;
    float settings[] = {self->dropout, self->rate, (float)self->table.value.columns};
    return rp_hash(settings, sizeof settings) +
           rp_hash(census->features.keys.items, census->counts.count * sizeof(uint64_t)) +
           rp_hash(census->counts.items, census->counts.count * sizeof(uint32_t));
}

static riposte_status save(const teacher *self, json_t *curve, const rp_section *out,
                           riposte_error *error) {
    const rp_census *census = &self->census;
    rp_matrix table = self->table.value;
    rp_codes codes;
    RP_TRY(rp_codes_create(out, (size_t)table.rows, table.columns, &codes, error));
    for (size_t row = 0; row < codes.count; row++)
        rp_codes_set(&codes, row, table.data + row * (size_t)table.stride);
    RP_TRY(rp_put_keys(out, "features", &census->features, error));
    RP_TRY(rp_put_vector(out, "counts", RP_U32, census->counts.items, codes.count, error));
    RP_TRY(rp_put_vector(out, "squares", RP_F32, self->optimiser.squares, codes.count, error));
    RP_TRY(rp_put_vector(out, "texts", RP_U64, &census->text_count, 1, error));
    return rp_section_put_json(out, "curve", json_incref(curve), error);
}

/* The first rank takes the census, as it has all the examples. */
static riposte_status survey(rp_pool *pool, const rp_training *training, const rp_retriever *old,
                             teacher *self, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_example_list own = {0};
    RP_TRY(rp_list_examples(&scratch, rp_own_share(training), &own, error));
    RP_TRY(rp_team_place(self->team, own.count, &self->own, &self->train_count, error));
    rp_census *census = &self->census;
    if (rp_is_first(self->team))
        RP_TRY(rp_census_take(pool, training, self->examples, old, census, error));
    size_t count = census->counts.count;
    RP_TRY(rp_team_follow(self->team, &count, sizeof count, error));
    uint64_t *keys = census->features.keys.items;
    if (!rp_is_first(self->team)) {
        RP_NEW(&scratch, keys, count);
        RP_NEW(pool, census->counts.items, census->counts.count = count);
    }
    RP_TRY(rp_team_follow(self->team, keys, count * sizeof *keys, error));
    for (size_t i = census->features.keys.count; i < count; i++)
        RP_TRY(rp_numbering_add(pool, &census->features, keys[i], &(uint32_t){0}, error));
    return rp_team_follow(self->team, census->counts.items, count * sizeof(uint32_t), error);
}

riposte_status rp_retriever_train(const rp_training *training, const rp_examples *examples,
                                  const rp_retriever *old, const rp_section *out, bool *finished,
                                  riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const riposte_train_options *options = training->options;
    int batch = options->batch ? options->batch : USUAL_BATCH;
    if (batch < 2 || batch > RP_MOST_CONTRASTED)
        return RP_FAIL(RIPOSTE_BAD_CALL, "the retriever's --batch is 2 to %d", RP_MOST_CONTRASTED);
    teacher self = {options->team, examples,
                    .dropout = isnan(options->dropout) ? usual_dropout : options->dropout,
                    .rate = isnan(options->learning_rate) ? usual_rate : options->learning_rate};
    RP_TRY(survey(&pool, training, old, &self, error));
    RP_TRY(first_table(&pool, options, old, &self, error));
    RP_TRY(open_batches(&pool, training, batch, &self, error));

    rp_network carried = {&pool};
    RP_PUSH(&pool, carried.parameters, (rp_named_parameter){"table", RP_TABLE, &self.table});
    RP_PUSH(&pool, carried.parameters, (rp_named_parameter){"squares", RP_BIAS, &self.squares});
    rp_lesson lesson = {.stage = "retriever",
                        .options = options,
                        .checkpoint = training->checkpoint,
                        .fingerprint = fingerprint(&self),
                        .compute = self.compute,
                        .network = &(rp_network){&pool},
                        .carried = &carried,
                        .example_count = self.train_count,
                        .divides_batches = true,
                        .batch = batch,
                        .epochs = options->epochs ? options->epochs
                                                  : usual_epochs(self.train_count, batch),
                        .user = &self,
                        .step = step,
                        .judge = judge};
    json_t *curve;
    RP_TRY(rp_train(&lesson, &curve, error));
    *finished = json_array_size(curve) >= (size_t)lesson.epochs;
    return out ? save(&self, curve, out, error) : RIPOSTE_OK;
}

riposte_status rp_retriever_assist(const rp_training *training, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_example_list own = {0}, dev = {0};
    RP_TRY(rp_list_examples(&pool, training->share, &own, error));
    RP_TRY(rp_list_examples(&pool, training->dev, &dev, error));
    return rp_retriever_train(training, &(rp_examples){own.items, own.count, dev.count}, NULL, NULL,
                              &(bool){0}, error);
}
