/* Copying, summing, gathering and scattering rows. */
#include "compute/cpu/cpu.h"

enum { CACHE_LINE_FLOATS = 16, PICKS_FETCHED_AHEAD = 4 };

typedef struct {
    rp_matrix from, to;
    float from_scale, to_scale;
} blend_task;

static void blend_job(rp_worker *worker, const void *argument) {
    const blend_task *task = argument;
    rp_range rows = rp_share(worker, task->to.rows, 1);
    for (int i = rows.first; i < rows.first + rows.count; i++)
        worker->kernels->blend(task->from_scale, rp_row(task->from, task->from.rows == 1 ? 0 : i),
                               task->to_scale, rp_row(task->to, i), task->to.columns);
}

void rp_blend(rp_compute *compute, float from_scale, rp_matrix from, float to_scale, rp_matrix to) {
    rp_parallel(compute, (size_t)to.rows * to.columns, blend_job,
                &(blend_task){from, to, from_scale, to_scale});
}

void rp_upload(rp_compute *compute, const float *values, rp_matrix to) {
    rp_copy(compute, (rp_matrix){(float *)values, to.rows, to.columns, to.columns}, to);
}

void rp_download(rp_compute *compute, rp_matrix from, float *values) {
    rp_copy(compute, from, (rp_matrix){values, from.rows, from.columns, from.columns});
}

static void sum_rows_job(rp_worker *worker, const void *argument) {
    const blend_task *task = argument;
    rp_range columns = rp_share(worker, task->to.columns, CACHE_LINE_FLOATS);
    for (int i = 0; i < task->from.rows; i++)
        worker->kernels->blend(1, rp_row(task->from, i) + columns.first, 1,
                               task->to.data + columns.first, columns.count);
}

void rp_sum_rows(rp_compute *compute, rp_matrix from, rp_matrix to) {
    rp_parallel(compute, (size_t)from.rows * from.columns, sum_rows_job, &(blend_task){from, to});
}

typedef struct {
    rp_matrix table, rows;
    rp_picks picks;
    bool *touched;
} pick_task;

static int first_pick(rp_picks picks, int row) {
    return picks.starts ? picks.starts[row] : row;
}

static float pick_weight(rp_picks picks, int pick) {
    return picks.weights ? picks.weights[pick] : 1;
}

/* A large table's rows are rarely in the cache. */
static void fetch_ahead(const pick_task *task, int pick) {
    if (pick + PICKS_FETCHED_AHEAD >= first_pick(task->picks, task->rows.rows)) return;
    const float *row = rp_row(task->table, task->picks.indices[pick + PICKS_FETCHED_AHEAD]);
    for (int i = 0; i < task->table.columns; i += CACHE_LINE_FLOATS) __builtin_prefetch(row + i);
}

static void gather_job(rp_worker *worker, const void *argument) {
    const pick_task *task = argument;
    rp_range rows = rp_share(worker, task->rows.rows, 1);
    for (int i = rows.first; i < rows.first + rows.count; i++) {
        float *row = rp_row(task->rows, i);
        int first = first_pick(task->picks, i), end = first_pick(task->picks, i + 1);
        if (first == end) worker->kernels->blend(0, row, 0, row, task->rows.columns);
        for (int pick = first; pick < end; pick++) {
            fetch_ahead(task, pick);
            worker->kernels->blend(pick_weight(task->picks, pick),
                                   rp_row(task->table, task->picks.indices[pick]),
                                   pick == first ? 0 : 1, row, task->rows.columns);
        }
    }
}

/* Each row of the table belongs to one worker, so sums keep their order whatever the threads. */
static void scatter_job(rp_worker *worker, const void *argument) {
    const pick_task *task = argument;
    for (int i = 0; i < task->rows.rows; i++) {
        for (int pick = first_pick(task->picks, i); pick < first_pick(task->picks, i + 1); pick++) {
            int index = task->picks.indices[pick];
            if (index % worker->parts != worker->part) continue;
            if (task->touched && !task->touched[index]) task->touched[index] = true;
            worker->kernels->blend(pick_weight(task->picks, pick), rp_row(task->rows, i), 1,
                                   rp_row(task->table, index), task->rows.columns);
        }
    }
}

static void run_picks(rp_compute *compute, rp_job job, const pick_task *task) {
    size_t picks = (size_t)(first_pick(task->picks, task->rows.rows) - first_pick(task->picks, 0));
    rp_parallel(compute, picks * task->rows.columns, job, task);
}

void rp_gather(rp_compute *compute, rp_matrix table, rp_picks picks, rp_matrix rows) {
    run_picks(compute, gather_job, &(pick_task){table, rows, picks});
}

void rp_scatter(rp_compute *compute, rp_matrix rows, rp_picks picks, rp_matrix table,
                bool *touched) {
    run_picks(compute, scatter_job, &(pick_task){table, rows, picks, touched});
}
