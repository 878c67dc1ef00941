#include "retrieve/contrast.h"

#include "base/threads.h"
#include "nn/layers.h"
#include "retrieve/codes.h"

#include <string.h>

enum { ROWS_AT_ONCE = 1024, ROWS_FETCHED_AHEAD = 2, CACHE_LINE_FLOATS = 16 };

static riposte_status sum_over(const riposte_team *team, const rp_compute *compute,
                               rp_matrix matrix, riposte_error *error) {
    RP_TRY(rp_compute_check(compute, error));
    return rp_team_sum_floats(team, matrix.data, (size_t)matrix.rows * matrix.stride, error);
}

riposte_status rp_contrast(rp_compute *compute, const riposte_team *team, rp_matrix table,
                           rp_picks picks, int count, float *losses, rp_matrix *gradient,
                           riposte_error *error) {
    rp_matrix (*fresh)(rp_compute *, int, int) = team ? rp_zeros : rp_temporary;
    rp_matrix sums = fresh(compute, 2 * count, table.columns);
    rp_slice texts = rp_team_slice(team, 2 * (size_t)count);
    picks.starts += texts.first;
    rp_gather(compute, table, picks, rp_rows(sums, (int)texts.first, (int)texts.count));
    RP_TRY(sum_over(team, compute, sums, error));

    rp_slice own = rp_team_slice(team, (size_t)count);
    int first = (int)own.first, rows = (int)own.count;
    rp_matrix vectors = rp_temporary(compute, 2 * count, table.columns);
    rp_matrix logits = rp_temporary(compute, rows, count);
    rp_matrix contexts = rp_rows(vectors, first, rows), replies = rp_rows(vectors, count, count);
    float length = sqrtf(RP_CONTRAST_SCALE);
    int own_replies[RP_MOST_CONTRASTED];
    for (int i = 0; i < rows; i++) own_replies[i] = first + i;
    memset(losses, 0, (size_t)count * sizeof *losses);
    *gradient = fresh(compute, 2 * count, table.columns);

    rp_normalise(compute, sums, length, vectors);
    rp_product(compute, contexts, replies, logits, RP_TRANSPOSE_RIGHT);
    rp_softmax_loss(compute, logits, (rp_targets){own_replies, .losses = losses + first});
    rp_product(compute, logits, replies, rp_rows(*gradient, first, rows), 0);
    rp_product(compute, logits, contexts, rp_rows(*gradient, count, count), RP_TRANSPOSE_LEFT);
    rp_normalise_backward(compute, sums, length, *gradient);
    RP_TRY(sum_over(team, compute, *gradient, error));
    return rp_team_sum_floats(team, losses, (size_t)count, error);
}

/* One use of a row by a text, chained to the one before. Their numbers start from 1. */
typedef struct {
    uint32_t text, earlier;
    float weight;
} row_use;

typedef struct {
    const rp_row_optimiser *optimiser;
    const rp_kernels *dense;
    rp_matrix gradient;
    float rate;
    row_use *uses;
    int *rows;
} row_step;

static float *row_of(rp_matrix matrix, size_t row) {
    return matrix.data + row * (size_t)matrix.stride;
}

static riposte_status update_rows(void *job, int thread, size_t first, size_t end,
                                  riposte_error *error) {
    (void)thread, (void)error;
    const row_step *step = job;
    const rp_row_optimiser *optimiser = step->optimiser;
    int width = optimiser->table.columns;
    _Alignas(64) float sum[RP_MOST_WIDTH];
    for (size_t i = first; i < end; i++) {
        const float *ahead =
            row_of(optimiser->table, (size_t)step->rows[RP_MIN(i + ROWS_FETCHED_AHEAD, end - 1)]);
        for (int at = 0; at < width; at += CACHE_LINE_FLOATS) __builtin_prefetch(ahead + at);
        size_t row = (size_t)step->rows[i];
        uint32_t last = optimiser->marks[row];
        for (uint32_t use = last; use; use = step->uses[use].earlier)
            step->dense->blend(step->uses[use].weight, row_of(step->gradient, step->uses[use].text),
                               use != last, sum, width);
        optimiser->marks[row] = 0;
        optimiser->squares[row] += step->dense->dot(sum, sum, width) / (float)width;
        step->dense->blend(-step->rate / sqrtf(optimiser->squares[row]), sum, 1,
                           row_of(optimiser->table, row), width);
    }
    return RIPOSTE_OK;
}

riposte_status rp_row_optimiser_step(const rp_row_optimiser *optimiser, rp_picks picks,
                                     rp_matrix gradient, float rate, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    row_step step = {optimiser, .gradient = gradient, .rate = rate};
    size_t row_count = 0;
    RP_TRY(rp_kernels_choose(&step.dense, error));
    RP_NEW(&scratch, step.uses, picks.starts[gradient.rows] + 1);
    RP_NEW(&scratch, step.rows, picks.starts[gradient.rows] + 1);
    for (int text = 0; text < gradient.rows; text++) {
        for (int pick = picks.starts[text]; pick < picks.starts[text + 1]; pick++) {
            uint32_t *mark = &optimiser->marks[picks.indices[pick]];
            step.rows[row_count] = picks.indices[pick];
            row_count += !*mark;
            step.uses[pick + 1] = (row_use){(uint32_t)text, *mark, picks.weights[pick]};
            *mark = (uint32_t)pick + 1;
        }
    }
    return rp_share_work(update_rows, &step, row_count, ROWS_AT_ONCE, optimiser->threads, error);
}
