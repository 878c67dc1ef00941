/*
 * Training. The schema and the acts are counted from the logs. Then the tracker is fitted, and the
 * rest on the states that it gives. That is done twice: without the dev dialogs, to calibrate on
 * them, and then with them unless the user named them.
 */
#include "base/stored.h"
#include "task/calibrate.h"
#include "task/familiarity.h"
#include "task/tracker.h"

enum { HIDDEN_UNITS = 64, FOLDS = 4, MOST_FREE_TURNS = 60000 };

/* How often something held, of the times that it could. */
typedef struct {
    uint32_t held, times;
} rate;

typedef struct {
    rp_task_model *model;
    rp_decision_lessons pointer, filler;
    rp_classifier_lessons policy;
    rp_ngram_counts ngrams;
    uint32_t *flow;
    rp_openings openings;
    rate confirmations[RP_MOST_TOOLS], completions[RP_MOST_ACTS];
} teaching;

/* On free text a tracker does far better on its own dialogs than on new ones. The rest must learn
 * how far to trust it, so each dialog is then followed by a tracker that has not seen it. */
static riposte_status fit_tracker(rp_pool *pool, rp_lessons *from, rp_task_model *model,
                                  uint64_t seed, riposte_error *error) {
    rp_decision_lessons lessons = {pool};
    for (size_t i = from->dialogs.from; i < from->dialogs.to; i += from->stride) {
        RP_SCOPED_POOL(scratch);
        lessons.fold = i / from->stride % FOLDS;
        rp_dialog_state state = {model, &from->corpus->items[i], from->choice};
        RP_TRY(rp_state_start(&scratch, &state, error));
        for (; state.at < state.transcript->step_count; rp_state_pass(&state))
            if (state.transcript->steps[state.at].type == RP_USER_STEP)
                RP_TRY(rp_teach_tracker(&state, &lessons, error));
    }
    rp_chooser *trackers;
    RP_NEW(pool, trackers, FOLDS);
    from->trackers = trackers;
    from->tracker_count = model->acts.scripted_users ? 0 : FOLDS;
    for (size_t i = 0; i < from->tracker_count; i++)
        RP_TRY(rp_chooser_fit(&lessons, ~(1U << i), seed, &trackers[i], error));
    return rp_chooser_fit(&lessons, ~0U, seed, &model->tracker, error);
}

static riposte_status teach_site(teaching *at, const rp_dialog_state *state, rp_site site,
                                 uint64_t key, riposte_error *error) {
    rp_held_value values[RP_MOST_FILLERS];
    rp_decision *choice = state->choice;
    rp_value_options(state, site, values);
    size_t right = 0;
    while (right + 1 < choice->option_count && values[right].value.key != key) right++;
    choice->right[right] = true;
    /* Where nothing is held and the true value is not on offer, having none is right too. */
    choice->right[0] |=
        right + 1 == choice->option_count && values[0].chance > 0.5F && !site.optional;
    return rp_chooser_teach(&at->filler, choice, error);
}

static riposte_status teach_call(teaching *at, const rp_dialog_state *state, const rp_step *call,
                                 riposte_error *error) {
    const rp_tool *tool = &at->model->schema.tools.items[call->tool];
    rp_held_value values[RP_MOST_SLOTS];
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        const rp_cell *cell = rp_call_cell(state->transcript, call, argument->slot);
        values[i] = (rp_held_value){cell ? cell->value : (rp_value){0}};
        RP_TRY(teach_site(at, state, rp_argument_site(state, call->tool, i), values[i].value.key,
                          error));
    }
    at->confirmations[call->tool].times++;
    at->confirmations[call->tool].held += rp_is_confirmed(state, call->tool, values);
    return RIPOSTE_OK;
}

static riposte_status teach_act(teaching *at, const rp_dialog_state *state,
                                const rp_utterance *said, uint32_t move, riposte_error *error) {
    at->completions[said->act].times++;
    at->completions[said->act].held += rp_is_complete(state);
    if (!said->gap_count) return RIPOSTE_OK;
    uint32_t records[RP_MOST_POINTED], record = said->step->record;
    size_t count = rp_record_options(state, move, records);
    for (size_t i = 0; i < count; i++) state->choice->right[i] = records[i] == record;
    RP_TRY(rp_chooser_teach(&at->pointer, state->choice, error));
    if (record == RP_ABSENT) record = state->focus;
    for (const rp_filled_gap *gap = said->gaps; gap < said->gaps + said->gap_count; gap++)
        if (gap->field < at->model->schema.slot_count && !gap->offset)
            RP_TRY(
                teach_site(at, state, (rp_site){move, gap->field, record}, gap->value.key, error));
    return RIPOSTE_OK;
}

static riposte_status teach_move(void *user, const rp_dialog_state *state, uint32_t move,
                                 const rp_utterance *said, riposte_error *error) {
    teaching *at = user;
    uint32_t moves = rp_move_count(at->model);
    at->flow[(size_t)RP_MIN(state->moves[0], moves) * moves + move]++;
    RP_TRY(rp_ngrams_count(at->policy.pool, &at->ngrams, state->clusters, state->cluster_count,
                           rp_move_class(at->model, move), error));
    if (state->opening && state->opening + 1 == &state->transcript->steps[state->at])
        RP_PUSH(at->policy.pool, at->openings, state->opening);
    RP_TRY(rp_teach_policy(state, move, &at->policy, error));
    return said ? teach_act(at, state, said, move, error)
                : teach_call(at, state, &state->transcript->steps[state->at], error);
}

static riposte_status teach_agreement(void *user, const rp_dialog_state *state, uint32_t move,
                                      const rp_utterance *said, riposte_error *error) {
    if (!state->at || state->heard != &state->transcript->steps[state->at - 1]) return RIPOSTE_OK;
    rp_agreement_options(state);
    state->choice->right[!said && state->model->schema.tools.items[move].confirmed] = true;
    return rp_chooser_teach(user, state->choice, error);
}

static bool nearly_always(rate seen) {
    return seen.times >= RP_SHARED_DIALOGS && seen.held * 100 >= seen.times * 90;
}

/* The n-gram model goes into `out` at once, since that is how it is built. The rest lives in
 * `pool`. */
static riposte_status fit(rp_pool *pool, rp_lessons from, const riposte_train_options *options,
                          rp_task_model *model, const rp_section *out, riposte_error *error) {
    RP_TRY(fit_tracker(pool, &from, model, options->seed, error));
    uint32_t moves = rp_move_count(model);
    uint32_t history = options->history > 0 ? (uint32_t)options->history : RP_USUAL_HISTORY;
    teaching at = {.model = model, {pool}, {pool}, {pool}, {history, rp_move_class(model, moves)}};
    RP_NEW(pool, at.flow, ((size_t)moves + 1) * moves);
    RP_TRY(rp_walk_lessons(&from, model, teach_move, &at, error));
    model->flow = at.flow;
    RP_TRY(rp_learn_topics(pool, &at.openings, &model->topics, error));
    bool confirming = false;
    for (size_t i = 0; i < model->schema.tools.count; i++)
        confirming |= model->schema.tools.items[i].confirmed = nearly_always(at.confirmations[i]);
    if (confirming) RP_TRY(rp_walk_lessons(&from, model, teach_agreement, &at.filler, error));
    for (size_t i = 0; i < model->acts.count; i++)
        model->acts.items[i].needs_all = nearly_always(at.completions[i]);
    model->policy = (rp_classifier){rp_policy_outputs(model), HIDDEN_UNITS};
    RP_TRY(rp_classifier_fit(&at.policy, options->seed, &model->policy, error));
    RP_TRY(rp_chooser_fit(&at.pointer, ~0U, options->seed, &model->pointer, error));
    RP_TRY(rp_chooser_fit(&at.filler, ~0U, options->seed, &model->filler, error));
    rp_section ngrams = rp_task_sections_of(out).ngrams;
    RP_TRY(rp_ngrams_save(&at.ngrams, &ngrams, error));
    return rp_ngrams_load(&ngrams, &model->ngrams, error);
}

static riposte_status save(const rp_task_model *model, const rp_facts *knowledge,
                           const rp_section *out, riposte_error *error) {
    rp_task_sections parts = rp_task_sections_of(out);
    size_t moves = rp_move_count(model);
    RP_TRY(rp_schema_save(&model->schema, &parts.schema, error));
    RP_TRY(rp_acts_save(&model->acts, &parts.acts, error));
    RP_TRY(rp_chooser_save(&model->tracker, &parts.tracker, error));
    RP_TRY(rp_chooser_save(&model->pointer, &parts.pointer, error));
    RP_TRY(rp_chooser_save(&model->filler, &parts.filler, error));
    RP_TRY(rp_chooser_save(&model->topics, &parts.topics, error));
    RP_TRY(rp_classifier_save(&model->policy, &parts.policy, error));
    RP_TRY(rp_knowledge_base_save(knowledge, &parts.knowledge, error));
    RP_TRY(rp_put_vector(out, "flow", RP_U32, model->flow, (moves + 1) * moves, error));
    return rp_put_vector(out, "calibration", RP_F32, &model->calibration,
                         sizeof model->calibration / sizeof(float), error);
}

static riposte_status check_options(const rp_training *training, riposte_error *error) {
    if (training->options->history > RP_LONGEST_HISTORY)
        return RP_FAIL(RIPOSTE_BAD_CALL, "the history can be at most %d clusters",
                       RP_LONGEST_HISTORY);
    return RIPOSTE_OK;
}

static riposte_status go_on(const riposte_train_options *options, double fraction,
                            riposte_error *error) {
    riposte_progress progress = {RIPOSTE_PROGRESS_STEP, "qdlm", 1, 1, fraction};
    return rp_report(options, progress) ? RIPOSTE_OK
                                        : RP_FAIL(RIPOSTE_STOPPED, "training was stopped");
}

riposte_status rp_task_train(const rp_training *training, const rp_section *out,
                             riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_SCOPED_POOL(weights);
    const riposte_train_options *options = training->options;
    rp_task_model model = {0};
    rp_task_corpus corpus;
    rp_utterances utterances;
    RP_TRY(check_options(training, error));
    RP_TRY(rp_corpus_learn(&pool, training, &model.schema, &corpus, error));
    RP_TRY(rp_delexicalise(&pool, &corpus, &model.schema, &utterances, error));
    RP_TRY(rp_acts_learn(&pool, &corpus, &model.schema, &utterances, options, &model.acts, error));
    if (rp_move_count(&model) == 1)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "no call, and no kind of reply, occurs in %d dialogs; give more logs",
                       RP_SHARED_DIALOGS);

    RP_TRY(go_on(options, 0.3, error));

    rp_lessons lessons = {&corpus, &utterances, NULL, {0, (uint32_t)training->train.count}, 1};
    /* Free text takes much memory for each turn, and gains little beyond this many. */
    if (!model.acts.scripted) lessons.stride += utterances.taught / MOST_FREE_TURNS;
    RP_NEW(&pool, lessons.choice, 1);
    RP_TRY(fit(&weights, lessons, options, &model, out, error));
    lessons.dialogs = (rp_range){lessons.dialogs.to, (uint32_t)corpus.count};
    RP_TRY(rp_task_calibrate(&lessons, &model, error));
    RP_TRY(go_on(options, 0.65, error));
    if (corpus.taught > training->train.count) {
        rp_pool_free(&weights);
        lessons.dialogs = (rp_range){0, (uint32_t)corpus.taught};
        RP_TRY(fit(&weights, lessons, options, &model, out, error));
    }
    return save(&model, training->knowledge, out, error);
}
