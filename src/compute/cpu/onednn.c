#include "compute/cpu/onednn.h"
#include "base/numbering.h"

#include <omp.h>
#include <oneapi/dnnl/dnnl.h>
#include <stdlib.h>
#include <string.h>

/* oneDNN compiles a kernel for each shape, so products are cut into pieces of few sizes. */
enum { LONGEST_PIECE = 512, PIECE_GRAIN = 32, MOST_SHAPES = 2048 };
enum { LEFT, RIGHT, RESULT, SCRATCH, ARGUMENT_COUNT };

typedef struct {
    dnnl_dim_t sizes[3][2], steps[3][2]; /* of LEFT, RIGHT and RESULT */
    int64_t accumulate;
} shape;

typedef struct {
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[ARGUMENT_COUNT];
    size_t scratch_bytes;
} plan;

struct rp_onednn {
    rp_pool pool;
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    rp_numbering shapes;
    RP_ARRAY(plan) plans;
    float *copies[2]; /* room for a piece of LEFT and of RIGHT */
    rp_buffer scratch;
};

bool rp_onednn_has_bf16(void) {
    return (dnnl_get_effective_cpu_isa() & dnnl_cpu_isa_avx512_core_bf16) ==
           dnnl_cpu_isa_avx512_core_bf16;
}

#if DNNL_VERSION_MAJOR >= 3
#define LAYOUT(described) (described)
#define describe_layout dnnl_memory_desc_create_with_strides
#define forget_layout dnnl_memory_desc_destroy
#define append_sum(operations) dnnl_post_ops_append_sum(operations, 1, 0, dnnl_data_type_undef)

static dnnl_status_t describe_product(dnnl_primitive_desc_t *product, dnnl_engine_t engine,
                                      const dnnl_memory_desc_t *layouts,
                                      dnnl_primitive_attr_t attributes) {
    return dnnl_matmul_primitive_desc_create(product, engine, layouts[LEFT], layouts[RIGHT], NULL,
                                             layouts[RESULT], attributes);
}
#else
#define LAYOUT(described) (&(described))
#define describe_layout dnnl_memory_desc_init_by_strides
#define forget_layout(described) (void)(described)
#define append_sum(operations) dnnl_post_ops_append_sum(operations, 1)

static dnnl_status_t describe_product(dnnl_primitive_desc_t *product, dnnl_engine_t engine,
                                      const dnnl_memory_desc_t *layouts,
                                      dnnl_primitive_attr_t attributes) {
    dnnl_matmul_desc_t matmul;
    dnnl_status_t status =
        dnnl_matmul_desc_init(&matmul, &layouts[LEFT], &layouts[RIGHT], NULL, &layouts[RESULT]);
    return status ? status : dnnl_primitive_desc_create(product, &matmul, attributes, engine, NULL);
}
#endif

static void destroy_plan(plan *done) {
    for (int i = 0; i < ARGUMENT_COUNT; i++) dnnl_memory_destroy(done->arguments[i].memory);
    dnnl_primitive_destroy(done->primitive);
}

static void forget_plans(struct rp_onednn *onednn) {
    while (onednn->plans.count) destroy_plan(&onednn->plans.items[--onednn->plans.count]);
    rp_numbering_clear(&onednn->shapes);
}

void rp_onednn_close(struct rp_onednn *onednn) {
    if (!onednn) return;
    forget_plans(onednn);
    if (onednn->stream) dnnl_stream_destroy(onednn->stream);
    if (onednn->engine) dnnl_engine_destroy(onednn->engine);
    rp_pool_free(&onednn->pool);
    free(onednn);
}

static struct rp_onednn *open_onednn(void) {
    struct rp_onednn *onednn = calloc(1, sizeof *onednn);
    if (!onednn) return NULL;
    for (int i = LEFT; i <= RIGHT; i++)
        onednn->copies[i] =
            rp_pool_take(&onednn->pool, LONGEST_PIECE * LONGEST_PIECE, sizeof(float));
    if (onednn->copies[LEFT] && onednn->copies[RIGHT] &&
        !dnnl_engine_create(&onednn->engine, dnnl_cpu, 0) &&
        !dnnl_stream_create(&onednn->stream, onednn->engine, dnnl_stream_default_flags))
        return onednn;
    rp_onednn_close(onednn);
    return NULL;
}

static bool make_plan(dnnl_engine_t engine, const shape *wanted, dnnl_data_type_t type,
                      plan *made) {
    *made = (plan){
        .arguments = {{DNNL_ARG_SRC}, {DNNL_ARG_WEIGHTS}, {DNNL_ARG_DST}, {DNNL_ARG_SCRATCHPAD}}};
    dnnl_memory_desc_t layouts[3];
    memset(layouts, 0, sizeof layouts);
    dnnl_primitive_attr_t attributes = NULL;
    dnnl_post_ops_t operations = NULL;
    dnnl_primitive_desc_t product = NULL;
    bool failed = dnnl_primitive_attr_create(&attributes) || dnnl_post_ops_create(&operations) ||
                  (wanted->accumulate && append_sum(operations)) ||
                  dnnl_primitive_attr_set_post_ops(attributes, operations) ||
                  dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user);
    for (int i = LEFT; i <= RESULT && !failed; i++) {
        dnnl_dims_t sizes = {wanted->sizes[i][0], wanted->sizes[i][1]};
        dnnl_dims_t steps = {wanted->steps[i][0], wanted->steps[i][1]};
        failed = describe_layout(&layouts[i], 2, sizes, i == RESULT ? dnnl_f32 : type, steps) ||
                 dnnl_memory_create(&made->arguments[i].memory, LAYOUT(layouts[i]), engine, NULL);
    }
    failed = failed || describe_product(&product, engine, layouts, attributes) ||
             dnnl_primitive_create(&made->primitive, product);
    if (!failed) {
        const void *scratch = dnnl_primitive_desc_query_md(product, dnnl_query_scratchpad_md, 0);
        made->scratch_bytes = dnnl_memory_desc_get_size(scratch);
        failed = dnnl_memory_create(&made->arguments[SCRATCH].memory, scratch, engine, NULL);
    }
    for (int i = LEFT; i <= RESULT; i++) forget_layout(layouts[i]);
    dnnl_primitive_desc_destroy(product);
    dnnl_post_ops_destroy(operations);
    dnnl_primitive_attr_destroy(attributes);
    if (failed) destroy_plan(made);
    return !failed;
}

static riposte_status find_plan(struct rp_onednn *onednn, const shape *wanted, bool narrow,
                                const plan **found, riposte_error *error) {
    uint64_t key = rp_hash(wanted, sizeof *wanted);
    uint32_t number = rp_numbering_find(&onednn->shapes, key);
    if (number == RP_ABSENT) {
        if (onednn->plans.count == MOST_SHAPES) forget_plans(onednn);
        RP_RESERVE(&onednn->pool, onednn->plans, onednn->plans.count + 1);
        plan *made = &onednn->plans.items[onednn->plans.count];
        RP_NEED(make_plan(onednn->engine, wanted, narrow ? dnnl_bf16 : dnnl_f32, made));
        riposte_status status =
            rp_numbering_add(&onednn->pool, &onednn->shapes, key, &number, error);
        if (status != RIPOSTE_OK) destroy_plan(made);
        RP_TRY(status);
        onednn->plans.count++;
    }
    *found = &onednn->plans.items[number];
    RP_RESERVE(&onednn->pool, onednn->scratch, (*found)->scratch_bytes);
    return RIPOSTE_OK;
}

/* oneDNN's fastest kernels want operands with no gaps between rows. */
static void copy_densely(const rp_worker *worker, rp_operand piece, int side, shape *described) {
    bool by_rows = piece.column_step == 1;
    int lines = by_rows ? piece.rows : piece.columns, length = by_rows ? piece.columns : piece.rows;
    float *copy = worker->onednn->copies[side];
    for (int i = 0; i < lines; i++) {
        const float *line = piece.data + i * (by_rows ? piece.row_step : piece.column_step);
        if (worker->products == RP_PRODUCTS_ONEDNN_BF16)
            worker->kernels->narrow(line, (uint16_t *)copy + i * length, length);
        else memcpy(copy + i * length, line, (size_t)length * sizeof *line);
    }
    described->sizes[side][0] = piece.rows;
    described->sizes[side][1] = piece.columns;
    described->steps[side][0] = by_rows ? piece.columns : 1;
    described->steps[side][1] = by_rows ? 1 : piece.rows;
}

/* The right piece is already copied, and described in `wanted`. */
static bool multiply_piece(rp_worker *worker, rp_operand left, shape wanted, rp_matrix result) {
    struct rp_onednn *onednn = worker->onednn;
    copy_densely(worker, left, LEFT, &wanted);
    wanted.sizes[RESULT][0] = result.rows;
    wanted.sizes[RESULT][1] = result.columns;
    wanted.steps[RESULT][0] = result.stride;
    wanted.steps[RESULT][1] = 1;
    const plan *found;
    if (find_plan(onednn, &wanted, worker->products == RP_PRODUCTS_ONEDNN_BF16, &found, NULL))
        return false;
    void *data[] = {onednn->copies[LEFT], onednn->copies[RIGHT], result.data,
                    onednn->scratch.items};
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        if (dnnl_memory_set_data_handle(found->arguments[i].memory, data[i])) return false;
    return !dnnl_primitive_execute(found->primitive, onednn->stream, ARGUMENT_COUNT,
                                   found->arguments) &&
           !dnnl_stream_wait(onednn->stream);
}

/* oneDNN 3.13 takes a side of 1 for a vector, and in bf16 then gives wrong results. */
static bool multiply_thin_piece(rp_worker *worker, rp_operand left, rp_operand right,
                                rp_matrix result, bool accumulate) {
    size_t used = worker->stack.used;
    const float *packed = rp_worker_pack(worker, right);
    if (packed) worker->kernels->multiply(left, packed, NULL, accumulate, result);
    worker->stack.used = used;
    return packed != NULL;
}

static rp_range piece_after(rp_range piece, int total) {
    int first = piece.first + piece.count, rest = RP_MIN(total - first, (int)LONGEST_PIECE);
    return (rp_range){first, rest > 4 * PIECE_GRAIN ? rest / PIECE_GRAIN * PIECE_GRAIN : rest};
}

#define EACH_PIECE(piece, total)                                                                   \
    for (rp_range piece = piece_after((rp_range){0}, total); piece.count;                          \
         piece = piece_after(piece, total))

static bool multiply_pieces(rp_worker *worker, rp_operand left, rp_operand right, rp_matrix result,
                            bool accumulate) {
    EACH_PIECE (j, right.columns) {
        EACH_PIECE (k, right.rows) {
            shape wanted = {.accumulate = accumulate || k.first};
            copy_densely(worker, rp_block(right, k, j), RIGHT, &wanted);
            EACH_PIECE (i, left.rows) {
                rp_matrix to = rp_columns(rp_rows(result, i.first, i.count), j.first, j.count);
                rp_operand from = rp_block(left, i, k);
                bool done = i.count > 1 && j.count > 1 && k.count > 1
                                ? multiply_piece(worker, from, wanted, to)
                                : multiply_thin_piece(worker, from, rp_block(right, k, j), to,
                                                      wanted.accumulate);
                if (!done) return false;
            }
        }
    }
    return true;
}

bool rp_onednn_multiply(rp_worker *worker, rp_operand left, rp_operand right, rp_matrix result,
                        bool accumulate) {
    int threads = omp_get_max_threads();
    omp_set_num_threads(1); /* oneDNN plans for as many threads as the caller's setting allows */
    if (!worker->onednn) worker->onednn = open_onednn();
    bool done = worker->onednn && multiply_pieces(worker, left, right, result, accumulate);
    omp_set_num_threads(threads);
    return done;
}
