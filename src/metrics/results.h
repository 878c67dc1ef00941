/* Gathering measures, with their paired bootstrap intervals. */
#ifndef RP_METRICS_RESULTS_H
#define RP_METRICS_RESULTS_H

#include "base/pool.h"

typedef struct {
    riposte_results shown; /* first, as callers hold a pointer to it */
    rp_pool pool;
    RP_ARRAY(riposte_measure) measures;
    RP_ARRAY(const char *) notes;
    int resamples, threads;
    uint64_t seed;
} rp_results;

/* Free it with riposte_results_free(&results->shown). */
riposte_status rp_results_create(size_t system_count, const riposte_score_options *options,
                                 rp_results **results, riposte_error *error);

riposte_status rp_results_note(rp_results *results, riposte_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A measure with no interval: one value for each system. One that is all NAN is left out. */
riposte_status rp_results_add(rp_results *results, const char *name, const double *values,
                              riposte_error *error);

/* `width` numbers for each item and system. A measure is a formula of their sums over items. */
typedef struct {
    size_t items, systems, width;
    double *cells;
} rp_tally;

riposte_status rp_tally_create(rp_pool *pool, const rp_results *results, size_t items, size_t width,
                               rp_tally *tally, riposte_error *error);

static inline double *rp_tally_row(const rp_tally *tally, size_t item, size_t system) {
    return tally->cells + (item * tally->systems + system) * tally->width;
}

typedef struct {
    const char *name;
    double (*of)(const double *sums, size_t items, int detail);
    int detail;
} rp_formula;

/* Formulas: the mean of a column, and a column's sum over the next one's. */
double rp_column_mean(const double *sums, size_t items, int column);
double rp_column_ratio(const double *sums, size_t items, int column);

/* Adds a measure for each formula, unless the tally has no items. */
riposte_status rp_results_add_tally(rp_results *results, const rp_tally *tally,
                                    const rp_formula *formulas, size_t count, riposte_error *error);

#endif
