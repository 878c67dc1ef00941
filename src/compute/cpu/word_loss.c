/*
 * The output layer. Rows go through in chunks, and each worker takes a slice of the vocabulary in
 * tiles that stay in its cache. A tile has a row for each word, so sums over words need no
 * shuffling of vectors. Logits are shifted by the right word's own, which is known beforehand:
 * that saves the pass for a maximum.
 */
#include "compute/cpu/cpu.h"

#include <string.h>

enum { CHUNK_ROWS = 512, TILE_WORDS = 192, WORD_GRAIN = 48 };

typedef struct {
    const rp_parameter *weight, *bias;
    rp_matrix x;
    const int *wanted;
    float *shifts;
    float *wanted_terms; /* the right word's exponential, as the tiles computed it */
    float *scales;       /* a row's weight over its sum */
    rp_matrix terms;     /* words by rows; none if no gradient is wanted */
    rp_matrix sums;      /* for each worker */
    rp_matrix dx_parts;  /* for each worker */
} chunk;

static void forward_job(rp_worker *worker, const void *argument) {
    const chunk *c = argument;
    int rows = c->x.rows;
    rp_range words = rp_share(worker, c->weight->value.rows, WORD_GRAIN);
    rp_right x = rp_prepare(worker, rp_transposed(c->x));
    rp_matrix passing = rp_worker_matrix(worker, TILE_WORDS, rows);
    for (int first = words.first; first < words.first + words.count; first += TILE_WORDS) {
        int count = RP_MIN((int)TILE_WORDS, words.first + words.count - first);
        rp_matrix tile =
            c->terms.data ? rp_rows(c->terms, first, count) : rp_rows(passing, 0, count);
        rp_multiply(worker, rp_plain(rp_rows(c->weight->value, first, count)), x, tile, false);
        if (worker->failed) return;
        for (int i = 0; i < count; i++)
            worker->kernels->exponentiate_across(rp_row(tile, i), c->bias->value.data[first + i],
                                                 c->shifts, rp_row(c->sums, worker->part), rows);
        for (int row = 0; row < rows; row++)
            if (c->wanted[row] >= first && c->wanted[row] < first + count)
                c->wanted_terms[row] = rp_row(tile, c->wanted[row] - first)[row];
    }
}

static void backward_job(rp_worker *worker, const void *argument) {
    const chunk *c = argument;
    const rp_kernels *kernels = worker->kernels;
    int rows = c->x.rows;
    rp_range words = rp_share(worker, c->weight->value.rows, WORD_GRAIN);
    rp_right x = rp_prepare(worker, rp_plain(c->x));
    rp_matrix dx = rp_rows(c->dx_parts, worker->part * rows, rows);
    for (int first = words.first; first < words.first + words.count; first += TILE_WORDS) {
        int count = RP_MIN((int)TILE_WORDS, words.first + words.count - first);
        rp_matrix tile = rp_rows(c->terms, first, count);
        for (int i = 0; i < count; i++)
            c->bias->gradient.data[first + i] +=
                kernels->scale_across(rp_row(tile, i), c->scales, rows);
        rp_multiply(worker, rp_plain(tile), x, rp_rows(c->weight->gradient, first, count), true);
        rp_multiply_once(worker, rp_transposed(tile),
                         rp_plain(rp_rows(c->weight->value, first, count)), dx, true);
    }
}

static size_t work_of(const chunk *c) {
    return (size_t)c->x.rows * c->weight->value.rows;
}

static void find_losses(rp_compute *compute, const chunk *c, rp_targets targets) {
    for (int row = 0; row < c->x.rows; row++)
        c->shifts[row] =
            c->bias->value.data[c->wanted[row]] +
            compute->kernels->dot(rp_row(c->x, row), rp_row(c->weight->value, c->wanted[row]),
                                  c->x.columns);
    rp_clear(compute, c->sums);
    rp_parallel(compute, work_of(c), forward_job, c);
    for (int row = 0; row < c->x.rows && !compute->failed; row++) {
        float sum = 0;
        for (int part = 0; part < c->sums.rows; part++) sum += rp_row(c->sums, part)[row];
        targets.losses[row] = logf(sum / c->wanted_terms[row]);
        c->scales[row] = (targets.weights ? targets.weights[row] : 1) / sum;
        if (c->terms.data) rp_row(c->terms, c->wanted[row])[row] -= sum;
    }
}

static void find_gradients(rp_compute *compute, const chunk *c, rp_matrix dx) {
    rp_clear(compute, rp_rows(c->dx_parts, 0, compute->threads * dx.rows));
    rp_parallel(compute, work_of(c), backward_job, c);
    for (int part = 0; part < compute->threads; part++)
        rp_blend(compute, 1, rp_rows(c->dx_parts, part * dx.rows, dx.rows), part ? 1 : 0, dx);
}

void rp_word_loss(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
                  const rp_parameter *bias, rp_targets targets, rp_matrix dx) {
    float shifts[CHUNK_ROWS], wanted_terms[CHUNK_ROWS] = {0}, scales[CHUNK_ROWS] = {0};
    int most = RP_MIN((int)CHUNK_ROWS, x.rows), words = weight->value.rows;
    chunk c = {weight, bias, .shifts = shifts, .wanted_terms = wanted_terms, .scales = scales};
    c.sums = rp_temporary(compute, compute->threads, CHUNK_ROWS);
    if (dx.data) {
        c.terms = rp_temporary(compute, words, most);
        c.dx_parts = rp_temporary(compute, compute->threads * most, x.columns);
        if (weight->touched) memset(weight->touched, true, (size_t)words);
    }
    for (int first = 0; first < x.rows && !compute->failed; first += CHUNK_ROWS) {
        c.x = rp_rows(x, first, RP_MIN((int)CHUNK_ROWS, x.rows - first));
        c.wanted = targets.classes + first;
        c.terms.columns = c.terms.stride = c.x.rows;
        find_losses(compute, &c,
                    (rp_targets){.weights = targets.weights ? targets.weights + first : NULL,
                                 .losses = targets.losses + first});
        if (dx.data) find_gradients(compute, &c, rp_rows(dx, first, c.x.rows));
    }
}
