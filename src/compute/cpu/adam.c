#include "compute/cpu/cpu.h"

/* Used rows crowd at a table's start, so workers take turns in short runs of rows. */
enum { ROWS_A_TURN = 64 };

typedef struct {
    const rp_parameter *parameter;
    rp_matrix mean, square;
    rp_adam_factors factors;
    bool lazy;
    double *sums;
} adam_task;

static int first_row(const rp_worker *worker) {
    return worker->part * ROWS_A_TURN;
}

static int next_row(const rp_worker *worker, int row) {
    return ++row % ROWS_A_TURN ? row : row + (worker->parts - 1) * ROWS_A_TURN;
}

static size_t size_of(const rp_parameter *parameter) {
    return (size_t)parameter->value.rows * parameter->value.columns;
}

static void square_sum_job(rp_worker *worker, const void *argument) {
    const adam_task *task = argument;
    const rp_parameter *parameter = task->parameter;
    double sum = 0;
    for (int i = first_row(worker); i < parameter->gradient.rows; i = next_row(worker, i)) {
        const float *row = rp_row(parameter->gradient, i);
        if (!parameter->touched || parameter->touched[i])
            sum += worker->kernels->dot(row, row, parameter->gradient.columns);
    }
    task->sums[worker->part] = sum;
}

double rp_gradient_square_sum(rp_compute *compute, const rp_parameter *parameter) {
    double *sums = compute->part_sums, total = 0;
    for (int i = 0; i < compute->threads; i++) sums[i] = 0;
    rp_parallel(compute, size_of(parameter), square_sum_job, &(adam_task){parameter, .sums = sums});
    for (int i = 0; i < compute->threads; i++) total += sums[i];
    return total;
}

static void adam_job(rp_worker *worker, const void *argument) {
    const adam_task *task = argument;
    const rp_parameter *parameter = task->parameter;
    for (int i = first_row(worker); i < parameter->value.rows; i = next_row(worker, i)) {
        bool has_gradient = !parameter->touched || parameter->touched[i];
        if (!has_gradient && task->lazy) continue;

        worker->kernels->adam(rp_row(parameter->value, i),
                              has_gradient ? rp_row(parameter->gradient, i) : NULL,
                              rp_row(task->mean, i), rp_row(task->square, i),
                              parameter->value.columns, task->factors);
        if (parameter->touched) parameter->touched[i] = false;
    }
}

void rp_adam(rp_compute *compute, const rp_parameter *parameter, rp_matrix mean, rp_matrix square,
             rp_adam_step step) {
    rp_adam_factors factors = {
        .gradient_scale = step.gradient_scale,
        .step_size = (float)(step.rate / (1 - pow(RP_ADAM_MEAN_DECAY, (double)step.step))),
        .square_correction = (float)(1 / sqrt(1 - pow(RP_ADAM_SQUARE_DECAY, (double)step.step)))};
    rp_parallel(compute, size_of(parameter), adam_job,
                &(adam_task){parameter, mean, square, factors, step.lazy});
}
