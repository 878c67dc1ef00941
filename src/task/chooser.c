#include "task/chooser.h"

#include "base/random.h"
#include "base/stored.h"
#include "task/terms.h"

enum { STEPS = 20000, FEWEST_EPOCHS = 12, MOST_EPOCHS = 100 };

static const float RATE = 0.2F, FIRST_SQUARES = 0.5F, DROPOUT = 0.15F;

uint32_t rp_softmax(float *scores, size_t count) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (scores[i] > scores[best]) best = i;
    float top = count ? scores[best] : 0, total = 0;
    for (size_t i = 0; i < count; i++) total += scores[i] = expf(fmaxf(scores[i] - top, -40));
    for (size_t i = 0; i < count; i++) scores[i] /= total;
    return best;
}

uint32_t rp_choose(const rp_chooser *chooser, rp_decision *choice) {
    choice->starts[choice->option_count] = choice->feature_count;
    for (size_t i = 0; i < choice->option_count; i++) {
        float score = choice->priors[i];
        for (size_t at = choice->starts[i]; at < choice->starts[i + 1]; at++) {
            uint32_t number = rp_numbering_find(&chooser->features, choice->features[at]);
            if (number != RP_ABSENT) score += chooser->weights[number];
        }
        choice->chances[i] = score;
    }
    return rp_softmax(choice->chances, choice->option_count);
}

riposte_status rp_chooser_teach(rp_decision_lessons *lessons, rp_decision *choice,
                                riposte_error *error) {
    rp_pool *pool = lessons->pool;
    uint64_t key = rp_hash(choice->features, choice->feature_count * sizeof *choice->features);
    uint32_t right = 0, number;
    for (size_t i = 0; i < choice->option_count; i++) {
        right += choice->right[i];
        key = rp_join(key, 2 * (uint64_t)choice->starts[i] + choice->right[i]);
    }
    if (!right || right == choice->option_count) return RIPOSTE_OK;
    RP_TRY(rp_numbering_add(pool, &lessons->distinct, key, &number, error));
    if (number < lessons->choices.count) {
        lessons->choices.items[number].count++;
        lessons->choices.items[number].folds |= 1U << lessons->fold;
        return RIPOSTE_OK;
    }
    uint32_t first = (uint32_t)lessons->options.count, base = (uint32_t)lessons->numbers.count;
    RP_NEED(base < UINT32_MAX - RP_MOST_FEATURES);
    RP_PUSH(pool, lessons->choices,
            (rp_taught_choice){first, first + choice->option_count, 1, 1U << lessons->fold});
    choice->starts[choice->option_count] = choice->feature_count;
    for (size_t i = 0; i < choice->option_count; i++)
        RP_PUSH(
            pool, lessons->options,
            (rp_taught_option){base + choice->starts[i + 1], choice->priors[i], choice->right[i]});
    for (size_t i = 0; i < choice->feature_count; i++) {
        RP_TRY(rp_numbering_add(pool, &lessons->features, choice->features[i], &number, error));
        RP_PUSH(pool, lessons->numbers, number);
    }
    return RIPOSTE_OK;
}

typedef struct {
    float *weights, *squares; /* AdaGrad's sums */
    float *sums;              /* of the weights after each late epoch */

    rp_random random;
} learner;

/* One step up the log of the chance of the right options together. */
static void learn_choice(const rp_decision_lessons *lessons, const rp_taught_choice *choice,
                         learner *at) {
    const rp_taught_option *options = lessons->options.items + choice->first;
    const uint32_t *numbers = lessons->numbers.items;
    uint32_t count = choice->end - choice->first, start = choice->first ? options[-1].end : 0;
    float chances[RP_MOST_OPTIONS], right = 0;
    /* A feature is dropped from all options or none. */
    uint32_t salt = (uint32_t)rp_random_next(&at->random) | 1;
    uint32_t dropped = (uint32_t)(DROPOUT * 0x1p32F);
    for (uint32_t i = 0, f = start; i < count; i++) {
        float score = 0;
        for (; f < options[i].end; f++)
            if ((numbers[f] + 1) * salt >= dropped) score += at->weights[numbers[f]];
        chances[i] = options[i].prior + score / (1 - DROPOUT);
    }
    rp_softmax(chances, count);
    for (uint32_t i = 0; i < count; i++) right += options[i].right ? chances[i] : 0;
    /* Repeats count for less, so that a rare phrasing is learned as well as a common one. */
    float weight = sqrtf((float)choice->count);
    for (uint32_t i = 0; i < count; start = options[i++].end) {
        float gradient = weight * ((options[i].right ? chances[i] / right : 0) - chances[i]);
        for (uint32_t f = start; fabsf(gradient) > 1e-4F && f < options[i].end; f++) {
            uint32_t number = numbers[f];
            if ((number + 1) * salt < dropped) continue;
            at->squares[number] += gradient * gradient;
            at->weights[number] += RATE * gradient / sqrtf(at->squares[number] + FIRST_SQUARES);
        }
    }
}

riposte_status rp_chooser_fit(const rp_decision_lessons *lessons, uint32_t folds, uint64_t seed,
                              rp_chooser *chooser, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t features = lessons->features.keys.count, count = lessons->choices.count;
    learner at = {.random = rp_random_seeded(seed, features)};
    uint32_t *order;
    RP_NEW(lessons->pool, at.sums, features);
    RP_NEW(&pool, at.weights, features);
    RP_NEW(&pool, at.squares, features);
    RP_NEW(&pool, order, count);
    size_t epochs = RP_MIN(RP_MAX(STEPS / (count + 1), (size_t)FEWEST_EPOCHS), (size_t)MOST_EPOCHS);
    size_t late = epochs / 2;
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        rp_random_permutation(&at.random, order, count);
        for (size_t i = 0; i < count; i++)
            if (lessons->choices.items[order[i]].folds & folds)
                learn_choice(lessons, &lessons->choices.items[order[i]], &at);
        for (size_t i = 0; epoch + late >= epochs && i < features; i++)
            at.sums[i] += at.weights[i] / (float)late;
    }
    *chooser = (rp_chooser){lessons->features, at.sums};
    return RIPOSTE_OK;
}

/* Features that came to nothing are left out. */
riposte_status rp_chooser_save(const rp_chooser *chooser, const rp_section *out,
                               riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t count = chooser->features.keys.count, kept = 0;
    uint64_t *keys;
    float *weights;
    RP_NEW(&pool, keys, count);
    RP_NEW(&pool, weights, count);
    for (size_t i = 0; i < count; i++) {
        if (fabsf(chooser->weights[i]) < 0.003F) continue;
        keys[kept] = chooser->features.keys.items[i];
        weights[kept++] = chooser->weights[i];
    }
    RP_TRY(rp_put_vector(out, "features", RP_U64, keys, kept, error));
    return rp_put_vector(out, "weights", RP_F32, weights, kept, error);
}

riposte_status rp_chooser_load(const rp_section *in, rp_chooser *chooser, riposte_error *error) {
    RP_TRY(rp_get_keys(in, "features", &chooser->features, error));
    return rp_get_weights(in, "weights", chooser->features.keys.count, &chooser->weights, error);
}
