#include "metrics/look_up.h"

static void free_results(void *results) {
    riposte_results_free(results);
}

const riposte_results *keep_results(riposte_results *results) {
    REQUIRE(rp_pool_defer(test_pool(), free_results, results));
    return results;
}

const riposte_estimate *find_measure(const riposte_results *results, const char *name) {
    for (size_t m = 0; m < results->measure_count; m++)
        if (strcmp(results->measures[m].name, name) == 0) return results->measures[m].systems;
    return NULL;
}

double measured(const riposte_results *results, const char *name) {
    const riposte_estimate *estimates = find_measure(results, name);
    if (!estimates) stop_test(__FILE__, __LINE__, "there is no measure %s", name);
    return estimates->value;
}
