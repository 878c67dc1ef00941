#include "compute/cpu/cpu.h"

typedef struct {
    const rp_attention *attention;
    rp_matrix y; /* going backward, its gradient */
    rp_matrix dqueries, dkeys, dvalues;
} attention_task;

static void forward_job(rp_worker *worker, const void *argument) {
    const attention_task *task = argument;
    const rp_attention *a = task->attention;
    const rp_kernels *kernels = worker->kernels;
    rp_range groups = rp_share(worker, a->groups.count, 1);
    for (int g = groups.first; g < groups.first + groups.count; g++) {
        int first = a->groups.starts[g], count = a->groups.starts[g + 1] - first;
        float *weights = a->attention.data + first, *y = rp_row(task->y, g);
        for (int i = 0; i < count; i++)
            weights[i] =
                kernels->dot(rp_row(a->queries, g), rp_row(a->keys, first + i), a->keys.columns);
        float sum =
            kernels->exponentiate(weights, kernels->maximum(weights, count), 1, weights, count);
        kernels->blend(0, y, 0, y, task->y.columns);
        for (int i = 0; i < count; i++) {
            weights[i] /= sum;
            kernels->blend(weights[i], rp_row(a->values, first + i), 1, y, task->y.columns);
        }
    }
}

static void backward_job(rp_worker *worker, const void *argument) {
    const attention_task *task = argument;
    const rp_attention *a = task->attention;
    const rp_kernels *kernels = worker->kernels;
    const float *weights = a->attention.data;
    int key_width = a->keys.columns, value_width = a->values.columns;
    rp_range groups = rp_share(worker, a->groups.count, 1);
    for (int g = groups.first; g < groups.first + groups.count; g++) {
        const float *dy = rp_row(task->y, g);
        float *dquery = rp_row(task->dqueries, g), expected = 0;
        for (int i = a->groups.starts[g]; i < a->groups.starts[g + 1]; i++)
            expected += weights[i] * kernels->dot(dy, rp_row(a->values, i), value_width);
        kernels->blend(0, dquery, 0, dquery, key_width);
        for (int i = a->groups.starts[g]; i < a->groups.starts[g + 1]; i++) {
            float dscore =
                weights[i] * (kernels->dot(dy, rp_row(a->values, i), value_width) - expected);
            kernels->blend(dscore, rp_row(a->keys, i), 1, dquery, key_width);
            kernels->blend(dscore, rp_row(a->queries, g), 0, rp_row(task->dkeys, i), key_width);
            kernels->blend(weights[i], dy, 0, rp_row(task->dvalues, i), value_width);
        }
    }
}

void rp_attend(rp_compute *compute, const rp_attention *attention, rp_matrix y) {
    rp_parallel(compute, (size_t)attention->keys.rows * attention->keys.columns, forward_job,
                &(attention_task){attention, y});
}

void rp_attend_backward(rp_compute *compute, const rp_attention *attention, rp_matrix dy,
                        rp_matrix dqueries, rp_matrix dkeys, rp_matrix dvalues) {
    rp_parallel(compute, (size_t)attention->keys.rows * attention->keys.columns, backward_job,
                &(attention_task){attention, dy, dqueries, dkeys, dvalues});
}
