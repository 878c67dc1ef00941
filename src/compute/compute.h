/*
 * The operations that networks are made of. Models never touch a matrix's elements, so another
 * device needs only these calls. Lists of indices, weights and results are in the caller's memory.
 *
 * A backward call adds to the gradients of parameters and overwrites the gradients of inputs.
 * An operation that fails turns the later ones into no-ops: call rp_compute_check before using
 * any result.
 */
#ifndef RP_COMPUTE_COMPUTE_H
#define RP_COMPUTE_COMPUTE_H

#include "base/best.h"
#include "base/pool.h"

/* Threads and working memory. One thread calls it at a time. */
typedef struct rp_compute rp_compute;

/* Row-major floats. A zeroed one stands for "none" where a matrix is optional. */
typedef struct {
    float *data;
    int rows, columns, stride;
} rp_matrix;

/* Rows in groups: group i has the rows from starts[i] up to starts[i + 1]. A group may be empty. */
typedef struct {
    const int *starts;
    int count;
} rp_ragged;

typedef struct {
    rp_matrix value;
    rp_matrix gradient; /* none unless training */
    bool *touched;      /* for a table in training, the rows that have a gradient; else NULL */
    float *packed;      /* set by rp_freeze */
    bool rounded;       /* set by rp_freeze_words, where it packs in 16 bits */
} rp_parameter;

static inline rp_matrix rp_rows(rp_matrix matrix, int first, int count) {
    if (matrix.data) matrix.data += (size_t)first * matrix.stride;
    matrix.rows = count;
    return matrix;
}

static inline rp_matrix rp_columns(rp_matrix matrix, int first, int count) {
    if (matrix.data) matrix.data += first;
    matrix.columns = count;
    return matrix;
}

/* ---- Set-up and memory ---- */

riposte_status rp_compute_open(rp_pool *pool, int threads, rp_compute **compute,
                               riposte_error *error);
riposte_status rp_compute_check(const rp_compute *compute, riposte_error *error);

/* Zeroed, and lasts as long as the pool. */
riposte_status rp_matrix_new(rp_pool *pool, int rows, int columns, rp_matrix *matrix,
                             riposte_error *error);

/* Not zeroed, and lasts until the next rp_compute_reset. */
rp_matrix rp_temporary(rp_compute *compute, int rows, int columns);

/* Frees the temporaries and forgets any failure. */
void rp_compute_reset(rp_compute *compute);

void rp_upload(rp_compute *compute, const float *values, rp_matrix to);
void rp_download(rp_compute *compute, rp_matrix from, float *values);

/* Packs a weight matrix that will not change while `pool` lasts. Products with it are then faster
 * for few rows, in full precision, and give each row the same bits whatever rows come with it. */
riposte_status rp_freeze(rp_pool *pool, rp_parameter *weight, riposte_error *error);

/* ---- Products ---- */

enum { RP_TRANSPOSE_LEFT = 1, RP_TRANSPOSE_RIGHT = 2, RP_ACCUMULATE = 4 };

void rp_product(rp_compute *compute, rp_matrix left, rp_matrix right, rp_matrix result, int flags);

/* y = x weight' + bias. `bias` is one row, or NULL. */
void rp_linear(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
               const rp_parameter *bias, rp_matrix y);

/* `dx` is optional. */
void rp_linear_backward(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
                        const rp_parameter *bias, rp_matrix dy, rp_matrix dx);

/* ---- Moving rows ---- */

/* to = from_scale x from + to_scale x to. What has a scale of 0 is not read. A `from` of one row
 * serves every row. */
void rp_blend(rp_compute *compute, float from_scale, rp_matrix from, float to_scale, rp_matrix to);

static inline void rp_copy(rp_compute *compute, rp_matrix from, rp_matrix to) {
    rp_blend(compute, 1, from, 0, to);
}

static inline void rp_add(rp_compute *compute, rp_matrix from, rp_matrix to) {
    rp_blend(compute, 1, from, 1, to);
}

static inline void rp_clear(rp_compute *compute, rp_matrix matrix) {
    rp_blend(compute, 0, matrix, 0, matrix);
}

/* Adds every row of `from` to the one row of `to`. */
void rp_sum_rows(rp_compute *compute, rp_matrix from, rp_matrix to);

/* Rows of a table, picked by index. With `starts`, each group of picks is summed into one row. */
typedef struct {
    const int *indices;
    const int *starts;    /* or NULL for one pick a row */
    const float *weights; /* one for each pick, or NULL */
} rp_picks;

void rp_gather(rp_compute *compute, rp_matrix table, rp_picks picks, rp_matrix rows);

/* The reverse: adds `rows` to the table. `touched` is optional, and gets the rows marked. */
void rp_scatter(rp_compute *compute, rp_matrix rows, rp_picks picks, rp_matrix table,
                bool *touched);

/* ---- Element by element, and row by row ---- */

/* In place. The seed and a row's number, counted from `first_row`, give its mask, so the same call
 * is the backward pass. */
void rp_dropout(rp_compute *compute, rp_matrix x, float rate, uint64_t seed, int first_row);

typedef enum { RP_RELU, RP_GELU, RP_TANH } rp_activation;

void rp_activate(rp_compute *compute, rp_activation kind, rp_matrix x, rp_matrix y);

/* Turns `gradient` from y's into x's. */
void rp_activate_backward(rp_compute *compute, rp_activation kind, rp_matrix x, rp_matrix gradient);

/* Scales each row to a Euclidean length. */
void rp_normalise(rp_compute *compute, rp_matrix x, float length, rp_matrix y);
void rp_normalise_backward(rp_compute *compute, rp_matrix x, float length, rp_matrix gradient);

/* Each query weighs the keys of its group by a softmax of dot products, and sums their values. */
typedef struct {
    rp_ragged groups;
    rp_matrix queries, keys, values;
    rp_matrix attention; /* one column, a row for each key; filled going forward */
} rp_attention;

void rp_attend(rp_compute *compute, const rp_attention *attention, rp_matrix y);
void rp_attend_backward(rp_compute *compute, const rp_attention *attention, rp_matrix dy,
                        rp_matrix dqueries, rp_matrix dkeys, rp_matrix dvalues);

/* ---- The LSTM recurrence, with PyTorch's order of gates ---- */

typedef struct {
    rp_matrix hidden, cell; /* a row for each sequence; none stands for zeros or "not wanted" */
} rp_state;

typedef struct {
    rp_ragged sequences;
    bool reversed;
    const rp_parameter *weight, *bias; /* hidden to hidden */
    rp_matrix gates; /* in: the input's product; after the backward pass: its gradient */
    rp_state before; /* optional; gets the state before each step, for the backward pass */
} rp_recurrence;

/* `last` may be `first`. */
void rp_recur(rp_compute *compute, const rp_recurrence *recurrence, rp_state first,
              rp_matrix hidden, rp_state last);
void rp_recur_backward(rp_compute *compute, const rp_recurrence *recurrence, rp_state dlast,
                       rp_matrix dhidden, rp_state dfirst);

/* ---- Losses: each row gets its own loss, and gradients are of the weighted sum ---- */

typedef struct {
    const int *classes;   /* the right one for each row */
    const float *weights; /* for each row, or NULL */
    float *losses;        /* out, not weighted */
} rp_targets;

/* Replaces the logits by their gradient. */
void rp_softmax_loss(rp_compute *compute, rp_matrix logits, rp_targets targets);

/* The same for independent yes-or-no outputs; `wanted` holds probabilities. */
void rp_logistic_loss(rp_compute *compute, rp_matrix logits, rp_matrix wanted, float *losses);

/* Projection, softmax and loss over many words, with the gradients unless `dx` is none.
 * Words that outweigh the right one by more than e^70 count as e^70. */
void rp_word_loss(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
                  const rp_parameter *bias, rp_targets targets, rp_matrix dx);

/* ---- Choosing words ---- */

/* Like rp_freeze, for the calls below alone. It rounds to 16 bits where that is faster. */
riposte_status rp_freeze_words(rp_pool *pool, rp_parameter *weight, riposte_error *error);

typedef struct {
    const rp_parameter *weight, *bias;
    int first_word; /* of the symbols below it, only `end_word` is ever chosen */
    int end_word;
} rp_choice;

/* For each row, the log-probability of the end and of the `count` likeliest words, best first. */
void rp_top_words(rp_compute *compute, rp_matrix x, const rp_choice *choice, int count,
                  rp_scored *words, float *ends);

/* For each row, a word and its log-probability. `draws` has a number in [0, 1) for each row. */
void rp_sample_words(rp_compute *compute, rp_matrix x, const rp_choice *choice, float temperature,
                     bool may_end, const float *draws, rp_scored *words);

/* ---- Optimising ---- */

double rp_gradient_square_sum(rp_compute *compute, const rp_parameter *parameter);

typedef struct {
    float gradient_scale;
    float rate;
    int64_t step; /* from 1 */
    bool lazy;    /* leave a table's untouched rows alone */
} rp_adam_step;

/* Applies Adam and clears the gradient. */
void rp_adam(rp_compute *compute, const rp_parameter *parameter, rp_matrix mean, rp_matrix square,
             rp_adam_step step);

#endif
