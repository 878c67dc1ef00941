#include "base/clock.h"
#include "base/progress.h"
#include "nn/course.h"
#include "nn/schedule.h"

#include <unistd.h>

enum { UPDATES_BETWEEN_AVERAGES = 8, SECONDS_BETWEEN_CHECKPOINTS = 300 };

typedef struct {
    rp_course course;
    rp_exchange *exchange;
    bool asked_to_stop, stopping;         /* on this rank; as all have agreed */
    double train_s, epoch_s, epoch_words; /* of this run alone */
    double checkpoint_time;
} trainer;

typedef struct {
    riposte_figure items[1 + 2 * RP_MOST_FIGURES];
    size_t count;
} figure_list;

static rp_matrix value_of(const rp_lesson *lesson, size_t parameter) {
    return lesson->network->parameters.items[parameter].parameter->value;
}

static void blend_weights_into(const rp_lesson *lesson, float share, const rp_matrix *twins) {
    for (size_t i = 0; i < lesson->network->parameters.count; i++)
        rp_blend(lesson->compute, share, value_of(lesson, i), 1 - share, twins[i]);
}

static void swap_with_average(const rp_course *course) {
    const rp_network *network = course->lesson->network;
    for (size_t i = 0; course->average && i < network->parameters.count; i++) {
        rp_matrix *value = &network->parameters.items[i].parameter->value, kept = *value;
        *value = course->average[i];
        course->average[i] = kept;
    }
}

/* Early on the average covers a tenth of the run, so that it forgets the random start. */
static void update_average(const rp_course *course) {
    int64_t updates = course->optimiser.updates;
    float span = fminf((float)course->lesson->average_span, (float)updates / 10);
    if (!course->average) return;
    if (span <= UPDATES_BETWEEN_AVERAGES) blend_weights_into(course->lesson, 1, course->average);
    else if (updates % UPDATES_BETWEEN_AVERAGES == 0)
        blend_weights_into(course->lesson, UPDATES_BETWEEN_AVERAGES / span, course->average);
}

static figure_list training_figures(const rp_course *course) {
    const rp_outcome *totals = &course->at.totals;
    const char *const *names = course->lesson->extra_names;
    figure_list list = {{{"loss", totals->loss / fmax(totals->count, 1)}}, 1};
    for (size_t i = 0; i < RP_MOST_FIGURES && names[i]; i++)
        list.items[list.count++] = (riposte_figure){
            names[i], totals->extras[i] / fmax((double)course->at.batches_done, 1)};
    return list;
}

static void report(trainer *run, riposte_progress_kind kind, double fraction,
                   const figure_list *figures) {
    const rp_lesson *lesson = run->course.lesson;
    riposte_progress progress = {.kind = kind,
                                 .stage = lesson->stage,
                                 .epoch = (int)run->course.at.epochs_done + 1,
                                 .epochs = lesson->epochs,
                                 .fraction = fraction,
                                 .words_per_s = run->epoch_words / fmax(run->epoch_s, 1e-9),
                                 .train_s = run->train_s,
                                 .figures = figures->items,
                                 .figure_count = figures->count};
    if (!rp_report(lesson->options, progress)) run->asked_to_stop = true;
}

static riposte_status save_checkpoint(trainer *run, riposte_error *error) {
    run->checkpoint_time = rp_clock();
    const rp_lesson *lesson = run->course.lesson;
    if (!lesson->checkpoint || !rp_is_first(lesson->options->team)) return RIPOSTE_OK;
    return rp_checkpoint_write(&run->course, error);
}

/* Judges the weights, or their average, and keeps them if they are the best so far. */
static riposte_status compete(rp_course *course, int64_t epoch, figure_list *figures,
                              riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    rp_verdict verdict = {.cost = (double)-epoch};
    rp_compute_reset(lesson->compute);
    swap_with_average(course);
    riposte_status status =
        lesson->judge ? lesson->judge(lesson->user, &verdict, error) : RIPOSTE_OK;
    if (status == RIPOSTE_OK)
        status = rp_team_follow(lesson->options->team, &verdict.cost, sizeof verdict.cost, error);
    if (status == RIPOSTE_OK && verdict.cost < course->at.best_cost) {
        blend_weights_into(lesson, 1, course->best);
        course->at.best_cost = verdict.cost;
        course->at.best_epoch = epoch;
    }
    swap_with_average(course);
    RP_TRY(status);
    RP_TRY(rp_compute_check(lesson->compute, error));
    if (isnan(verdict.cost))
        return RP_FAIL(RIPOSTE_FAILED,
                       "training diverged: the dev loss is not finite; lower the learning rate");
    for (size_t i = 0; i < RP_MOST_FIGURES && verdict.figures[i].name; i++)
        figures->items[figures->count++] = verdict.figures[i];
    return RIPOSTE_OK;
}

static riposte_status extend_curve(json_t *curve, int64_t epoch, const figure_list *figures,
                                   riposte_error *error) {
    json_t *point = json_pack("{s:I}", "epoch", (json_int_t)epoch);
    RP_NEED(json_array_append_new(curve, point) == 0);
    for (size_t i = 0; i < figures->count; i++)
        if (isfinite(figures->items[i].value))
            RP_NEED(json_object_set_new(point, figures->items[i].name,
                                        json_real(figures->items[i].value)) == 0);
    return RIPOSTE_OK;
}

static void add_outcome(rp_outcome *sum, const rp_outcome *outcome) {
    sum->loss += outcome->loss;
    sum->count += outcome->count;
    sum->words += outcome->words;
    for (size_t i = 0; i < RP_MOST_FIGURES; i++) sum->extras[i] += outcome->extras[i];
}

static riposte_status take_step(const rp_lesson *lesson, rp_batch batch, rp_outcome *sum,
                                riposte_error *error) {
    if (!lesson->divides_batches) {
        rp_slice own = rp_team_slice(lesson->options->team, (size_t)batch.count);
        if (!own.count) return RIPOSTE_OK;
        batch = (rp_batch){batch.examples + own.first, (int)own.count, batch.seed + own.first};
    }
    rp_outcome outcome = {0};
    rp_compute_reset(lesson->compute);
    RP_TRY(lesson->step(lesson->user, batch, &outcome, error));
    add_outcome(sum, &outcome);
    return rp_compute_check(lesson->compute, error);
}

static riposte_status agree_on_stopping(trainer *run, riposte_error *error) {
    run->stopping = run->asked_to_stop;
    return rp_team_merge(run->course.lesson->options->team, &run->stopping, sizeof run->stopping,
                         error);
}

static riposte_status make_update(trainer *run, const rp_schedule *schedule, riposte_error *error) {
    rp_course *course = &run->course;
    const rp_lesson *lesson = course->lesson;
    rp_position *at = &course->at;
    double start = rp_clock();
    size_t end = RP_MIN((size_t)at->batches_done + (size_t)RP_MAX(lesson->options->accumulate, 1),
                        schedule->batch_count);
    rp_outcome sum = {0};
    while ((size_t)at->batches_done < end) {
        rp_batch batch = rp_schedule_batch(schedule, (size_t)at->batches_done++);
        if ((size_t)at->batches_done == end) batch.exchange = run->exchange;
        RP_TRY(take_step(lesson, batch, &sum, error));
    }
    RP_TRY(rp_exchange_finish(run->exchange, error));
    RP_TRY(rp_team_sum(lesson->options->team, (double *)&sum, sizeof sum / sizeof(double), error));
    add_outcome(&at->totals, &sum);
    run->epoch_words += sum.words;
    RP_TRY(rp_optimiser_update(&course->optimiser, lesson->compute, sum.count, error));
    update_average(course);
    double seconds = rp_clock() - start;
    run->train_s += seconds;
    run->epoch_s += seconds;
    return RIPOSTE_OK;
}

static riposte_status end_epoch(trainer *run, riposte_error *error) {
    rp_course *course = &run->course;
    int64_t epoch = course->at.epochs_done + 1;
    figure_list figures = training_figures(course);
    RP_TRY(compete(course, epoch, &figures, error));
    RP_TRY(extend_curve(course->curve, epoch, &figures, error));
    report(run, RIPOSTE_PROGRESS_EPOCH, 1, &figures);
    if (course->lesson->rate_decay > 0)
        course->optimiser.settings.rate *= course->lesson->rate_decay;
    course->at = (rp_position){epoch, 0, course->at.best_epoch, course->at.best_cost};
    return agree_on_stopping(run, error);
}

static riposte_status run_epoch(trainer *run, riposte_error *error) {
    rp_course *course = &run->course;
    RP_SCOPED_POOL(scratch);
    rp_schedule schedule;
    RP_TRY(rp_schedule_draw(&scratch, course->lesson, course->at.epochs_done, &schedule, error));
    run->epoch_s = run->epoch_words = 0;
    while ((size_t)course->at.batches_done < schedule.batch_count) {
        if (run->stopping) return RIPOSTE_OK;
        RP_TRY(make_update(run, &schedule, error));
        figure_list figures = training_figures(course);
        report(run, RIPOSTE_PROGRESS_STEP,
               (double)course->at.batches_done / (double)schedule.batch_count, &figures);
        RP_TRY(agree_on_stopping(run, error));
        if (rp_clock() - run->checkpoint_time > SECONDS_BETWEEN_CHECKPOINTS)
            RP_TRY(save_checkpoint(run, error));
    }
    return end_epoch(run, error);
}

static bool out_of_patience(const rp_course *course) {
    int patience = course->lesson->patience;
    return patience && course->at.epochs_done - course->at.best_epoch >= patience;
}

static riposte_status resume(rp_course *course, riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    RP_TRY(rp_checkpoint_read(course, error));
    int done = (int)course->at.epochs_done;
    if (done >= lesson->epochs)
        rp_notify(lesson->options, lesson->stage,
                  "nothing to do: the checkpoint already has %d epochs; ask for more with --epochs",
                  done);
    else if (!out_of_patience(course))
        rp_notify(lesson->options, lesson->stage, "resuming in epoch %d", done + 1);
    return RIPOSTE_OK;
}

static riposte_status start(rp_course *course, riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    if (lesson->options->resume && lesson->checkpoint) {
        double seen_by = access(lesson->checkpoint, F_OK) == 0;
        RP_TRY(rp_team_sum(lesson->options->team, &seen_by, 1, error));
        if (seen_by == rp_ranks(lesson->options->team)) return resume(course, error);
        if (seen_by > 0)
            return RP_FAIL(RIPOSTE_IO,
                           "%s: not every rank can see it; put it on a shared file system",
                           lesson->checkpoint);
        rp_notify(lesson->options, lesson->stage, "no checkpoint at %s; starting afresh",
                  lesson->checkpoint);
    }
    blend_weights_into(lesson, 1, course->best);
    if (course->average) blend_weights_into(lesson, 1, course->average);
    if (lesson->prepare) RP_TRY(lesson->prepare(lesson->user, error));
    if (!lesson->judge_start) return RIPOSTE_OK;
    figure_list figures = {0};
    RP_TRY(compete(course, 0, &figures, error));
    return extend_curve(course->curve, 0, &figures, error);
}

static riposte_status keep_best(rp_course *course, riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    /* Part of an epoch may be the best there is. It competes after the checkpoint was written, so
     * that it leaves no trace on a resumed run. */
    if (course->at.batches_done)
        RP_TRY(compete(course, course->at.epochs_done + 1, &(figure_list){0}, error));
    for (size_t i = 0; i < lesson->network->parameters.count; i++)
        rp_copy(lesson->compute, course->best[i], value_of(lesson, i));
    for (size_t i = 0; i < json_array_size(course->curve); i++) {
        json_t *point = json_array_get(course->curve, i);
        if (json_integer_value(json_object_get(point, "epoch")) == course->at.best_epoch)
            RP_NEED(json_object_set_new(point, "kept", json_true()) == 0);
    }
    return rp_compute_check(lesson->compute, error);
}

void rp_lesson_override(rp_lesson *lesson, const riposte_train_options *options) {
    lesson->options = options;
    if (options->batch > 0) lesson->batch = options->batch;
    if (options->epochs > 0) lesson->epochs = options->epochs;
    if (options->patience > 0) lesson->patience = options->patience;
    if (options->learning_rate > 0) lesson->optimiser.rate = options->learning_rate;
}

riposte_status rp_train(const rp_lesson *lesson, json_t **curve, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    trainer run = {{lesson, .at.best_cost = INFINITY}, .checkpoint_time = rp_clock()};
    rp_course *course = &run.course;
    RP_NEED(*curve = course->curve = rp_json_keep(lesson->network->pool, json_array()));
    RP_TRY(
        rp_optimiser_open(&scratch, lesson->network, lesson->optimiser, &course->optimiser, error));
    RP_TRY(rp_network_twins(lesson->network, &scratch, &course->best, error));
    if (lesson->average_span)
        RP_TRY(rp_network_twins(lesson->network, &scratch, &course->average, error));
    RP_TRY(
        rp_exchange_open(&scratch, lesson->options->team, lesson->network, &run.exchange, error));
    RP_TRY(start(course, error));

    double saving_s = 0;
    bool over = course->at.epochs_done >= lesson->epochs || out_of_patience(course);
    while (!over) {
        RP_TRY(run_epoch(&run, error));
        over = run.stopping || course->at.epochs_done >= lesson->epochs || out_of_patience(course);
        /* Short epochs skip checkpoints, so that saving takes at most a twentieth of the time. */
        if (!over && rp_clock() - run.checkpoint_time < 20 * saving_s) continue;
        RP_TRY(save_checkpoint(&run, error));
        saving_s = rp_clock() - run.checkpoint_time;
    }
    if (out_of_patience(course) && course->at.epochs_done < lesson->epochs)
        rp_notify(lesson->options, lesson->stage,
                  "stopped early: no gain on dev data since epoch %d; --patience waits longer",
                  (int)course->at.best_epoch);
    return keep_best(course, error);
}
