#include "generate/teacher.h"

#include "generate/loss.h"

#include <string.h>

enum {
    LEAST_MAX_WORDS = 29,
    /* Small logs get smaller batches and more epochs, or they would see too few updates. */
    LEAST_BATCH = 8,
    LEAST_EPOCH_UPDATES = 200,
    MOST_EPOCH_FACTOR = 10,
    BONUS_PAIRS = 300,
    BONUS_HALVINGS = 6
};

/* Long enough for 19 replies in 20. */
static int usual_max_words(rp_pairs pairs) {
    size_t counts[RP_MOST_REPLY_WORDS + 1] = {0}, longer = 0;
    for (size_t i = 0; i < pairs.count; i++) counts[pairs.replies[i].count]++;
    int words = RP_MOST_REPLY_WORDS;
    while (words > LEAST_MAX_WORDS && (longer += counts[words]) <= pairs.count / 20) words--;
    return words;
}

/* Words keep their rows of the tables and the bias under new numbers; new words stay random. */
static riposte_status inherit(const rp_teacher *teacher, const rp_seq2seq *earlier,
                              riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_seq2seq *model = &teacher->model;
    int count = rp_vocabulary_size(&earlier->vocabulary), *numbers;
    RP_NEW(&scratch, numbers, count);
    for (int word = 0; word < count; word++) {
        const char *text = earlier->vocabulary.words.texts.items[word];
        numbers[word] = word < RP_FIRST_WORD
                            ? word
                            : rp_vocabulary_find(&model->vocabulary, (rp_span){text, strlen(text)});
    }
    for (size_t i = 0; i < model->network.parameters.count; i++) {
        const rp_named_parameter *named = &model->network.parameters.items[i];
        rp_matrix from = earlier->network.parameters.items[i].parameter->value,
                  to = named->parameter->value;
        if (named->kind == RP_TABLE)
            for (int word = 0; word < count; word++)
                rp_copy(teacher->compute, rp_rows(from, word, 1), rp_rows(to, numbers[word], 1));
        else if (named->parameter == &model->output_bias)
            for (int word = 0; word < count; word++)
                rp_copy(teacher->compute, rp_columns(from, word, 1),
                        rp_columns(to, numbers[word], 1));
        else rp_copy(teacher->compute, from, to);
    }
    return rp_compute_check(teacher->compute, error);
}

static riposte_status read_pairs(rp_pool *pool, rp_teacher *teacher, const rp_vocabulary *earlier,
                                 riposte_error *error) {
    const rp_training *training = teacher->training;
    rp_seq2seq *model = &teacher->model;
    /* Adversarial training polishes a model; a new word's random row would only be noise. */
    int size = training->options->adversarial ? 0 : teacher->recipe.vocabulary;
    RP_TRY(rp_vocabulary_learn(pool, training->train, training->style, size, earlier,
                               &model->vocabulary, error));
    rp_coder coder = {&model->vocabulary, training->style, model->design.context_words};
    RP_TRY(rp_code_pairs(pool, &coder, training->train, &teacher->train, error));
    RP_TRY(rp_code_pairs(pool, &coder, training->dev, &teacher->dev, error));
    if (!teacher->train.count)
        return RP_FAIL(
            RIPOSTE_BAD_INPUT,
            "the logs hold no agent's words to learn from; check them with `riposte inspect`");
    if (model->vocabulary.reply_words == RP_FIRST_WORD)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "the vocabulary holds none of the agents' words; raise --vocab");
    return RIPOSTE_OK;
}

riposte_status rp_teacher_open(rp_pool *pool, riposte_system kind, const rp_training *training,
                               rp_teacher *teacher, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_train_options *options = training->options;
    rp_seq2seq earlier, *model = &teacher->model;
    *teacher = (rp_teacher){training};
    RP_TRY(rp_recipe_choose(kind, options, &teacher->recipe, error));
    RP_TRY(rp_compute_open(pool, options->threads, &teacher->compute, error));
    if (training->from) RP_TRY(rp_seq2seq_load(&scratch, training->from, false, &earlier, error));
    model->design = training->from ? earlier.design : teacher->recipe.design;
    RP_TRY(read_pairs(pool, teacher, training->from ? &earlier.vocabulary : NULL, error));
    if (!model->design.max_words) model->design.max_words = usual_max_words(teacher->train);

    model->network =
        (rp_network){pool, .training = true, .random = rp_random_seeded(options->seed, UINT64_MAX)};
    RP_TRY(rp_seq2seq_declare(model, error));
    if (training->from) RP_TRY(inherit(teacher, &earlier, error));
    int words = rp_vocabulary_size(&model->vocabulary), sampled = teacher->recipe.sampled_words;
    if (!sampled || words < 2 * sampled) return RIPOSTE_OK;
    return rp_shortlist_chances(pool, teacher->train, words, sampled, &teacher->chances, error);
}

riposte_status rp_teacher_force(const rp_teacher *teacher, rp_pairs pairs, uint64_t seed,
                                rp_outcome *outcome, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_pass pass = {
        &teacher->model, teacher->compute, &scratch, true, {teacher->recipe.dropout, seed}};
    rp_exercise exercise = {pairs.contexts, (int)pairs.count, pairs.replies, (int)pairs.count};
    rp_shortlist shortlist;
    if (teacher->chances) {
        RP_TRY(rp_shortlist_sample(&pass, teacher->chances, pairs, &(rp_random){seed}, &shortlist,
                                   error));
        exercise.shortlist = &shortlist;
    }
    float *losses;
    RP_TRY(rp_reply_losses(&pass, &exercise, &losses, error));
    for (size_t i = 0; i < pairs.count; i++) {
        outcome->loss += losses[i];
        outcome->count += pairs.replies[i].count + 1;
    }
    outcome->words += (double)rp_pairs_words(pairs);
    return RIPOSTE_OK;
}

void rp_teacher_prepare(const rp_teacher *teacher, rp_lesson *lesson) {
    const rp_design *design = &teacher->model.design;
    float settings[] = {(float)design->kind, (float)design->layers, teacher->recipe.dropout,
                        (float)teacher->recipe.sampled_words, teacher->training->from != NULL};
    rp_lesson_override(lesson, teacher->training->options);
    lesson->checkpoint = teacher->training->checkpoint;
    lesson->fingerprint =
        rp_hash_pair(rp_pairs_hash(teacher->train), rp_hash(settings, sizeof settings));
    lesson->compute = teacher->compute;
    lesson->network = &teacher->model.network;
    lesson->example_count = teacher->train.count;
}

riposte_status rp_teacher_search(rp_pool *pool, rp_teacher *teacher, const rp_search *search,
                                 rp_pairs pairs, rp_phrase **replies, riposte_error *error) {
    RP_SCOPED_POOL(packed);
    rp_found *found = NULL;
    riposte_status status = rp_seq2seq_freeze(&teacher->model, &packed, error);
    if (status == RIPOSTE_OK)
        status = rp_search_replies(pool, &teacher->model, teacher->compute, search, pairs.contexts,
                                   pairs.count, &found, error);
    rp_seq2seq_thaw(&teacher->model);
    RP_TRY(status);
    RP_NEW(pool, *replies, pairs.count * (size_t)search->count);
    for (size_t i = 0; i < pairs.count * (size_t)search->count; i++) (*replies)[i] = found[i].reply;
    return RIPOSTE_OK;
}

rp_pairs rp_teacher_held_out(const rp_teacher *teacher, size_t most) {
    return rp_pairs_slice(teacher->dev.count ? teacher->dev : teacher->train, 0, most);
}

static double mean_reply_words(rp_pairs pairs) {
    double words = 0;
    for (size_t i = 0; i < pairs.count; i++) words += pairs.replies[i].count;
    return words / (double)pairs.count;
}

riposte_status rp_teacher_fit_bonus(rp_teacher *teacher, riposte_error *error) {
    if (!teacher->recipe.fits_logs) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    rp_pairs all = rp_teacher_held_out(teacher, SIZE_MAX), pairs;
    uint32_t spread[BONUS_PAIRS];
    size_t count = RP_MIN(all.count, (size_t)BONUS_PAIRS);
    for (size_t i = 0; i < count; i++) spread[i] = (uint32_t)(i * all.count / count);
    RP_TRY(rp_pairs_pick(&scratch, all, spread, count, &pairs, error));
    rp_search search = rp_usual_search(&teacher->model.design);
    float change = 0.5F;
    search.word_bonus = 1;
    for (int i = 0; i < BONUS_HALVINGS; i++, change /= 2) {
        rp_pairs made = pairs;
        RP_TRY(rp_teacher_search(&scratch, teacher, &search, pairs, &made.replies, error));
        search.word_bonus += mean_reply_words(made) < mean_reply_words(all) ? change : -change;
    }
    teacher->model.design.word_bonus = search.word_bonus;
    return RIPOSTE_OK;
}

static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    const rp_teacher *teacher = user;
    RP_SCOPED_POOL(scratch);
    rp_pairs pairs;
    RP_TRY(rp_pairs_pick(&scratch, teacher->train, batch.examples, (size_t)batch.count, &pairs,
                         error));
    return rp_teacher_force(teacher, pairs, batch.seed, outcome, error);
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    const rp_teacher *teacher = user;
    RP_TRY(rp_perplexity(&teacher->model, teacher->compute, teacher->dev, &verdict->cost, error));
    verdict->figures[0] = (riposte_figure){"dev_perplexity", verdict->cost};
    return RIPOSTE_OK;
}

static void fit_to_small_logs(rp_lesson *lesson, size_t pairs) {
    while (lesson->batch > LEAST_BATCH && pairs / (size_t)lesson->batch < LEAST_EPOCH_UPDATES)
        lesson->batch /= 2;
    size_t updates = pairs / (size_t)lesson->batch + 1;
    int factor =
        (int)RP_MAX(RP_MIN(LEAST_EPOCH_UPDATES / updates, (size_t)MOST_EPOCH_FACTOR), (size_t)1);
    lesson->epochs *= factor;
    lesson->patience *= factor;
    lesson->rate_decay = powf(lesson->rate_decay, 1 / (float)factor);
}

riposte_status rp_teacher_train(rp_pool *pool, rp_teacher *teacher, json_t **curve,
                                riposte_error *error) {
    rp_lesson lesson = teacher->recipe.lesson;
    if (teacher->recipe.fits_logs) fit_to_small_logs(&lesson, teacher->train.count);
    rp_teacher_prepare(teacher, &lesson);
    int *lengths;
    RP_NEW(pool, lengths, teacher->train.count);
    for (size_t i = 0; i < teacher->train.count; i++) lengths[i] = teacher->train.contexts[i].count;
    lesson.lengths = lengths;
    lesson.user = teacher;
    lesson.step = step;
    lesson.judge = teacher->dev.count ? judge : NULL;
    return rp_train(&lesson, curve, error);
}
