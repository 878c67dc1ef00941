#include "base/stored.h"
#include "base/threads.h"
#include "retrieve/index.h"

enum {
    LEAST_GROUP_ROWS = 256,
    SAMPLES_FOR_EACH_GROUP = 24,
    LEAST_SAMPLES = 2048,
    ROWS_AT_ONCE = 96
};

/* What is known of a vector before it has a row. Its nibbles follow. */
typedef struct {
    float scale, offset, tail;
    uint32_t group;
    uint8_t nibbles[];
} sketch;

typedef struct {
    const rp_index_plan *plan;
    int head;
    rp_matrix sample;
    rp_axes axes;
    rp_parameter turn; /* the axes, packed for turn_rows */
    rp_centres centres;
    float inverse_spreads[RP_MOST_WIDTH];
    int8_t *codes;  /* by id, and in the end by row */
    char *sketches; /* by id */
    uint32_t *ids;  /* by row, as is the rest */
    uint8_t *nibbles;
    float *scales, *offsets, *tails;
} builder;

static size_t sketch_bytes(const builder *self) {
    return sizeof(sketch) + (size_t)self->head / 2;
}

static sketch *sketch_of(const builder *self, size_t id) {
    return (sketch *)(self->sketches + id * sketch_bytes(self));
}

static riposte_status draw_samples(void *job, int thread, size_t first, size_t end,
                                   riposte_error *error) {
    (void)thread;
    const builder *self = job;
    size_t count = self->plan->count, samples = (size_t)self->sample.rows;
    for (size_t i = first; i < end; i++) {
        size_t id = i * count / samples + rp_hash_mix(i) % (count / samples);
        RP_TRY(self->plan->source(self->plan->user, (uint32_t)id, rp_row(self->sample, i), error));
    }
    return RIPOSTE_OK;
}

/* Fixed point is faster where the CPU has it, and its error is far below the codes'. */
static riposte_status pack_axes(rp_pool *pool, builder *self, riposte_error *error) {
    const rp_kernels *dense = self->axes.routines.dense;
    int width = self->axes.width;
    self->turn.value = (rp_matrix){(float *)self->axes.axes, width, width, width};
    if (!dense->pack_fixed) return rp_freeze(pool, &self->turn, error);
    RP_NEW(pool, self->turn.packed, (width + RP_FIXED_DEPTH) * (width + dense->panel));
    dense->pack_fixed((rp_operand){self->axes.axes, width, width, 1, width}, self->turn.packed);
    return RIPOSTE_OK;
}

static void turn_rows(const builder *self, rp_matrix rows, rp_matrix along) {
    const rp_kernels *dense = self->axes.routines.dense;
    rp_operand left = {rows.data, rows.rows, rows.columns, rows.stride, 1};
    if (dense->pack_fixed) dense->multiply_fixed(left, self->turn.packed, false, along);
    else rp_multiply_rows(self->axes.routines, rows, &self->turn, NULL, along);
}

static riposte_status study_sample(rp_pool *pool, builder *self, const rp_section *out,
                                   riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_index_plan *plan = self->plan;
    int width = plan->width;
    size_t groups =
        1 + RP_MIN(plan->count / LEAST_GROUP_ROWS, (size_t)sqrt((double)plan->count) / 2);
    size_t samples = RP_MIN(plan->count, LEAST_SAMPLES + groups * SAMPLES_FOR_EACH_GROUP);
    RP_TRY(rp_matrix_new(&scratch, (int)samples, width, &self->sample, error));
    RP_TRY(rp_share_work(draw_samples, self, samples, ROWS_AT_ONCE, plan->threads, error));
    RP_TRY(rp_axes_learn(self->sample, self->head, out, error));
    RP_TRY(rp_axes_load(out, &self->axes, error));
    for (int i = 0; i < width; i++) self->inverse_spreads[i] = 1 / self->axes.spreads[i];
    RP_TRY(pack_axes(pool, self, error));
    rp_matrix along;
    RP_TRY(rp_matrix_new(&scratch, (int)samples, width, &along, error));
    turn_rows(self, self->sample, along);
    RP_TRY(rp_centres_learn(&self->axes, along, (int)groups, plan->threads, out, error));
    return rp_centres_load(out, &self->axes, &self->centres, error);
}

static uint32_t highest(const rp_kernels *dense, const float *values, int count) {
    float below = nextafterf(dense->maximum(values, count), -INFINITY);
    return (uint32_t)(dense->first_above(values, 0, count, below) % count);
}

static riposte_status encode_vectors(void *job, int thread, size_t first, size_t end,
                                     riposte_error *error) {
    (void)thread;
    RP_SCOPED_POOL(scratch);
    const builder *self = job;
    rp_routines routines = self->axes.routines;
    const rp_kernels *dense = routines.dense;
    int count = (int)(end - first), width = self->axes.width, head = self->head;
    rp_matrix vectors, along, dots;
    RP_TRY(rp_matrix_new(&scratch, count, width, &vectors, error));
    RP_TRY(rp_matrix_new(&scratch, count, width, &along, error));
    for (size_t id = first; id < end; id++) {
        float *vector = rp_row(vectors, id - first);
        RP_TRY(self->plan->source(self->plan->user, (uint32_t)id, vector, error));
        dense->blend(-1, self->axes.mean, 1, vector, width);
        sketch_of(self, id)->offset = dense->dot(vector, self->axes.mean, width);
    }
    turn_rows(self, vectors, along);
    RP_TRY(rp_centres_compare(&scratch, &self->axes, &self->centres, along, &dots, error));
    for (size_t id = first; id < end; id++) {
        float *vector = rp_row(along, id - first);
        sketch *made = sketch_of(self, id);
        made->group = highest(dense, rp_row(dots, id - first), dots.columns);
        made->tail = sqrtf(dense->dot(vector + head, vector + head, width - head));
        dense->scale_across(vector, self->inverse_spreads, width);
        made->scale = routines.search->encode_sketched(
            vector, width, head, self->codes + id * (size_t)width, made->nibbles);
    }
    return RIPOSTE_OK;
}

static riposte_status place_sketches(void *job, int thread, size_t first, size_t end,
                                     riposte_error *error) {
    (void)thread, (void)error;
    enum { ROWS_AHEAD = 16 };
    const builder *self = job;
    int head = self->head;
    for (size_t row = first; row < end; row++) {
        const sketch *one = sketch_of(self, self->ids[row]);
        uint8_t *nibbles = self->nibbles + rp_sketch_place(head, row, 0);
        __builtin_prefetch(sketch_of(self, self->ids[RP_MIN(row + ROWS_AHEAD, end - 1)]));
        self->scales[row] = one->scale;
        self->offsets[row] = one->offset;
        self->tails[row] = one->tail;
        for (int byte = 0; byte < head / 2; byte += 2)
            memcpy(nibbles + byte * RP_SKETCH_BLOCK, one->nibbles + byte, 2);
    }
    return RIPOSTE_OK;
}

/* Moves the codes of ids[row] to each row, cycle by cycle, and spoils `ids`. */
static void place_codes(const builder *self) {
    enum { MOVES_AHEAD = 8, CACHE_LINE = 64 };
    size_t width = (size_t)self->axes.width;
    uint32_t *ids = self->ids;
    int8_t spare[RP_MOST_WIDTH];
    for (uint32_t first = 0; first < self->plan->count; first++) {
        if (ids[first] == first) continue;
        memcpy(spare, self->codes + first * width, width);
        uint32_t row = first, ahead = first;
        for (int i = 0; i < MOVES_AHEAD; i++) ahead = ids[ahead];
        for (uint32_t from = ids[row]; from != first; row = from, from = ids[row]) {
            ahead = ids[ahead];
            for (size_t at = 0; at < width; at += CACHE_LINE)
                __builtin_prefetch(self->codes + ahead * width + at);
            memcpy(self->codes + row * width, self->codes + from * width, width);
            ids[row] = row;
        }
        memcpy(self->codes + row * width, spare, width);
        ids[row] = row;
    }
}

/* `data` is the address of a pointer, which gets zeroed memory that the store will save. */
static riposte_status add_tensor(const rp_section *out, const char *name, rp_stored tensor,
                                 void *data, riposte_error *error) {
    RP_NEED(tensor.data = rp_pool_take(out->store->pool, 1, rp_stored_bytes(&tensor)));
    memcpy(data, &tensor.data, sizeof tensor.data);
    return rp_section_lend(out, name, tensor, error);
}

static riposte_status lay_out(builder *self, const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = self->plan->count, groups = (size_t)self->centres.directions.value.rows;
    uint32_t *starts;
    RP_NEW(&scratch, starts, groups + 2);
    RP_NEW(&scratch, self->ids, count);
    for (size_t id = 0; id < count; id++) starts[sketch_of(self, id)->group + 2]++;
    for (size_t i = 2; i < groups + 2; i++) starts[i] += starts[i - 1];
    for (uint32_t id = 0; id < count; id++)
        self->ids[starts[sketch_of(self, id)->group + 1]++] = id;
    RP_TRY(rp_lists_save(&(rp_lists){groups, starts, self->ids}, out, "groups", error));

    rp_stored by_row = {RP_F32, rp_sketch_blocks(count) * RP_SKETCH_BLOCK};
    rp_stored nibbles = {RP_U8, by_row.rows * (size_t)self->head / 2};
    RP_TRY(add_tensor(out, "scales", by_row, &self->scales, error));
    RP_TRY(add_tensor(out, "offsets", by_row, &self->offsets, error));
    RP_TRY(add_tensor(out, "tails", by_row, &self->tails, error));
    RP_TRY(add_tensor(out, "nibbles", nibbles, &self->nibbles, error));
    RP_TRY(rp_share_work(place_sketches, self, count, 128 * RP_SKETCH_BLOCK, self->plan->threads,
                         error));
    place_codes(self);
    return RIPOSTE_OK;
}

riposte_status rp_index_build(const rp_index_plan *plan, const rp_section *out,
                              riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    builder self = {plan, rp_index_head(plan->width)};
    RP_TRY(study_sample(&scratch, &self, out, error));
    RP_TRY(add_tensor(out, "codes", (rp_stored){RP_I8, plan->count, (size_t)plan->width},
                      &self.codes, error));
    RP_NEED(self.sketches = rp_pool_take(&scratch, plan->count, sketch_bytes(&self)));
    RP_TRY(rp_share_work(encode_vectors, &self, plan->count, ROWS_AT_ONCE, plan->threads, error));
    return lay_out(&self, out, error);
}
