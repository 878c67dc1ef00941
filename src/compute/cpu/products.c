#include "compute/cpu/onednn.h"

/* A right operand that is used once is packed in blocks, each while it is needed. */
enum { BLOCK_SIDE = 256, ROW_GRAIN = 6 };

float *rp_worker_pack(rp_worker *worker, rp_operand right) {
    float *packed = rp_worker_take(
        worker, rp_packed_floats(worker->kernels, right.rows, right.columns), sizeof *packed);
    if (packed) worker->kernels->pack(right, packed);
    return packed;
}

static size_t fixed_words(const rp_kernels *kernels, rp_operand right) {
    int blocks = (right.rows + RP_FIXED_DEPTH - 1) / RP_FIXED_DEPTH;
    return rp_packed_floats(kernels, blocks * RP_FIXED_WORDS, right.columns);
}

rp_right rp_prepare(rp_worker *worker, rp_operand right) {
    rp_right ready = {right, right.rows ? worker->products : RP_PRODUCTS_F32};
    if (ready.products == RP_PRODUCTS_F32) ready.packed = rp_worker_pack(worker, right);
    if (ready.products != RP_PRODUCTS_I16) return ready;
    ready.packed = rp_worker_take(worker, fixed_words(worker->kernels, right), sizeof(float));
    if (ready.packed) worker->kernels->pack_fixed(right, ready.packed);
    return ready;
}

void rp_multiply(rp_worker *worker, rp_operand left, rp_right right, rp_matrix result,
                 bool accumulate) {
    if (worker->failed) return;
    if (right.products == RP_PRODUCTS_F32)
        worker->kernels->multiply(left, right.packed, NULL, accumulate, result);
    else if (right.products == RP_PRODUCTS_I16)
        worker->kernels->multiply_fixed(left, right.packed, accumulate, result);
    else worker->failed = !rp_onednn_multiply(worker, left, right.operand, result, accumulate);
}

void rp_multiply_once(rp_worker *worker, rp_operand left, rp_operand right, rp_matrix result,
                      bool accumulate) {
    bool packs = worker->products == RP_PRODUCTS_F32 || worker->products == RP_PRODUCTS_I16;
    int side = packs ? BLOCK_SIDE : INT32_MAX / 2;
    size_t used = worker->stack.used;
    for (int j = 0; j < right.columns && left.rows; j += side) {
        rp_range columns = {j, RP_MIN(side, right.columns - j)};
        for (int k = 0; k == 0 || k < right.rows; k += side) {
            rp_range depth = {k, RP_MIN(side, right.rows - k)};
            rp_multiply(worker, rp_block(left, (rp_range){0, left.rows}, depth),
                        rp_prepare(worker, rp_block(right, depth, columns)),
                        rp_columns(result, j, columns.count), accumulate || k);
            worker->stack.used = used;
        }
    }
}

riposte_status rp_freeze(rp_pool *pool, rp_parameter *weight, riposte_error *error) {
    const rp_kernels *kernels;
    RP_TRY(rp_kernels_choose(&kernels, error));
    rp_operand right = rp_transposed(weight->value);
    RP_NEW(pool, weight->packed, rp_packed_floats(kernels, right.rows, right.columns));
    kernels->pack(right, weight->packed);
    return RIPOSTE_OK;
}

riposte_status rp_freeze_words(rp_pool *pool, rp_parameter *weight, riposte_error *error) {
    rp_isa isa;
    rp_products products;
    RP_TRY(rp_isa_choose(&isa, error));
    RP_TRY(rp_products_choose(isa, &products, error));
    weight->rounded = products == RP_PRODUCTS_I16;
    if (!weight->rounded) return rp_freeze(pool, weight, error);
    const rp_kernels *kernels = RP_ISA_COPY(rp_kernels, isa);
    rp_operand right = rp_transposed(weight->value);
    RP_NEW(pool, weight->packed, fixed_words(kernels, right));
    kernels->pack_fixed(right, weight->packed);
    return RIPOSTE_OK;
}

typedef struct {
    rp_operand left, right;
    const float *packed, *bias;
    rp_matrix result;
    bool accumulate;
} product_task;

static void product_job(rp_worker *worker, const void *argument) {
    const product_task *task = argument;
    rp_range rows = {0, task->result.rows}, columns = {0, task->result.columns};
    rp_range depth = {0, task->left.columns};
    if (task->packed || rows.count >= columns.count) rows = rp_share(worker, rows.count, ROW_GRAIN);
    else columns = rp_share(worker, columns.count, worker->kernels->panel);
    rp_operand left = rp_block(task->left, rows, depth);
    rp_matrix result =
        rp_columns(rp_rows(task->result, rows.first, rows.count), columns.first, columns.count);
    if (task->packed) {
        worker->kernels->multiply(left, task->packed, task->bias, false, result);
        return;
    }
    rp_multiply_once(worker, left, rp_block(task->right, depth, columns), result, task->accumulate);
    for (int i = 0; task->bias && i < result.rows; i++)
        worker->kernels->blend(1, task->bias + columns.first, 1, rp_row(result, i), result.columns);
}

static void run_product(rp_compute *compute, const product_task *task) {
    size_t results = (size_t)task->result.rows * task->result.columns;
    rp_parallel(compute, results * (size_t)task->left.columns / 16, product_job, task);
}

void rp_product(rp_compute *compute, rp_matrix left, rp_matrix right, rp_matrix result, int flags) {
    run_product(compute,
                &(product_task){flags & RP_TRANSPOSE_LEFT ? rp_transposed(left) : rp_plain(left),
                                flags & RP_TRANSPOSE_RIGHT ? rp_transposed(right) : rp_plain(right),
                                .result = result, .accumulate = flags & RP_ACCUMULATE});
}

void rp_linear(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
               const rp_parameter *bias, rp_matrix y) {
    run_product(compute, &(product_task){rp_plain(x), rp_transposed(weight->value), weight->packed,
                                         bias ? bias->value.data : NULL, y});
}

void rp_linear_backward(rp_compute *compute, rp_matrix x, const rp_parameter *weight,
                        const rp_parameter *bias, rp_matrix dy, rp_matrix dx) {
    rp_product(compute, dy, x, weight->gradient, RP_TRANSPOSE_LEFT | RP_ACCUMULATE);
    if (bias) rp_sum_rows(compute, dy, bias->gradient);
    if (dx.data) rp_product(compute, dy, weight->value, dx, 0);
}
