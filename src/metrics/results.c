#include "metrics/results.h"

#include "base/random.h"
#include "base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

riposte_status rp_results_create(size_t system_count, const riposte_score_options *options,
                                 rp_results **results, riposte_error *error) {
    rp_pool pool = {0};
    RP_NEW(&pool, *results, 1);
    **results = (rp_results){.shown.system_count = system_count,
                             .pool = pool,
                             .resamples = RP_MAX(options->resamples, 0),
                             .threads = rp_thread_count(options->threads),
                             .seed = options->seed};
    return RIPOSTE_OK;
}

void riposte_results_free(riposte_results *results) {
    if (results) rp_pool_free(&((rp_results *)results)->pool);
}

riposte_status rp_results_note(rp_results *results, riposte_error *error, const char *format, ...) {
    char line[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *note = rp_pool_string(&results->pool, line);
    RP_NEED(note);
    RP_PUSH(&results->pool, results->notes, note);
    results->shown.notes = (riposte_texts){results->notes.items, results->notes.count};
    return RIPOSTE_OK;
}

static int by_size(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Leaves the samples that are numbers at the front, in order, and gives their count. */
static size_t find_interval(double *samples, size_t count, double *low, double *high) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(samples[i])) samples[kept++] = samples[i];
    if (!kept) return 0;
    qsort(samples, kept, sizeof *samples, by_size);
    *low = samples[kept / 40];
    *high = samples[kept - 1 - kept / 40];
    return kept;
}

/* `samples` has a row of one value for each system, for each resample. */
static void add_intervals(const double *samples, size_t count, size_t systems, size_t system,
                          double *column, riposte_estimate *estimate) {
    for (size_t i = 0; i < count; i++) column[i] = samples[i * systems + system];
    find_interval(column, count, &estimate->low, &estimate->high);
    if (!system) return;
    for (size_t i = 0; i < count; i++)
        column[i] = samples[i * systems + system] - samples[i * systems];
    size_t kept = find_interval(column, count, &estimate->gain_low, &estimate->gain_high);
    double not_above = 1, not_below = 1;
    for (size_t i = 0; i < kept; i++) {
        not_above += column[i] <= 0;
        not_below += column[i] >= 0;
    }
    if (kept) estimate->p = fmin(1, 2 * fmin(not_above, not_below) / (double)(kept + 1));
}

/* `values` has a row for the whole data, then one for each resample. */
static riposte_status add_measure(rp_results *results, const char *name, const double *values,
                                  size_t resamples, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t systems = results->shown.system_count;
    riposte_estimate *estimates;
    double *column;
    RP_NEW(&results->pool, estimates, systems);
    RP_NEW(&scratch, column, resamples);
    bool applies = false;
    for (size_t s = 0; s < systems; s++) {
        estimates[s] = (riposte_estimate){values[s], NAN, NAN, NAN, NAN, NAN};
        add_intervals(values + systems, resamples, systems, s, column, &estimates[s]);
        applies |= !isnan(values[s]);
    }
    if (!applies) return RIPOSTE_OK;
    RP_NEED(name = rp_pool_string(&results->pool, name));
    RP_PUSH(&results->pool, results->measures, (riposte_measure){name, estimates});
    results->shown.measures = results->measures.items;
    results->shown.measure_count = results->measures.count;
    return RIPOSTE_OK;
}

riposte_status rp_results_add(rp_results *results, const char *name, const double *values,
                              riposte_error *error) {
    return add_measure(results, name, values, 0, error);
}

riposte_status rp_tally_create(rp_pool *pool, const rp_results *results, size_t items, size_t width,
                               rp_tally *tally, riposte_error *error) {
    *tally = (rp_tally){items, results->shown.system_count, width};
    RP_NEW(pool, tally->cells, items * tally->systems * width);
    return RIPOSTE_OK;
}

double rp_column_mean(const double *sums, size_t items, int column) {
    return sums[column] / (double)items;
}

double rp_column_ratio(const double *sums, size_t items, int column) {
    (void)items;
    return sums[column + 1] > 0 ? sums[column] / sums[column + 1] : NAN;
}

typedef struct {
    const rp_tally *tally;
    const rp_formula *formulas;
    size_t formula_count, sample_count;
    uint64_t seed;
    double *values; /* by formula, sample and system */
} sampling;

/* Sample 0 is the data itself. Every system, and every tally of one size, gets the same draws. */
static void sum_sample(const sampling *job, size_t sample, uint32_t *draws, double *sums) {
    const rp_tally *tally = job->tally;
    size_t width = tally->systems * tally->width;
    rp_random random = rp_random_seeded(job->seed, sample);
    memset(draws, 0, tally->items * sizeof *draws);
    for (size_t i = 0; i < tally->items; i++)
        draws[sample ? rp_random_below(&random, (uint32_t)tally->items) : i]++;
    memset(sums, 0, width * sizeof *sums);
    for (size_t i = 0; i < tally->items; i++) {
        const double *row = rp_tally_row(tally, i, 0), times = draws[i];
#pragma omp simd
        for (size_t c = 0; c < width; c++) sums[c] += times * row[c];
    }
}

static riposte_status take_samples(void *shared, int thread, size_t first, size_t end,
                                   riposte_error *error) {
    (void)thread;
    RP_SCOPED_POOL(scratch);
    const sampling *job = shared;
    const rp_tally *tally = job->tally;
    uint32_t *draws;
    double *sums;
    RP_NEW(&scratch, draws, tally->items);
    RP_NEW(&scratch, sums, tally->systems * tally->width);
    for (size_t sample = first; sample < end; sample++) {
        sum_sample(job, sample, draws, sums);
        for (size_t f = 0; f < job->formula_count; f++)
            for (size_t s = 0; s < tally->systems; s++)
                job->values[(f * job->sample_count + sample) * tally->systems + s] =
                    job->formulas[f].of(sums + s * tally->width, tally->items,
                                        job->formulas[f].detail);
    }
    return RIPOSTE_OK;
}

riposte_status rp_results_add_tally(rp_results *results, const rp_tally *tally,
                                    const rp_formula *formulas, size_t count,
                                    riposte_error *error) {
    enum { SAMPLES_AT_ONCE = 64 };
    RP_SCOPED_POOL(scratch);
    if (!tally->items) return RIPOSTE_OK;
    sampling job = {tally, formulas, count, (size_t)results->resamples + 1, results->seed};
    size_t stride = job.sample_count * tally->systems;
    RP_NEW(&scratch, job.values, count * stride);
    RP_TRY(rp_share_work(take_samples, &job, job.sample_count, SAMPLES_AT_ONCE, results->threads,
                         error));
    for (size_t f = 0; f < count; f++)
        RP_TRY(add_measure(results, formulas[f].name, job.values + f * stride, job.sample_count - 1,
                           error));
    return RIPOSTE_OK;
}
