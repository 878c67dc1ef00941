#include "task/classifier.h"

#include "base/random.h"
#include "base/stored.h"
#include "task/chooser.h"

#include <string.h>

enum {
    STEPS = 80000,
    FEWEST_EPOCHS = 4,
    MOST_EPOCHS = 60,
    MOST_INPUTS = 2048,
    WIDEST = RP_MOST_OUTPUTS + RP_MOST_HIDDEN
};

static const float RATE = 0.1F, DROPOUT = 0.3F;

static void add_scaled(float *restrict sum, const float *restrict row, float scale, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) sum[i] += scale * row[i];
}

static float dot(const float *a, const float *b, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

/* Leaves the scores in `sums`, and after them the hidden units before their ReLU. */
static void forward(const rp_classifier *classifier, const uint32_t *inputs, size_t count,
                    float scale, float *sums) {
    size_t outputs = classifier->outputs, width = outputs + classifier->hidden;
    memset(sums, 0, width * sizeof *sums);
    for (size_t i = 0; i < count; i++)
        add_scaled(sums, classifier->rows + inputs[i] * width, scale, width);
    for (size_t h = 0; h < classifier->hidden; h++)
        if (sums[outputs + h] > 0)
            add_scaled(sums, classifier->top + h * outputs, sums[outputs + h], outputs);
}

void rp_classifier_score(const rp_classifier *classifier, const uint64_t *features, size_t count,
                         float *scores) {
    uint32_t inputs[MOST_INPUTS];
    size_t known = 0;
    for (size_t i = 0; i < RP_MIN(count, (size_t)MOST_INPUTS); i++)
        known +=
            (inputs[known] = rp_numbering_find(&classifier->features, features[i])) != RP_ABSENT;
    float sums[WIDEST];
    forward(classifier, inputs, known, 1, sums);
    memcpy(scores, sums, classifier->outputs * sizeof *scores);
}

riposte_status rp_classifier_teach(rp_classifier_lessons *lessons, const uint64_t *features,
                                   size_t count, const rp_target targets[RP_MOST_TARGETS],
                                   riposte_error *error) {
    count = RP_MIN(count, (size_t)MOST_INPUTS);
    rp_taught_case taught = {lessons->numbers.count, lessons->numbers.count + count};
    memcpy(taught.targets, targets, sizeof taught.targets);
    RP_RESERVE(lessons->pool, lessons->numbers, taught.end);
    for (size_t i = 0; i < count; i++)
        RP_TRY(rp_numbering_add(lessons->pool, &lessons->features, features[i],
                                &lessons->numbers.items[lessons->numbers.count++], error));
    RP_PUSH(lessons->pool, lessons->cases, taught);
    return RIPOSTE_OK;
}

/* Numbers the features that are worth a row, and takes the others out of the cases. */
static riposte_status keep_common(rp_classifier_lessons *lessons, rp_classifier *classifier,
                                  riposte_error *error) {
    RP_SCOPED_POOL(pool);
    uint32_t *uses, *numbers = lessons->numbers.items;
    RP_NEW(&pool, uses, lessons->features.keys.count);
    for (size_t i = 0; i < lessons->numbers.count; i++) uses[numbers[i]]++;
    size_t fewest = 2 + lessons->cases.count / 20000;
    classifier->features = (rp_numbering){0};
    for (size_t i = 0; i < lessons->features.keys.count; i++) {
        if (uses[i] < fewest) uses[i] = RP_ABSENT;
        else
            RP_TRY(rp_numbering_add(lessons->pool, &classifier->features,
                                    lessons->features.keys.items[i], &uses[i], error));
    }
    for (size_t i = 0; i < lessons->cases.count; i++) {
        rp_taught_case *taught = &lessons->cases.items[i];
        size_t end = taught->first;
        for (size_t at = taught->first; at < taught->end; at++)
            if (uses[numbers[at]] != RP_ABSENT) numbers[end++] = uses[numbers[at]];
        taught->end = end;
    }
    return RIPOSTE_OK;
}

/* AdaGrad, with one sum for the outputs' part of a row and one for the hidden part. */
typedef struct {
    rp_classifier classifier;
    float *rows, *top;
    float *squares, *top_squares;

    rp_random random;
} learner;

static void step(float *row, const float *gradient, size_t count, float size, float rate,
                 float *squares) {
    *squares += size;
    add_scaled(row, gradient, rate / sqrtf(*squares + 1), count);
}

/* Turns the scores into the gradient of the targets' log-probability. */
static void compare(const rp_taught_case *taught, float *scores, float *gradient, size_t outputs) {
    memset(gradient, 0, outputs * sizeof *gradient);
    for (const rp_target *target = taught->targets; target < taught->targets + RP_MOST_TARGETS;
         target++) {
        rp_softmax(scores + target->from, target->to - target->from);
        for (size_t i = target->from; i < target->to; i++)
            gradient[i] = (float)(i == target->right) - scores[i];
    }
}

static void learn_case(learner *at, const uint32_t *numbers, const rp_taught_case *taught) {
    size_t outputs = at->classifier.outputs, hidden = at->classifier.hidden, count = 0;
    uint32_t inputs[MOST_INPUTS];
    float sums[WIDEST], gradient[WIDEST];
    for (size_t i = taught->first; i < taught->end; i++) {
        inputs[count] = numbers[i];
        count += rp_random_uniform(&at->random) >= DROPOUT;
    }
    forward(&at->classifier, inputs, count, 1 / (1 - DROPOUT), sums);
    compare(taught, sums, gradient, outputs);
    float size = dot(gradient, gradient, outputs);
    if (size < 1e-5F) return;
    for (size_t h = 0; h < hidden; h++) {
        float unit = sums[outputs + h], *row = at->top + h * outputs;
        gradient[outputs + h] = unit > 0 ? dot(row, gradient, outputs) : 0;
        if (unit > 0)
            step(row, gradient, outputs, size * unit * unit, RATE * unit, &at->top_squares[h]);
    }
    float hidden_size = dot(gradient + outputs, gradient + outputs, hidden);
    for (size_t i = 0; i < count; i++) {
        float *row = at->rows + inputs[i] * (outputs + hidden),
              *squares = at->squares + 2 * inputs[i];
        step(row, gradient, outputs, size, RATE, squares);
        step(row + outputs, gradient + outputs, hidden, hidden_size, RATE, squares + 1);
    }
}

static riposte_status start_learner(rp_pool *pool, learner *at, riposte_error *error) {
    size_t outputs = at->classifier.outputs, hidden = at->classifier.hidden,
           width = outputs + hidden;
    size_t features = at->classifier.features.keys.count;
    RP_NEW(pool, at->rows, features * width + hidden * outputs);
    RP_NEW(pool, at->squares, 2 * features);
    RP_NEW(pool, at->top_squares, hidden);
    at->classifier.rows = at->rows;
    at->classifier.top = at->top = at->rows + features * width;
    for (size_t i = 0; i < features; i++)
        for (size_t h = outputs; h < width; h++)
            at->rows[i * width + h] = (rp_random_uniform(&at->random) - 0.5F) * 0.02F;
    for (size_t i = 0; i < hidden * outputs; i++)
        at->top[i] = (rp_random_uniform(&at->random) - 0.5F) * 0.5F;
    return RIPOSTE_OK;
}

riposte_status rp_classifier_fit(rp_classifier_lessons *lessons, uint64_t seed,
                                 rp_classifier *classifier, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_TRY(keep_common(lessons, classifier, error));
    size_t count = lessons->cases.count, hidden = classifier->hidden;
    size_t row_weights = classifier->features.keys.count * (classifier->outputs + hidden);
    size_t weights = row_weights + hidden * classifier->outputs;
    learner at = {*classifier, .random = rp_random_seeded(seed, count)};
    float *mean;
    uint32_t *order;
    RP_TRY(start_learner(&pool, &at, error));
    RP_NEW(lessons->pool, mean, weights);
    RP_NEW(&pool, order, count);
    size_t epochs = RP_MIN(RP_MAX(STEPS / (count + 1), (size_t)FEWEST_EPOCHS), (size_t)MOST_EPOCHS);
    size_t late = epochs / 2;
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        rp_random_permutation(&at.random, order, count);
        for (size_t i = 0; i < count; i++)
            learn_case(&at, lessons->numbers.items, &lessons->cases.items[order[i]]);
        if (epoch + late >= epochs) add_scaled(mean, at.rows, 1 / (float)late, weights);
    }
    classifier->rows = mean;
    classifier->top = mean + row_weights;
    return RIPOSTE_OK;
}

riposte_status rp_classifier_save(const rp_classifier *classifier, const rp_section *out,
                                  riposte_error *error) {
    uint32_t sizes[] = {classifier->outputs, classifier->hidden};
    size_t rows = classifier->features.keys.count * (classifier->outputs + classifier->hidden);
    RP_TRY(rp_put_vector(out, "sizes", RP_U32, sizes, 2, error));
    RP_TRY(rp_put_keys(out, "features", &classifier->features, error));
    RP_TRY(rp_put_vector(out, "rows", RP_F32, classifier->rows, rows, error));
    return rp_put_vector(out, "top", RP_F32, classifier->top, sizes[0] * sizes[1], error);
}

riposte_status rp_classifier_load(const rp_section *in, rp_classifier *classifier,
                                  riposte_error *error) {
    const uint32_t *sizes;
    RP_TRY(rp_get_indices(in, "sizes", 2, RP_MOST_OUTPUTS + 1, &sizes, error));
    if (sizes[1] > RP_MOST_HIDDEN) return RP_DAMAGED(in, "sizes");
    *classifier = (rp_classifier){sizes[0], sizes[1]};
    RP_TRY(rp_get_keys(in, "features", &classifier->features, error));
    size_t rows = classifier->features.keys.count * (sizes[0] + sizes[1]);
    RP_TRY(rp_get_weights(in, "rows", rows, &classifier->rows, error));
    return rp_get_weights(in, "top", sizes[0] * sizes[1], &classifier->top, error);
}
