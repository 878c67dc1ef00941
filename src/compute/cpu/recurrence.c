/* Sequences are dealt to the workers, which then run all their steps without meeting. */
#include "compute/cpu/cpu.h"

#include <string.h>

typedef struct {
    const rp_recurrence *recurrence;
    rp_state from, to; /* forward: first and last; backward: the gradients of last and first */
    rp_matrix hidden;  /* backward: its gradient */
} recurrence_task;

/* One worker's sequences, longest first, so that those still running are always the first few. */
typedef struct {
    const rp_recurrence *recurrence;
    rp_scored *sequences; /* the score is the length */
    int count;
    rp_state state;
    rp_matrix gates;
} hand;

static void copy_row(float *to, const float *from, int count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

static void take_rows(const hand *held, rp_matrix from, rp_matrix to) {
    for (int i = 0; i < held->count; i++) {
        if (from.data)
            copy_row(rp_row(to, i), rp_row(from, (int)held->sequences[i].index), to.columns);
        else memset(rp_row(to, i), 0, (size_t)to.columns * sizeof(float));
    }
}

static void give_rows(const hand *held, rp_matrix from, rp_matrix to) {
    for (int i = 0; to.data && i < held->count; i++)
        copy_row(rp_row(to, (int)held->sequences[i].index), rp_row(from, i), to.columns);
}

static bool deal(rp_worker *worker, const recurrence_task *task, hand *held) {
    rp_ragged all = task->recurrence->sequences;
    rp_scored *sorted = rp_worker_take(worker, (size_t)all.count, sizeof *sorted);
    if (!sorted) return false;
    bool in_order = true;
    for (int i = 0; i < all.count; i++) {
        sorted[i] = (rp_scored){(float)(all.starts[i + 1] - all.starts[i]), (uint32_t)i};
        in_order &= i == 0 || sorted[i].score <= sorted[i - 1].score;
    }
    if (!in_order) rp_sort_scored(sorted, (size_t)all.count);
    int count = 0, cells = task->recurrence->weight->value.columns;
    for (int i = worker->part; i < all.count; i += worker->parts) sorted[count++] = sorted[i];
    *held = (hand){task->recurrence,
                   sorted,
                   count,
                   {rp_worker_matrix(worker, count, cells), rp_worker_matrix(worker, count, cells)},
                   rp_worker_matrix(worker, count, 4 * cells)};
    if (worker->failed || !count) return false;
    take_rows(held, task->from.hidden, held->state.hidden);
    take_rows(held, task->from.cell, held->state.cell);
    return true;
}

static int running_at(const hand *held, int step) {
    int running = 0;
    while (running < held->count && held->sequences[running].score > (float)step) running++;
    return running;
}

static int row_at(const hand *held, int sequence, int step) {
    const int *starts = held->recurrence->sequences.starts + held->sequences[sequence].index;
    return held->recurrence->reversed ? starts[1] - 1 - step : starts[0] + step;
}

/* A sequence's next row is far from the last one used, where the CPU does not look ahead. */
static void fetch_row(rp_matrix matrix, int row) {
    for (int i = 0; matrix.data && i < matrix.columns; i += 16)
        __builtin_prefetch(rp_row(matrix, row) + i, 1, 2);
}

/* Steps are too small for oneDNN to pay, so they use our own products. */
static rp_right prepare_weight(rp_worker *worker, rp_operand weight) {
    if (worker->products == RP_PRODUCTS_I16) return rp_prepare(worker, weight);
    return (rp_right){weight, RP_PRODUCTS_F32, rp_worker_pack(worker, weight)};
}

static void forward_job(rp_worker *worker, const void *argument) {
    const recurrence_task *task = argument;
    const rp_recurrence *r = task->recurrence;
    hand held;
    if (!deal(worker, task, &held)) return;
    rp_right weight = {.products = RP_PRODUCTS_F32, .packed = r->weight->packed};
    if (!weight.packed) weight = prepare_weight(worker, rp_transposed(r->weight->value));
    int cells = r->weight->value.columns;
    for (int step = 0, running; weight.packed && (running = running_at(&held, step)); step++) {
        rp_multiply(worker, rp_plain(rp_rows(held.state.hidden, 0, running)), weight, held.gates,
                    false);
        for (int i = 0; i < running; i++) {
            int row = row_at(&held, i, step);
            float *hidden = rp_row(held.state.hidden, i), *cell = rp_row(held.state.cell, i);
            if (i + 1 < running) fetch_row(r->gates, row_at(&held, i + 1, step));
            if (r->before.hidden.data) {
                copy_row(rp_row(r->before.hidden, row), hidden, cells);
                copy_row(rp_row(r->before.cell, row), cell, cells);
            }
            worker->kernels->lstm(rp_row(r->gates, row), rp_row(held.gates, i), r->bias->value.data,
                                  cell, hidden, cells);
            copy_row(rp_row(task->hidden, row), hidden, cells);
        }
    }
    give_rows(&held, held.state.hidden, task->to.hidden);
    give_rows(&held, held.state.cell, task->to.cell);
}

static void backward_job(rp_worker *worker, const void *argument) {
    const recurrence_task *task = argument;
    const rp_recurrence *r = task->recurrence;
    hand held;
    if (!deal(worker, task, &held)) return;
    rp_right weight = prepare_weight(worker, rp_plain(r->weight->value));
    int cells = r->weight->value.columns;
    for (int step = (int)held.sequences[0].score - 1; weight.packed && step >= 0; step--) {
        int running = running_at(&held, step);
        for (int i = 0; i < running; i++) {
            int row = row_at(&held, i, step);
            float *dhidden = rp_row(held.state.hidden, i), *gates = rp_row(r->gates, row);
            if (i + 1 < running) fetch_row(r->gates, row_at(&held, i + 1, step));
            if (task->hidden.data)
                worker->kernels->blend(1, rp_row(task->hidden, row), 1, dhidden, cells);
            worker->kernels->lstm_backward(gates, rp_row(r->before.cell, row), dhidden,
                                           rp_row(held.state.cell, i), cells);
            copy_row(rp_row(held.gates, i), gates, 4 * cells);
        }
        rp_multiply(worker, rp_plain(rp_rows(held.gates, 0, running)), weight, held.state.hidden,
                    false);
    }
    give_rows(&held, held.state.hidden, task->to.hidden);
    give_rows(&held, held.state.cell, task->to.cell);
}

static size_t work_of(const rp_recurrence *recurrence) {
    return (size_t)recurrence->gates.rows * recurrence->gates.columns * 8;
}

void rp_recur(rp_compute *compute, const rp_recurrence *recurrence, rp_state first,
              rp_matrix hidden, rp_state last) {
    rp_parallel(compute, work_of(recurrence), forward_job,
                &(recurrence_task){recurrence, first, last, hidden});
}

void rp_recur_backward(rp_compute *compute, const rp_recurrence *recurrence, rp_state dlast,
                       rp_matrix dhidden, rp_state dfirst) {
    rp_parallel(compute, work_of(recurrence), backward_job,
                &(recurrence_task){recurrence, dlast, dfirst, dhidden});
    rp_linear_backward(compute, recurrence->before.hidden, recurrence->weight, recurrence->bias,
                       recurrence->gates, (rp_matrix){0});
}
