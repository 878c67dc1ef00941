#include "generate/teacher.h"

#include "base/span.h"
#include "generate/encoder.h"
#include "generate/loss.h"

enum {
    LEAST_MAX_WORDS = 29,
    /* Small logs get smaller batches and more epochs, or they would see too few updates. */
    LEAST_BATCH = 8,
    LEAST_EPOCH_UPDATES = 200,
    MOST_EPOCH_FACTOR = 10,
    PAIRS_IN_PLACE_OF_DEV = 500,
    BONUS_PAIRS = 300,
    BONUS_HALVINGS = 6
};

/* Long enough for 19 replies in 20. */
static riposte_status usual_max_words(const rp_stock *stock, int *words, riposte_error *error) {
    double counts[RP_MOST_REPLY_WORDS + 1] = {0};
    size_t longer = 0;
    for (size_t i = 0; i < stock->own.count; i++) counts[stock->own.replies[i].count]++;
    RP_TRY(rp_team_sum(stock->team, counts, RP_COUNT(counts), error));
    *words = RP_MOST_REPLY_WORDS;
    while (*words > LEAST_MAX_WORDS && (longer += (size_t)counts[*words]) <= stock->count / 20)
        --*words;
    return RIPOSTE_OK;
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
        numbers[word] =
            word < RP_FIRST_WORD ? word : rp_vocabulary_find(&model->vocabulary, rp_span_of(text));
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
    const riposte_team *team = training->options->team;
    rp_dialogs dialogs = rp_own_share(training);
    rp_pairs own;
    RP_TRY(rp_vocabulary_learn(pool, dialogs, training->style, size, earlier, team,
                               &model->vocabulary, error));
    rp_coder coder = {&model->vocabulary, training->style, model->design.context_words};
    RP_TRY(rp_code_pairs(pool, &coder, dialogs, &own, error));
    RP_TRY(rp_stock_open(team, own, &teacher->train, error));
    RP_TRY(rp_code_pairs(pool, &coder, training->dev, &teacher->dev, error));
    if (!teacher->train.count)
        return RP_FAIL(
            RIPOSTE_BAD_INPUT,
            "the logs hold no agent's words to learn from; check them with `riposte inspect`");
    if (model->vocabulary.reply_words == RP_FIRST_WORD)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "the vocabulary holds none of the agents' words; raise --vocab");
    teacher->held_out = teacher->dev;
    if (teacher->dev.count) return RIPOSTE_OK;
    uint32_t numbers[PAIRS_IN_PLACE_OF_DEV];
    for (uint32_t i = 0; i < RP_COUNT(numbers); i++) numbers[i] = i;
    return rp_stock_fetch(pool, &teacher->train, numbers,
                          RP_MIN(teacher->train.count, RP_COUNT(numbers)), &teacher->held_out,
                          error);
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
    if (!model->design.max_words)
        RP_TRY(usual_max_words(&teacher->train, &model->design.max_words, error));

    model->network =
        (rp_network){pool, .training = true, .random = rp_random_seeded(options->seed, UINT64_MAX)};
    RP_TRY(rp_seq2seq_declare(model, error));
    if (training->from) RP_TRY(inherit(teacher, &earlier, error));
    int words = rp_vocabulary_size(&model->vocabulary), sampled = teacher->recipe.sampled_words;
    if (!sampled || words < 2 * sampled) return RIPOSTE_OK;
    return rp_shortlist_chances(pool, &teacher->train, words, sampled, &teacher->chances, error);
}

static double weights_of(const rp_lstm *lstm) {
    return 4.0 * lstm->cells * lstm->directions *
           (lstm->inputs + (2 * lstm->layers - 1) * lstm->cells);
}

static double work_of(const rp_seq2seq *model, int softmax_words, rp_pairs pairs, size_t pair) {
    double reply_word =
        weights_of(&model->decoder) + (double)softmax_words * model->output->value.columns;
    return weights_of(&model->encoder) * pairs.contexts[pair].count +
           reply_word * (pairs.replies[pair].count + 1);
}

/* Cuts the batch into runs of equal work, and notes in `pass` how many rows come before this one.
 */
static rp_pairs own_part(const rp_teacher *teacher, rp_pairs pairs, int softmax_words,
                         rp_pass *pass) {
    const rp_seq2seq *model = &teacher->model;
    const riposte_team *team = teacher->train.team;
    double total = 0, before = 0;
    for (size_t i = 0; i < pairs.count; i++) total += work_of(model, softmax_words, pairs, i);
    rp_slice own = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        double work = work_of(model, softmax_words, pairs, i);
        int rank = (int)((before + work / 2) / total * rp_ranks(team));
        before += work;
        own.count += rank == rp_rank(team);
        if (rank >= rp_rank(team)) continue;
        own.first++;
        pass->context_rows_before += rp_context_rows(&model->design, pairs.contexts[i]);
        pass->reply_rows_before += pairs.replies[i].count + 1;
    }
    return rp_pairs_slice(pairs, own.first, own.count);
}

riposte_status rp_teacher_force(const rp_teacher *teacher, rp_pairs pairs, rp_batch batch,
                                rp_outcome *outcome, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    static const float no_weight = 0;
    rp_pass pass = {&teacher->model,
                    teacher->compute,
                    &scratch,
                    true,
                    {teacher->recipe.dropout, batch.seed},
                    .exchange = batch.exchange};
    rp_shortlist shortlist = {.words.count =
                                  (size_t)rp_vocabulary_size(&teacher->model.vocabulary)};
    if (teacher->chances)
        RP_TRY(rp_shortlist_sample(&pass, teacher->chances, pairs, &(rp_random){batch.seed},
                                   &shortlist, error));
    rp_pairs own = own_part(teacher, pairs, (int)shortlist.words.count, &pass);
    /* A rank with no pair still makes the pass, as the others wait for its gradients on the way. */
    rp_pairs run = own.count ? own : rp_pairs_slice(pairs, 0, 1);
    rp_exercise exercise = {run.contexts,
                            (int)run.count,
                            run.replies,
                            (int)run.count,
                            own.count ? NULL : &no_weight,
                            teacher->chances ? &shortlist : NULL};
    float *losses;
    RP_TRY(rp_reply_losses(&pass, &exercise, &losses, error));
    for (size_t i = 0; i < own.count; i++) {
        outcome->loss += losses[i];
        outcome->count += own.replies[i].count + 1;
    }
    outcome->words += (double)rp_pairs_words(own);
    return RIPOSTE_OK;
}

riposte_status rp_teacher_perplexity(const rp_teacher *teacher, double *perplexity,
                                     riposte_error *error) {
    rp_slice own = rp_team_slice(teacher->train.team, teacher->held_out.count);
    double loss = 0;
    size_t words = 0;
    RP_TRY(rp_total_loss(&teacher->model, teacher->compute,
                         rp_pairs_slice(teacher->held_out, own.first, own.count), &loss, &words,
                         error));
    double sums[] = {loss, (double)words};
    RP_TRY(rp_team_sum(teacher->train.team, sums, RP_COUNT(sums), error));
    *perplexity = exp(sums[0] / fmax(sums[1], 1));
    return RIPOSTE_OK;
}

void rp_teacher_prepare(const rp_teacher *teacher, rp_lesson *lesson) {
    const rp_design *design = &teacher->model.design;
    float settings[] = {(float)design->kind, (float)design->layers, teacher->recipe.dropout,
                        (float)teacher->recipe.sampled_words, teacher->training->from != NULL};
    rp_lesson_override(lesson, teacher->training->options);
    lesson->checkpoint = teacher->training->checkpoint;
    lesson->fingerprint = rp_hash_pair(teacher->train.hash, rp_hash(settings, sizeof settings));
    lesson->compute = teacher->compute;
    lesson->network = &teacher->model.network;
    lesson->example_count = teacher->train.count;
    lesson->divides_batches = true;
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

static double mean_reply_words(rp_pairs pairs) {
    double words = 0;
    for (size_t i = 0; i < pairs.count; i++) words += pairs.replies[i].count;
    return words / (double)pairs.count;
}

riposte_status rp_teacher_fit_bonus(rp_teacher *teacher, riposte_error *error) {
    if (!teacher->recipe.fits_logs || !rp_is_first(teacher->train.team)) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    rp_pairs all = teacher->held_out, pairs;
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
    RP_TRY(rp_stock_fetch(&scratch, &teacher->train, batch.examples, (size_t)batch.count, &pairs,
                          error));
    return rp_teacher_force(teacher, pairs, batch, outcome, error);
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    const rp_teacher *teacher = user;
    RP_TRY(rp_teacher_perplexity(teacher, &verdict->cost, error));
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

riposte_status rp_teacher_train(rp_teacher *teacher, json_t **curve, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_lesson lesson = teacher->recipe.lesson;
    if (teacher->recipe.fits_logs) fit_to_small_logs(&lesson, teacher->train.count);
    rp_teacher_prepare(teacher, &lesson);
    RP_TRY(rp_stock_context_lengths(&scratch, &teacher->train, &lesson.lengths, error));
    lesson.user = teacher;
    lesson.step = step;
    lesson.judge = teacher->dev.count ? judge : NULL;
    return rp_train(&lesson, curve, error);
}
