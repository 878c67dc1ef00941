#include "compute/cpu/cpu.h"
#include "compute/cpu/onednn.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Below this many elements, waking the other threads costs more than it saves. */
enum { LEAST_PARALLEL_WORK = 1 << 15, CACHE_LINE = 64, LEAST_BLOCK_BYTES = 1 << 16 };

static void *stack_take(rp_stack *stack, size_t count, size_t size) {
    size_t bytes, start = stack->used;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 4) return NULL;
    stack->used += (bytes / CACHE_LINE + 1) * CACHE_LINE;
    stack->most_used = RP_MAX(stack->most_used, stack->used);
    return stack->used <= stack->size ? stack->block + start
                                      : rp_pool_take(&stack->pool, count, size);
}

/* What overflowed was allocated piece by piece; from now on it fits in one block. */
static void stack_empty(rp_stack *stack) {
    stack->used = 0;
    if (stack->most_used <= stack->size) return;
    rp_pool_free(&stack->pool);
    size_t size = stack->most_used + stack->most_used / 2 + LEAST_BLOCK_BYTES;
    stack->block = rp_pool_take(&stack->pool, size, 1);
    stack->size = stack->block ? size : 0;
    stack->most_used = 0;
}

static void close_compute(void *object) {
    rp_compute *compute = object;
    for (int i = 0; i < compute->threads; i++) {
        rp_onednn_close(compute->workers[i].onednn);
        rp_pool_free(&compute->workers[i].stack.pool);
    }
    free(compute->workers);
    rp_pool_free(&compute->temporaries.pool);
}

static const char *const product_names[] = {[RP_PRODUCTS_F32] = "f32",
                                            [RP_PRODUCTS_I16] = "i16",
                                            [RP_PRODUCTS_ONEDNN_F32] = "onednn-f32",
                                            [RP_PRODUCTS_ONEDNN_BF16] = "bf16"};

riposte_status rp_products_choose(rp_isa isa, rp_products *products, riposte_error *error) {
    const bool usable[] = {[RP_PRODUCTS_F32] = true,
                           [RP_PRODUCTS_I16] = isa == RP_ISA_AVX2,
                           [RP_PRODUCTS_ONEDNN_F32] = true,
                           [RP_PRODUCTS_ONEDNN_BF16] =
                               isa == RP_ISA_AVX512 && rp_onednn_has_bf16()};
    const char *forced = getenv("RIPOSTE_PRODUCTS");
    *products = isa == RP_ISA_PORTABLE ? RP_PRODUCTS_ONEDNN_F32 : RP_PRODUCTS_F32;
    if (usable[RP_PRODUCTS_I16]) *products = RP_PRODUCTS_I16;
    if (usable[RP_PRODUCTS_ONEDNN_BF16]) *products = RP_PRODUCTS_ONEDNN_BF16;
    if (!forced || !*forced) return RIPOSTE_OK;
    for (size_t i = 0; i < RP_COUNT(product_names); i++) {
        *products = (rp_products)i;
        if (usable[i] && strcmp(forced, product_names[i]) == 0) return RIPOSTE_OK;
    }
    return RP_FAIL(RIPOSTE_BAD_CALL,
                   "RIPOSTE_PRODUCTS=%s: this CPU cannot run it; unset it, or use f32", forced);
}

riposte_status rp_compute_open(rp_pool *pool, int threads, rp_compute **compute,
                               riposte_error *error) {
    RP_NEW(pool, *compute, 1);
    rp_compute *made = *compute;
    rp_products products;
    rp_isa isa;
    RP_TRY(rp_isa_choose(&isa, error));
    made->kernels = RP_ISA_COPY(rp_kernels, isa);
    RP_TRY(rp_products_choose(isa, &products, error));
    threads = RP_MAX(threads, 1);
    RP_NEW(pool, made->part_sums, threads);
    RP_NEED(made->workers = aligned_alloc(CACHE_LINE, (size_t)threads * sizeof *made->workers));
    made->threads = threads;
    for (int i = 0; i < threads; i++) made->workers[i] = (rp_worker){made->kernels, products, i};
    RP_NEED(rp_pool_defer(pool, close_compute, made));
    return RIPOSTE_OK;
}

riposte_status rp_compute_check(const rp_compute *compute, riposte_error *error) {
    RP_NEED(!compute->failed);
    return RIPOSTE_OK;
}

void rp_compute_reset(rp_compute *compute) {
    stack_empty(&compute->temporaries);
    compute->failed = false;
}

riposte_status rp_matrix_new(rp_pool *pool, int rows, int columns, rp_matrix *matrix,
                             riposte_error *error) {
    *matrix = (rp_matrix){NULL, rows, columns, columns};
    RP_NEW(pool, matrix->data, (size_t)rows * columns);
    return RIPOSTE_OK;
}

rp_matrix rp_temporary(rp_compute *compute, int rows, int columns) {
    float *data = stack_take(&compute->temporaries, (size_t)rows * columns, sizeof *data);
    compute->failed |= !data;
    return (rp_matrix){data, rows, columns, columns};
}

void *rp_worker_take(rp_worker *worker, size_t count, size_t size) {
    void *memory = stack_take(&worker->stack, count, size);
    worker->failed |= !memory;
    return memory;
}

rp_range rp_share(const rp_worker *worker, int total, int grain) {
    int64_t grains = ((int64_t)total + grain - 1) / grain;
    int64_t first = RP_MIN(grains * worker->part / worker->parts * grain, total);
    int64_t end = RP_MIN(grains * (worker->part + 1) / worker->parts * grain, total);
    return (rp_range){(int)first, (int)(end - first)};
}

/* Denormals are flushed, since they slow some CPUs a hundredfold; the caller's mode is put back. */
static void run_part(rp_worker *worker, int parts, rp_job job, const void *task) {
#ifdef __x86_64__
    enum { FLUSH_DENORMALS = 0x8040 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_DENORMALS);
#endif
    worker->parts = parts;
    worker->failed = false;
    job(worker, task);
    stack_empty(&worker->stack);
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}

void rp_parallel(rp_compute *compute, size_t work, rp_job job, const void *task) {
    if (compute->failed) return;
    int parts = work < LEAST_PARALLEL_WORK ? 1 : compute->threads;
    if (parts == 1) {
        run_part(compute->workers, 1, job, task);
    } else {
        /* Parts, not thread numbers, cut the work: OpenMP may give fewer threads than asked for. */
#pragma omp parallel for num_threads(parts) schedule(static, 1)
        for (int part = 0; part < parts; part++)
            run_part(&compute->workers[part], parts, job, task);
    }
    for (int part = 0; part < parts; part++) compute->failed |= compute->workers[part].failed;
}
