/*
 * The words of a window share their negative samples, which makes a step a small matrix product.
 *
 * Threads never share a row, so the result does not depend on timing. The words lie on a circle,
 * each taking room by its chance of being a negative sample. For each round of text the circle is
 * cut into one arc a thread, at a random angle. A thread updates the input vectors of its own arc,
 * and in turn the output vectors of each arc.
 */
#include "retrieve/word2vec.h"

#include "base/clock.h"
#include "base/random.h"
#include "base/threads.h"
#include "retrieve/codes.h"
#include "retrieve/corpus.h"

#include <string.h>

enum {
    ROUND_TOKENS = 32768,
    MOST_ARCS = 16,
    WORDS_FOR_EACH_ARC = 500, /* fewer would make poor negative samples */
    SLOTS_FOR_EACH_WORD = 8,
    USUAL_EPOCHS = 5,
    MOST_USUAL_EPOCHS = 100,
    LEAST_TOKENS_READ = 500000
};

static const float first_rate = 0.025F, last_rate = 0.0001F;

typedef struct {
    uint32_t word;
    uint8_t arc;
    uint8_t before, after; /* how many neighbours it has */
} place;

typedef struct {
    const riposte_vector_options *options;
    rp_corpus corpus;
    rp_routines routines;
    rp_random random;
    int width, arcs;
    float *inputs, *outputs;
    float *blanks;       /* a row for each arc, which stands in for a wasted sample */
    float *keep_chances; /* by word */
    RP_ARRAY(uint32_t) circle;
    uint32_t *first_slots; /* by word */

    place *round;
    size_t round_count;
    uint32_t arc_starts[MOST_ARCS], arc_lengths[MOST_ARCS];
    int shift; /* from a thread's input arc to its output arc */
    uint64_t seed;
    float rate;
} learner;

static riposte_status lay_circle(rp_pool *pool, learner *self, riposte_error *error) {
    size_t words = self->corpus.words.texts.count;
    const uint64_t *counts = self->corpus.counts;
    uint32_t *order;
    RP_NEW(pool, order, words);
    RP_NEW(pool, self->first_slots, words);
    rp_random_permutation(&self->random, order, words);
    double total = 0;
    for (size_t i = 0; i < words; i++) total += pow((double)counts[i], 0.75);
    for (size_t i = 0; i < words; i++) {
        double share = pow((double)counts[order[i]], 0.75) / total;
        long slots = RP_MAX(lround(share * SLOTS_FOR_EACH_WORD * (double)words), 1);
        self->first_slots[order[i]] = (uint32_t)self->circle.count;
        while (slots--) RP_PUSH(pool, self->circle, order[i]);
    }
    return RIPOSTE_OK;
}

static riposte_status open_learner(rp_pool *pool, learner *self, riposte_error *error) {
    const riposte_vector_options *options = self->options;
    size_t words = self->corpus.words.texts.count;
    RP_TRY(rp_routines_choose(&self->routines, error));
    self->random = rp_random_seeded(options->seed, 0);
    self->width = (int)rp_padded_width((size_t)options->dimensions);
    self->arcs =
        RP_MIN(RP_MIN(options->threads, (int)MOST_ARCS), 1 + (int)(words / WORDS_FOR_EACH_ARC));
    RP_NEW(pool, self->inputs, words * self->width);
    RP_NEW(pool, self->outputs, words * self->width);
    RP_NEW(pool, self->blanks, self->arcs * self->width);
    RP_NEW(pool, self->keep_chances, words);
    RP_NEW(pool, self->round, ROUND_TOKENS);
    double total = 0;
    for (size_t i = 0; i < words; i++) total += (double)self->corpus.counts[i];
    for (size_t i = 0; i < words; i++) {
        double ratio = options->subsampling * total / (double)self->corpus.counts[i];
        self->keep_chances[i] = ratio > 0 ? (float)(sqrt(ratio) + ratio) : 1;
        for (int j = 0; j < options->dimensions; j++)
            self->inputs[i * self->width + j] =
                (2 * rp_random_uniform(&self->random) - 1) / (float)options->dimensions;
    }
    return lay_circle(pool, self, error);
}

/* How far round the circle it is from one slot to another. */
static uint32_t distance(const learner *self, uint32_t from, uint32_t to) {
    return to >= from ? to - from : to + (uint32_t)self->circle.count - from;
}

static void cut_circle(learner *self) {
    size_t size = self->circle.count, angle = rp_random_below(&self->random, (uint32_t)size);
    for (int i = 0; i < self->arcs; i++)
        self->arc_starts[i] =
            self->first_slots[self->circle.items[(angle + size * i / self->arcs) % size]];
    uint32_t left = (uint32_t)size;
    for (int i = 0; i + 1 < self->arcs; i++)
        left -= self->arc_lengths[i] = distance(self, self->arc_starts[i], self->arc_starts[i + 1]);
    self->arc_lengths[self->arcs - 1] = left;
}

static uint8_t arc_of(const learner *self, uint32_t word) {
    uint32_t along = distance(self, self->arc_starts[0], self->first_slots[word]), end = 0;
    uint8_t arc = 0;
    for (int i = 0; i + 1 < self->arcs; i++) arc += along >= (end += self->arc_lengths[i]);
    return arc;
}

/* Thins the tokens from `at` into the round, draws their windows, and gives where it stopped. */
static size_t draw_round(learner *self, size_t at) {
    const uint32_t *tokens = self->corpus.tokens.items;
    size_t end = RP_MIN(at + ROUND_TOKENS, self->corpus.tokens.count), count = 0;
    for (; at < end; at += at < end) {
        size_t first = count;
        for (; at < end && tokens[at] != RP_ABSENT; at++) {
            self->round[count].word = tokens[at];
            count += rp_random_uniform(&self->random) < self->keep_chances[tokens[at]];
        }
        for (size_t i = first; i < count; i++) {
            size_t reach = 1 + rp_random_below(&self->random, (uint32_t)self->options->window);
            uint32_t word = self->round[i].word;
            self->round[i] = (place){word, arc_of(self, word), (uint8_t)RP_MIN(reach, i - first),
                                     (uint8_t)RP_MIN(reach, count - 1 - i)};
        }
    }
    self->round_count = count;
    return end;
}

static void draw_outputs(const learner *self, rp_random *random, place centre, float **outputs) {
    outputs[0] = self->outputs + (size_t)centre.word * self->width;
    for (int k = 1; k < RP_SKIP_GRAM_OUTPUTS; k++) {
        size_t slot = (size_t)self->arc_starts[centre.arc] +
                      rp_random_below(random, self->arc_lengths[centre.arc]);
        uint32_t word =
            self->circle.items[slot < self->circle.count ? slot : slot - self->circle.count];
        outputs[k] = self->outputs + (size_t)word * self->width;
        if (word != centre.word) continue;
        outputs[k] = self->blanks + centre.arc * self->width;
        memset(outputs[k], 0, (size_t)self->width * sizeof(float));
    }
}

static riposte_status learn_arcs(void *job, int thread, size_t first, size_t end,
                                 riposte_error *error) {
    (void)thread, (void)error;
    const learner *self = job;
    for (size_t arc = first; arc < end; arc++) {
        rp_random random = rp_random_seeded(self->seed, arc);
        size_t output_arc = (arc + self->shift) % self->arcs;
        for (size_t i = 0; i < self->round_count; i++) {
            place centre = self->round[i];
            if (centre.arc != output_arc) continue;
            float *inputs[RP_MOST_SKIP_GRAM_INPUTS + 1], *outputs[RP_SKIP_GRAM_OUTPUTS];
            int count = 0;
            for (size_t j = i - centre.before; j <= i + centre.after; j++) {
                inputs[count] = self->inputs + (size_t)self->round[j].word * self->width;
                count += j != i && self->round[j].arc == arc;
            }
            if (!count) continue;
            draw_outputs(self, &random, centre, outputs);
            self->routines.search->skip_gram(inputs, count, outputs, self->width, self->rate);
        }
    }
    return RIPOSTE_OK;
}

static riposte_status learn_round(learner *self, riposte_error *error) {
    for (self->shift = 0; self->shift < self->arcs; self->shift++) {
        self->seed = rp_random_next(&self->random);
        RP_TRY(rp_share_work(learn_arcs, self, (size_t)self->arcs, 1, self->arcs, error));
    }
    return RIPOSTE_OK;
}

static riposte_status learn(learner *self, riposte_error *error) {
    const riposte_vector_options *options = self->options;
    size_t total = self->corpus.tokens.count;
    size_t usual =
        RP_MIN(RP_MAX(LEAST_TOKENS_READ / total, (size_t)USUAL_EPOCHS), (size_t)MOST_USUAL_EPOCHS);
    riposte_progress progress = {.stage = "word2vec",
                                 .epochs = options->epochs ? options->epochs : (int)usual};
    double start = rp_clock(), done = 0;
    for (progress.epoch = 1; progress.epoch <= progress.epochs; progress.epoch++) {
        for (size_t at = 0; at < total;) {
            self->rate = first_rate + (last_rate - first_rate) * (float)(done / progress.epochs);
            cut_circle(self);
            at = draw_round(self, at);
            RP_TRY(learn_round(self, error));
            progress.fraction = (double)at / (double)total;
            done = progress.epoch - 1 + progress.fraction;
            progress.train_s = rp_clock() - start;
            progress.words_per_s = done * (double)total / fmax(progress.train_s, 1e-9);
            if (options->progress && !options->progress(&progress, options->progress_user))
                return RIPOSTE_OK;
        }
    }
    return RIPOSTE_OK;
}

static riposte_status check_options(const riposte_vector_options *options, riposte_error *error) {
    if (options->dimensions < 1 || options->dimensions > RP_MOST_WIDTH)
        return RP_FAIL(RIPOSTE_BAD_CALL, "word vectors have 1 to %d dimensions", RP_MOST_WIDTH);
    if (options->window < 1 || options->window > RP_MOST_SKIP_GRAM_INPUTS / 2)
        return RP_FAIL(RIPOSTE_BAD_CALL, "the window is 1 to %d words",
                       RP_MOST_SKIP_GRAM_INPUTS / 2);
    if (options->epochs < 0 || options->least_count < 0 || !(options->subsampling >= 0))
        return RP_FAIL(RIPOSTE_BAD_CALL, "epochs, least_count and subsampling must be 0 or more");
    return RIPOSTE_OK;
}

riposte_status rp_word2vec_learn(rp_pool *pool, rp_dialogs dialogs, const rp_style *style,
                                 const riposte_vector_options *options, rp_word_vectors *vectors,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    learner self = {options};
    RP_TRY(check_options(options, error));
    RP_TRY(rp_corpus_read(&scratch, dialogs, style, options->least_count, &self.corpus, error));
    size_t words = self.corpus.words.texts.count, dimensions = (size_t)options->dimensions;
    float *values;
    RP_NEW(pool, values, words * dimensions);
    *vectors = (rp_word_vectors){.dimensions = dimensions, .values = values};
    if (!words) return RIPOSTE_OK;
    RP_TRY(open_learner(&scratch, &self, error));
    RP_TRY(learn(&self, error));
    for (size_t i = 0; i < words; i++) {
        const char *word = self.corpus.words.texts.items[i];
        uint32_t number;
        RP_TRY(rp_lexicon_add(pool, &vectors->words, word, strlen(word), &number, error));
        memcpy(values + i * dimensions, self.inputs + i * self.width, dimensions * sizeof *values);
    }
    return RIPOSTE_OK;
}

riposte_vector_options rp_word2vec_options(const riposte_train_options *training) {
    riposte_vector_options options = RIPOSTE_VECTOR_DEFAULTS;
    options.threads = training->threads;
    options.seed = training->seed;
    options.progress = training->progress;
    options.progress_user = training->progress_user;
    return options;
}
