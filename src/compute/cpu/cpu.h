/* What the CPU's operations share: workers, their memory, and products on one thread. */
#ifndef RP_COMPUTE_CPU_CPU_H
#define RP_COMPUTE_CPU_CPU_H

#include "compute/cpu/kernels.h"

/* Memory that is handed out in order and taken back all at once. */
typedef struct {
    rp_pool pool;
    char *block;
    size_t size, used;
    size_t most_used; /* the block grows to this when it is next empty */
} rp_stack;

/* Who does the large products of training. */
typedef enum {
    RP_PRODUCTS_F32,
    RP_PRODUCTS_I16,
    RP_PRODUCTS_ONEDNN_F32,
    RP_PRODUCTS_ONEDNN_BF16
} rp_products;

riposte_status rp_products_choose(rp_isa isa, rp_products *products, riposte_error *error);

typedef struct {
    _Alignas(64) const rp_kernels *kernels;
    rp_products products;
    int part, parts;
    bool failed;
    rp_stack stack; /* emptied after each job */
    struct rp_onednn *onednn;
} rp_worker;

struct rp_compute {
    const rp_kernels *kernels;
    rp_worker *workers;
    int threads;
    bool failed;
    rp_stack temporaries;
    double *part_sums; /* one for each thread */
};

typedef void (*rp_job)(rp_worker *worker, const void *task);

/* Runs a job once for each part. `work`, in elements touched, decides between one part and all. */
void rp_parallel(rp_compute *compute, size_t work, rp_job job, const void *task);

/* This worker's share of `total` items, cut at multiples of `grain`. */
rp_range rp_share(const rp_worker *worker, int total, int grain);

/* Memory for this job, not zeroed. On failure it marks the worker and gives NULL. */
void *rp_worker_take(rp_worker *worker, size_t count, size_t size);

static inline rp_matrix rp_worker_matrix(rp_worker *worker, int rows, int columns) {
    float *data = rp_worker_take(worker, (size_t)rows * columns, sizeof *data);
    return (rp_matrix){data, rows, columns, columns};
}

static inline float *rp_row(rp_matrix matrix, int row) {
    return matrix.data + (size_t)row * matrix.stride;
}

static inline rp_operand rp_plain(rp_matrix matrix) {
    return (rp_operand){matrix.data, matrix.rows, matrix.columns, matrix.stride, 1};
}

static inline rp_operand rp_transposed(rp_matrix matrix) {
    return (rp_operand){matrix.data, matrix.columns, matrix.rows, 1, matrix.stride};
}

static inline size_t rp_packed_floats(const rp_kernels *kernels, int rows, int columns) {
    return (size_t)rows *
           (size_t)((columns + kernels->panel - 1) / kernels->panel * kernels->panel);
}

/* Packs for the kernels' own product, in the worker's memory. NULL on failure. */
float *rp_worker_pack(rp_worker *worker, rp_operand right);

/* A right operand made ready for several large products. It lasts as long as the job. */
typedef struct {
    rp_operand operand;
    rp_products products;
    float *packed;
} rp_right;

rp_right rp_prepare(rp_worker *worker, rp_operand right);

/* A large product on this thread, by whoever does them best. */
void rp_multiply(rp_worker *worker, rp_operand left, rp_right right, rp_matrix result,
                 bool accumulate);

/* The same for a right operand that is used once. */
void rp_multiply_once(rp_worker *worker, rp_operand left, rp_operand right, rp_matrix result,
                      bool accumulate);

#endif
