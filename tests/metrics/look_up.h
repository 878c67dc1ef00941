/* Looking things up in results. */
#ifndef TESTS_METRICS_LOOK_UP_H
#define TESTS_METRICS_LOOK_UP_H

#include "support/check.h"

/* Frees the results when the program ends. */
const riposte_results *keep_results(riposte_results *results);

/* Each system's estimate, or NULL where there is no such measure. */
const riposte_estimate *find_measure(const riposte_results *results, const char *name);

/* The first system's. The measure must be there. */
double measured(const riposte_results *results, const char *name);

#endif
