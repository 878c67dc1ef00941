/* Operations in which each row stands alone: dropout, activations, lengths and small losses. */
#include "base/hash.h"
#include "compute/cpu/cpu.h"

typedef struct row_task {
    void (*apply)(const rp_kernels *kernels, const struct row_task *task, int row);
    rp_matrix x, y;
    float amount;
    uint64_t seed;
    int first_row;
    rp_activation activation;
    rp_targets targets;
} row_task;

static void row_job(rp_worker *worker, const void *argument) {
    const row_task *task = argument;
    rp_range rows = rp_share(worker, task->x.rows, 1);
    for (int i = 0; i < rows.count; i++) task->apply(worker->kernels, task, rows.first + i);
}

static void each_row(rp_compute *compute, row_task task) {
    rp_parallel(compute, (size_t)task.x.rows * task.x.columns, row_job, &task);
}

static void drop_row(const rp_kernels *kernels, const row_task *task, int row) {
    kernels->dropout(rp_row(task->x, row), task->x.columns, task->amount,
                     (uint32_t)rp_hash_pair(task->seed, (uint64_t)task->first_row + (uint64_t)row));
}

void rp_dropout(rp_compute *compute, rp_matrix x, float rate, uint64_t seed, int first_row) {
    if (rate > 0)
        each_row(compute,
                 (row_task){drop_row, x, .amount = rate, .seed = seed, .first_row = first_row});
}

static void activate_row(const rp_kernels *kernels, const row_task *task, int row) {
    kernels->activate(task->activation, rp_row(task->x, row), rp_row(task->y, row),
                      task->x.columns);
}

void rp_activate(rp_compute *compute, rp_activation kind, rp_matrix x, rp_matrix y) {
    each_row(compute, (row_task){activate_row, x, y, .activation = kind});
}

static void activate_row_backward(const rp_kernels *kernels, const row_task *task, int row) {
    kernels->activate_backward(task->activation, rp_row(task->x, row), rp_row(task->y, row),
                               task->x.columns);
}

void rp_activate_backward(rp_compute *compute, rp_activation kind, rp_matrix x,
                          rp_matrix gradient) {
    each_row(compute, (row_task){activate_row_backward, x, gradient, .activation = kind});
}

/* A row of zeros stays zero. */
static float inverse_length(const rp_kernels *kernels, const float *x, int count) {
    float square = kernels->dot(x, x, count);
    return square < 1e-24F ? 0 : 1 / sqrtf(square);
}

static void normalise_row(const rp_kernels *kernels, const row_task *task, int row) {
    const float *x = rp_row(task->x, row);
    kernels->blend(task->amount * inverse_length(kernels, x, task->x.columns), x, 0,
                   rp_row(task->y, row), task->x.columns);
}

void rp_normalise(rp_compute *compute, rp_matrix x, float length, rp_matrix y) {
    each_row(compute, (row_task){normalise_row, x, y, length});
}

static void normalise_row_backward(const rp_kernels *kernels, const row_task *task, int row) {
    const float *x = rp_row(task->x, row);
    float *gradient = rp_row(task->y, row), inverse = inverse_length(kernels, x, task->x.columns);
    float along = kernels->dot(x, gradient, task->x.columns) * inverse * inverse;
    float scale = task->amount * inverse;
    kernels->blend(-along * scale, x, scale, gradient, task->x.columns);
}

void rp_normalise_backward(rp_compute *compute, rp_matrix x, float length, rp_matrix gradient) {
    each_row(compute, (row_task){normalise_row_backward, x, gradient, length});
}

static void softmax_loss_row(const rp_kernels *kernels, const row_task *task, int row) {
    float *x = rp_row(task->x, row),
          weight = task->targets.weights ? task->targets.weights[row] : 1;
    int count = task->x.columns, wanted = task->targets.classes[row];
    float most = kernels->maximum(x, count), shortfall = most - x[wanted];
    float sum = kernels->exponentiate(x, most, 1, x, count);
    task->targets.losses[row] = logf(sum) + shortfall;
    kernels->blend(weight / sum, x, 0, x, count);
    x[wanted] -= weight;
}

void rp_softmax_loss(rp_compute *compute, rp_matrix logits, rp_targets targets) {
    each_row(compute, (row_task){softmax_loss_row, logits, .targets = targets});
}

static void logistic_loss_row(const rp_kernels *kernels, const row_task *task, int row) {
    task->targets.losses[row] =
        kernels->logistic_loss(rp_row(task->x, row), rp_row(task->y, row), task->x.columns);
}

void rp_logistic_loss(rp_compute *compute, rp_matrix logits, rp_matrix wanted, float *losses) {
    each_row(compute, (row_task){logistic_loss_row, logits, wanted, .targets.losses = losses});
}
