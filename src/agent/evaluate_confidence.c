/* How quality falls as a model answers more of the turns. */
#include "agent/evaluate.h"

riposte_status rp_order_by_confidence(rp_pool *pool, const rp_evaluation *job, size_t system,
                                      const double *values, rp_scored **order, size_t *count,
                                      riposte_error *error) {
    RP_NEW(pool, *order, job->asked.count);
    *count = 0;
    for (uint32_t i = 0; i < job->asked.count; i++) {
        const rp_outcome *outcome = rp_outcome_of(job, i, system);
        if (!isnan(values[i * job->system_count + system]))
            (*order)[(*count)++] =
                (rp_scored){(float)outcome->reply.confidence - (outcome->handoff ? 2.0F : 0), i};
    }
    rp_sort_scored(*order, *count);
    return RIPOSTE_OK;
}

/* Equally confident answers share their mean, so the order of the logs plays no part. */
static riposte_status trace(const rp_evaluation *job, size_t system, const double *values,
                            double *points, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scored *order;
    size_t count;
    RP_TRY(rp_order_by_confidence(&scratch, job, system, values, &order, &count, error));
    for (int p = 0; p < RP_CURVE_POINTS; p++) points[p] = NAN;
    double before = 0;
    for (size_t first = 0, end = 0, p = 0; first < count; first = end) {
        double sum = 0;
        for (; end < count && order[end].score == order[first].score; end++)
            sum += values[order[end].index * job->system_count + system];
        for (; p < RP_CURVE_POINTS && (p + 1) * count <= end * RP_CURVE_POINTS; p++) {
            double answered = (double)((p + 1) * count) / RP_CURVE_POINTS;
            points[p] =
                (before + sum * (answered - (double)first) / (double)(end - first)) / answered;
        }
        before += sum;
    }
    return RIPOSTE_OK;
}

riposte_status rp_add_curve(rp_evaluation *job, const char *quality, const char *fifth_name,
                            const double *values, riposte_error *error) {
    rp_curve curve = {quality};
    double *fifths;
    RP_NEW(job->pool, curve.points, job->system_count);
    RP_NEW(job->pool, fifths, job->system_count);
    for (size_t s = 0; s < job->system_count; s++) {
        RP_TRY(trace(job, s, values, curve.points[s], error));
        fifths[s] = curve.points[s][RP_CURVE_POINTS / 5 - 1];
    }
    RP_PUSH(job->pool, job->curves, curve);
    return rp_results_add(job->results, fifth_name, fifths, error);
}
