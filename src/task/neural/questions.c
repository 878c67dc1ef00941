/* Turning the logs into questions: each agent turn among wrong ones. */
#include "task/neural/model.h"

enum { OTHER_PATTERNS = 6, CHANGED_VALUES = 6, MOST_OPTIONS = 32, STRANGERS = 128 };

typedef struct {
    const rp_baseline *model;
    rp_bagger bagger;
    rp_random random;
    rp_option options[MOST_OPTIONS];
    uint64_t keys[MOST_OPTIONS];
    int count;
    rp_use strangers[STRANGERS]; /* values of earlier replies that are nobody's own */
} examiner;

/* An option that looks like an earlier one, above all the right one, teaches nothing. */
static void add_option(examiner *at, rp_option option) {
    uint64_t key = rp_hash_pair(rp_phrase_hash(option.words), rp_phrase_hash(option.entities));
    for (int i = 0; i < at->count; i++)
        if (at->keys[i] == key) return;
    if (at->count == MOST_OPTIONS) return;
    at->keys[at->count] = key;
    at->options[at->count++] = option;
}

static riposte_status add_filled(examiner *at, const rp_scene *scene, rp_phrase words,
                                 const rp_use *uses, size_t count, riposte_error *error) {
    rp_option option = {words};
    RP_TRY(rp_bag_uses(&at->bagger, scene, uses, count, &option.entities, error));
    add_option(at, option);
    return RIPOSTE_OK;
}

static rp_use draw_stranger(examiner *at, uint32_t field) {
    for (uint32_t i = 0, start = rp_random_below(&at->random, STRANGERS); i < STRANGERS; i++)
        if (at->strangers[(start + i) % STRANGERS].field == field)
            return at->strangers[(start + i) % STRANGERS];
    return (rp_use){field};
}

/* Any of the dialog's values for the field, or one from elsewhere. */
static rp_use draw_value(examiner *at, const rp_scene *scene, uint32_t field) {
    rp_use values[RP_MOST_OFFERED];
    uint32_t count = (uint32_t)rp_scene_values(scene, field, values);
    uint32_t pick = rp_random_below(&at->random, count + 1);
    return pick < count ? values[pick] : draw_stranger(at, field);
}

static riposte_status add_changed_values(examiner *at, const rp_scene *scene,
                                         riposte_error *error) {
    rp_use uses[RP_MOST_USES];
    uint32_t count = (uint32_t)rp_step_uses(scene, scene->end, uses);
    for (uint32_t i = 0; count && i < CHANGED_VALUES + count; i++) {
        rp_use *changed = &uses[i % count], right = *changed;
        *changed = draw_value(at, scene, right.field);
        if (right.grounded && changed->value.key != right.value.key)
            RP_TRY(add_filled(at, scene, at->options[0].words, uses, count, error));
        *changed = right;
        const rp_field *field = &scene->schema->fields.items[right.field];
        if (i < count && (field->listed || field->closed))
            at->strangers[rp_random_below(&at->random, STRANGERS)] =
                (rp_use){right.field, .value = right.value};
    }
    return RIPOSTE_OK;
}

/* Patterns come commonest first, and the common ones are the likely mistakes. */
static riposte_status add_other_patterns(examiner *at, const rp_scene *scene,
                                         riposte_error *error) {
    const rp_patterns *patterns = &at->model->patterns;
    for (int i = 0; patterns->count && i < OTHER_PATTERNS; i++) {
        uint32_t reach = (uint32_t)(i % 2 ? RP_MIN(patterns->count, (size_t)32) : patterns->count);
        const rp_pattern *pattern = &patterns->items[rp_random_below(&at->random, reach)];
        rp_use uses[RP_MOST_USES];
        rp_pattern_fill(pattern, scene, uses);
        for (size_t p = 0; i % 3 == 2 && p < pattern->part_count; p++) {
            rp_use other = draw_value(at, scene, uses[p].field);
            if (!pattern->parts[p].fixed && other.grounded) uses[p] = other;
        }
        RP_TRY(add_filled(at, scene, pattern->words, uses, pattern->part_count, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_candidates(examiner *at, const riposte_dialog *dialog,
                                     riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    riposte_dialog context = *dialog;
    context.turn_count--;
    context.candidate_count = RP_MIN(context.candidate_count, (size_t)MOST_OPTIONS / 2);
    const rp_step *steps[MOST_OPTIONS];
    rp_scene scene;
    RP_TRY(rp_scene_read(&scratch, &at->model->schema, &context, &scene, steps, error));
    for (size_t i = 0; i < context.candidate_count; i++) {
        rp_option option;
        RP_TRY(rp_bag_reply(&at->bagger, &scene, steps[i], &option, error));
        add_option(at, option);
    }
    return RIPOSTE_OK;
}

static riposte_status ask(examiner *at, const rp_scene *scene, rp_question *question,
                          riposte_error *error) {
    const riposte_dialog *dialog = scene->dialog->dialog;
    rp_option right, *options;
    at->count = 0;
    RP_TRY(rp_bag_scene(&at->bagger, scene, &question->entities, error));
    RP_TRY(rp_bag_reply(&at->bagger, scene, scene->end, &right, error));
    add_option(at, right);
    if (dialog->candidate_count && scene->end->turn == &dialog->turns[dialog->turn_count - 1])
        RP_TRY(add_candidates(at, dialog, error));
    RP_TRY(add_other_patterns(at, scene, error));
    RP_TRY(add_changed_values(at, scene, error));
    RP_NEW(at->bagger.pool, options, at->count);
    memcpy(options, at->options, (size_t)at->count * sizeof *options);
    question->options = options;
    question->option_count = at->count;
    return RIPOSTE_OK;
}

static riposte_status add_dialog(examiner *at, const rp_transcript *dialog, rp_questions *questions,
                                 riposte_error *error) {
    rp_phrase *turns;
    RP_NEW(at->bagger.pool, turns, dialog->step_count);
    for (size_t i = 0; i < dialog->step_count; i++) {
        const rp_step *step = &dialog->steps[i];
        RP_TRY(rp_bag_turn(&at->bagger, dialog, step, &turns[i], error));
        if (!rp_is_agents_example(step)) continue;
        rp_scene scene = rp_scene_before(&at->model->schema, dialog, step);
        rp_question question = {turns, (int)i};
        RP_TRY(ask(at, &scene, &question, error));
        RP_PUSH(at->bagger.pool, *questions, question);
    }
    return RIPOSTE_OK;
}

riposte_status rp_baseline_prepare(rp_pool *pool, const rp_training *training, rp_baseline *model,
                                   rp_questions *train, rp_questions *dev, riposte_error *error) {
    rp_task_corpus corpus;
    rp_feature_census census = {pool};
    examiner at = {model,
                   {pool, model->words_only, &model->features, &census},
                   rp_random_seeded(training->options->seed, UINT64_MAX - 1)};
    size_t taught = training->train.count;
    RP_TRY(rp_corpus_learn(pool, training, &model->schema, &corpus, error));
    RP_TRY(rp_patterns_learn(&at.bagger, &model->schema, corpus.items, taught, &model->patterns,
                             error));
    for (size_t i = 0; i < taught; i++) {
        census.owner = &corpus.items[i];
        RP_TRY(add_dialog(&at, &corpus.items[i], train, error));
    }
    RP_TRY(rp_features_settle(&census, &model->features, error));
    at.bagger.census = NULL;
    for (size_t i = taught; i < corpus.count; i++)
        RP_TRY(add_dialog(&at, &corpus.items[i], dev, error));
    return RIPOSTE_OK;
}
