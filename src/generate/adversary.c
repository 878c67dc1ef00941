#include "generate/adversary.h"

#include "generate/discriminator.h"
#include "generate/loss.h"
#include "generate/reinforce.h"
#include "generate/similarity.h"

enum {
    DISCRIMINATOR_UPDATES = 5, /* for each of the generator's */
    SAMPLES_EACH = 4,
    ROUNDS_AN_EPOCH = 50,
    PRETRAINING_ROUNDS = 30,
    JUDGED_PAIRS = 500
};

/* Replies are served by beam search, so the samples that are rewarded must lie near its modes. */
static const float temperature = 0.5F;
static const float usual_similarity_weight = 1;
/* Of a context's reward against one word of teacher forcing. */
static const float reward_weight = 30;
/* A model has collapsed beyond these shares of its first perplexity and its first variety. */
static const double most_perplexity_growth = 1.25, least_variety_kept = 0.8;

static const rp_lesson settings = {
    .stage = "adversarial",
    .optimiser = {.rate = 5e-4F, .clip = 1, .warm_up = 10, .lazy = true},
    .batch = 16,
    .epochs = 3,
    .patience = 2,
    .judge_start = true,
    .extra_names = {"reward", "discriminator_accuracy"}};

typedef struct {
    double perplexity, variety;
} health;

typedef struct {
    rp_teacher *teacher;
    const rp_lesson *lesson;
    rp_discriminator discriminator;
    rp_optimiser optimiser; /* the discriminator's, */
    rp_exchange *exchange;  /* as is this */
    rp_similarity similarity;
    float similarity_weight;
    health at_start;
} adversary;

static riposte_status sample(rp_pool *pool, rp_teacher *teacher, rp_pairs pairs, int each,
                             uint64_t seed, rp_phrase **replies, riposte_error *error) {
    rp_search search = {
        .count = each,
        .max_words = RP_MIN(teacher->model.design.max_words * 3 / 2, (int)RP_MOST_REPLY_WORDS),
        .temperature = temperature,
        .seed = seed,
        .may_be_empty = true};
    return rp_teacher_search(pool, teacher, &search, pairs, replies, error);
}

/* `accuracy` gets this rank's part of it. */
static riposte_status train_discriminator(adversary *self, rp_pairs pairs, uint64_t seed,
                                          double *accuracy, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_compute *compute = self->teacher->compute;
    const riposte_team *team = self->teacher->train.team;
    size_t each = (pairs.count + DISCRIMINATOR_UPDATES - 1) / DISCRIMINATOR_UPDATES;
    RP_ARRAY(uint32_t) places = {0};
    for (size_t i = 0; i < pairs.count; i++)
        if (rp_slice_has(rp_team_slice(team, RP_MIN(each, pairs.count - i / each * each)),
                         i % each))
            RP_PUSH(&pool, places, (uint32_t)i);
    rp_pairs own;
    rp_phrase *made = NULL;
    RP_TRY(rp_pairs_pick(&pool, pairs, places.items, places.count, &own, error));
    if (own.count) RP_TRY(sample(&pool, self->teacher, own, 1, seed, &made, error));
    double right = 0;
    for (size_t first = 0, done = 0; first < pairs.count; first += each) {
        size_t count = RP_MIN(each, pairs.count - first);
        rp_pairs some = rp_pairs_slice(own, done, rp_team_slice(team, count).count);
        if (some.count)
            RP_TRY(rp_discriminate_pairs(&self->discriminator, compute, some, made + done, true,
                                         &right, error));
        done += some.count;
        RP_TRY(rp_exchange_finish(self->exchange, error));
        RP_TRY(rp_optimiser_update(&self->optimiser, compute, 2 * (double)count, error));
    }
    *accuracy = right / (2 * (double)pairs.count);
    return RIPOSTE_OK;
}

/* `mean_reward` gets this rank's part of it. */
static riposte_status reward_generator(adversary *self, rp_pairs all, uint64_t seed,
                                       double *mean_reward, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_teacher *teacher = self->teacher;
    rp_slice own = rp_team_slice(teacher->train.team, all.count);
    rp_pairs pairs = rp_pairs_slice(all, own.first, own.count);
    if (!pairs.count) return RIPOSTE_OK;
    int count = (int)pairs.count * SAMPLES_EACH;
    rp_phrase *samples;
    float *rewards;
    RP_NEW(&pool, rewards, count);
    RP_TRY(sample(&pool, teacher, pairs, SAMPLES_EACH, seed, &samples, error));
    RP_TRY(rp_discriminate(&self->discriminator, teacher->compute, pairs.contexts, (int)pairs.count,
                           samples, count, NULL, rewards, error));
    for (int i = 0; i < count; i++) {
        if (self->similarity_weight != 0)
            rewards[i] +=
                self->similarity_weight *
                rp_similarity_of(&self->similarity, samples[i], pairs.replies[i / SAMPLES_EACH]);
        *mean_reward += rewards[i] / (double)(all.count * SAMPLES_EACH);
    }
    rp_trials trials = {pairs.contexts, (int)pairs.count, samples,
                        rewards,        SAMPLES_EACH,     temperature};
    return rp_reinforce(&teacher->model, teacher->compute, &trials, reward_weight, error);
}

/* One round. Its pairs feed the discriminator's five updates, and then the generator's one, which
 * follows the reward and teacher forcing together. */
static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    adversary *self = user;
    RP_SCOPED_POOL(pool);
    rp_pairs pairs;
    RP_TRY(rp_stock_fetch(&pool, &self->teacher->train, batch.examples, (size_t)batch.count, &pairs,
                          error));
    size_t share = (size_t)(self->lesson->batch / DISCRIMINATOR_UPDATES);
    RP_TRY(reward_generator(self, rp_pairs_slice(pairs, 0, share), batch.seed, &outcome->extras[0],
                            error));
    RP_TRY(train_discriminator(self, pairs, ~batch.seed, &outcome->extras[1], error));
    rp_compute_reset(self->teacher->compute);
    return rp_teacher_force(self->teacher, pairs, batch, outcome, error);
}

static riposte_status pretrain(void *user, riposte_error *error) {
    adversary *self = user;
    const rp_lesson *lesson = self->lesson;
    const rp_stock *all = &self->teacher->train;
    rp_random random = rp_random_seeded(lesson->options->seed, UINT64_MAX - 2);
    size_t count = RP_MIN((size_t)lesson->batch, all->count);
    size_t rounds = RP_MIN((size_t)PRETRAINING_ROUNDS, 2 * all->count / count);
    for (size_t round = 1; round <= rounds; round++) {
        RP_SCOPED_POOL(pool);
        uint32_t *indices;
        rp_pairs pairs;
        riposte_figure accuracy = {"discriminator_accuracy"};
        RP_NEW(&pool, indices, count);
        for (size_t i = 0; i < count; i++)
            indices[i] = rp_random_below(&random, (uint32_t)all->count);
        RP_TRY(rp_stock_fetch(&pool, all, indices, count, &pairs, error));
        RP_TRY(train_discriminator(self, pairs, rp_random_next(&random), &accuracy.value, error));
        RP_TRY(rp_team_sum(all->team, &accuracy.value, 1, error));
        if (!rp_report(lesson->options,
                       (riposte_progress){RIPOSTE_PROGRESS_STEP, "discriminator", 1, 1,
                                          (double)round / (double)rounds, .figures = &accuracy,
                                          .figure_count = 1}))
            return RP_FAIL(RIPOSTE_STOPPED,
                           "stopped before the generator had changed; nothing was written");
    }
    return RIPOSTE_OK;
}

static riposte_status examine(rp_teacher *teacher, health *result, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_pairs pairs = rp_pairs_slice(teacher->held_out, 0, JUDGED_PAIRS);
    RP_TRY(rp_teacher_perplexity(teacher, &result->perplexity, error));

    rp_search search = rp_usual_search(&teacher->model.design);
    rp_phrase *replies;
    RP_TRY(rp_teacher_search(&pool, teacher, &search, pairs, &replies, error));
    rp_numbering distinct = {0};
    uint32_t number;
    for (size_t i = 0; i < pairs.count; i++)
        RP_TRY(rp_numbering_add(&pool, &distinct, rp_phrase_hash(replies[i]), &number, error));
    result->variety = (double)distinct.keys.count / (double)pairs.count;
    return RIPOSTE_OK;
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    const adversary *self = user;
    health now = self->at_start;
    if (verdict->cost < 0) RP_TRY(examine(self->teacher, &now, error));
    if (!(now.perplexity <= most_perplexity_growth * self->at_start.perplexity &&
          now.variety >= least_variety_kept * self->at_start.variety))
        verdict->cost = INFINITY;
    verdict->figures[0] = (riposte_figure){"dev_perplexity", now.perplexity};
    verdict->figures[1] = (riposte_figure){"distinct_replies", now.variety};
    return RIPOSTE_OK;
}

static riposte_status open_adversary(rp_pool *pool, adversary *self, riposte_error *error) {
    rp_teacher *teacher = self->teacher;
    const rp_training *training = teacher->training;
    const rp_vocabulary *vocabulary = &teacher->model.vocabulary;
    float weight = training->options->similarity_weight;
    if (training->vectors) {
        self->similarity_weight = isnan(weight) ? usual_similarity_weight : weight;
        RP_TRY(rp_similarity_open(pool, training->vectors, vocabulary, &self->similarity, error));
    }
    rp_discriminator *discriminator = &self->discriminator;
    discriminator->network =
        (rp_network){pool, .training = true,
                     .random = rp_random_seeded(training->options->seed, UINT64_MAX - 1)};
    RP_TRY(rp_discriminator_declare(discriminator, rp_vocabulary_size(vocabulary),
                                    teacher->model.design.embedding, RP_DISCRIMINATOR_CELLS,
                                    error));
    RP_TRY(rp_optimiser_open(pool, &discriminator->network, rp_discriminator_optimiser,
                             &self->optimiser, error));
    RP_TRY(rp_exchange_open(pool, teacher->train.team, &discriminator->network, &self->exchange,
                            error));
    return examine(teacher, &self->at_start, error);
}

riposte_status rp_adversary_train(rp_teacher *teacher, json_t **curve, riposte_error *error) {
    rp_lesson lesson = settings;
    adversary self = {teacher, &lesson};
    RP_SCOPED_POOL(pool);
    RP_TRY(open_adversary(&pool, &self, error));
    rp_teacher_prepare(teacher, &lesson);
    lesson.fingerprint ^= rp_hash(&self.similarity_weight, sizeof self.similarity_weight);
    lesson.batch = (int)RP_MIN((size_t)lesson.batch, teacher->train.count) * DISCRIMINATOR_UPDATES;
    lesson.epoch_examples = (size_t)lesson.batch * ROUNDS_AN_EPOCH;
    lesson.companion = &self.optimiser;
    lesson.user = &self;
    lesson.prepare = pretrain;
    lesson.step = step;
    lesson.judge = judge;
    RP_TRY(rp_train(&lesson, curve, error));
    if (json_object_get(json_array_get(*curve, 0), "kept"))
        rp_notify(lesson.options, lesson.stage,
                  "every epoch lost too much fluency or variety, so the model is kept as it was; "
                  "lower the learning rate");
    return RIPOSTE_OK;
}
