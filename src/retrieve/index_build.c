#include "base/stored.h"
#include "base/threads.h"
#include "nn/kmeans.h"
#include "retrieve/index.h"

enum { LEAST_GROUP_ROWS = 256, SAMPLES_FOR_EACH_GROUP = 24, BLOCK_ROWS = 96 };

typedef struct {
    const rp_index_plan *plan;
    rp_codes rows;
    float *offsets;
    rp_matrix sample;
    rp_parameter centres;
    uint32_t *groups; /* by id */
} builder;

static float *row_of(rp_matrix matrix, size_t row) {
    return matrix.data + row * (size_t)matrix.stride;
}

static riposte_status find_groups(const builder *self, rp_matrix vectors, uint32_t *groups,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_kernels *dense = self->rows.routines.dense;
    rp_matrix dots;
    RP_TRY(rp_matrix_new(&scratch, vectors.rows, self->centres.value.rows, &dots, error));
    dense->multiply((rp_operand){vectors.data, vectors.rows, vectors.columns, vectors.stride, 1},
                    self->centres.packed, NULL, false, dots);
    for (int i = 0; i < vectors.rows; i++) {
        const float *row = row_of(dots, (size_t)i);
        float below = nextafterf(dense->maximum(row, dots.columns), -INFINITY);
        groups[i] = (uint32_t)(dense->first_above(row, 0, dots.columns, below) % dots.columns);
    }
    return RIPOSTE_OK;
}

static riposte_status draw_samples(void *job, int thread, size_t first, size_t end,
                                   riposte_error *error) {
    (void)thread;
    const builder *self = job;
    size_t stride = self->plan->count / (size_t)self->sample.rows;
    for (size_t i = first; i < end; i++)
        RP_TRY(self->plan->source(self->plan->user,
                                  (uint32_t)(i * stride + rp_hash_mix(i) % stride),
                                  row_of(self->sample, i), error));
    return RIPOSTE_OK;
}

static riposte_status find_centres(rp_pool *pool, builder *self, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_index_plan *plan = self->plan;
    size_t groups =
        1 + RP_MIN(plan->count / LEAST_GROUP_ROWS, (size_t)sqrt((double)plan->count) / 2);
    size_t samples = RP_MIN(plan->count, groups * SAMPLES_FOR_EACH_GROUP);
    rp_compute *compute;
    RP_TRY(rp_compute_open(&scratch, plan->threads, &compute, error));
    RP_TRY(rp_matrix_new(&scratch, (int)samples, plan->width, &self->sample, error));
    RP_TRY(rp_share_work(draw_samples, self, samples, BLOCK_ROWS, plan->threads, error));
    rp_normalise(compute, self->sample, 1, self->sample);
    RP_TRY(rp_compute_check(compute, error));
    RP_TRY(rp_kmeans(pool, compute, self->sample, (int)groups, 1, &self->centres.value, error));
    return rp_freeze(pool, &self->centres, error);
}

/* Makes up for the rounding where the query is the vector itself, and so mostly for near ones. */
static float offset_of(const rp_codes *rows, size_t row, const float *centre,
                       const float *difference) {
    const rp_kernels *dense = rows->routines.dense;
    float exact[RP_MOST_WIDTH];
    memcpy(exact, centre, (size_t)rows->width * sizeof *exact);
    dense->blend(1, difference, 1, exact, rows->width);
    rp_codes_add(rows, row, -1, exact);
    return dense->dot(exact, difference, rows->width);
}

static riposte_status encode_vectors(void *job, int thread, size_t first, size_t end,
                                     riposte_error *error) {
    (void)thread;
    RP_SCOPED_POOL(scratch);
    const builder *self = job;
    const rp_kernels *dense = self->rows.routines.dense;
    rp_matrix vectors;
    RP_TRY(rp_matrix_new(&scratch, (int)(end - first), self->rows.width, &vectors, error));
    for (size_t id = first; id < end; id++)
        RP_TRY(
            self->plan->source(self->plan->user, (uint32_t)id, row_of(vectors, id - first), error));
    RP_TRY(find_groups(self, vectors, self->groups + first, error));
    for (size_t id = first; id < end; id++) {
        float *vector = row_of(vectors, id - first);
        const float *centre = row_of(self->centres.value, self->groups[id]);
        dense->blend(-1, centre, 1, vector, vectors.columns);
        rp_codes_set(&self->rows, id, vector);
        self->offsets[id] = offset_of(&self->rows, id, centre, vector);
    }
    return RIPOSTE_OK;
}

static void move_row(const builder *self, size_t from, size_t to) {
    rp_codes_copy(&self->rows, from, &self->rows, to);
    self->offsets[to] = self->offsets[from];
}

/* Moves the vector ids[row] to each row, cycle by cycle, through the spare row. */
static void rearrange(const builder *self, const uint32_t *ids, size_t spare) {
    for (size_t first = 0; first < self->plan->count; first++) {
        if (self->groups[first] == RP_ABSENT) continue;
        move_row(self, first, spare);
        for (size_t row = first; self->groups[row] != RP_ABSENT; row = ids[row]) {
            move_row(self, ids[row] == first ? spare : ids[row], row);
            self->groups[row] = RP_ABSENT;
        }
    }
}

static riposte_status lay_out(const builder *self, const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = self->plan->count, groups = (size_t)self->centres.value.rows;
    uint32_t *starts, *ids;
    RP_NEW(&scratch, starts, groups + 2);
    RP_NEW(&scratch, ids, count);
    for (size_t id = 0; id < count; id++) starts[self->groups[id] + 2]++;
    for (size_t i = 2; i < groups + 2; i++) starts[i] += starts[i - 1];
    for (uint32_t id = 0; id < count; id++) ids[starts[self->groups[id] + 1]++] = id;
    rearrange(self, ids, count);
    RP_TRY(rp_lists_save(&(rp_lists){groups, starts, ids}, out, "groups", error));
    RP_TRY(rp_put_vector(out, "offsets", RP_F32, self->offsets, count, error));
    return rp_section_put(
        out, "centres",
        (rp_stored){RP_F32, groups, (size_t)self->rows.width, self->centres.value.data}, error);
}

riposte_status rp_index_build(const rp_index_plan *plan, const rp_section *out,
                              riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    builder self = {plan};
    RP_TRY(rp_codes_create(out, plan->count, plan->width, &self.rows, error));
    RP_NEW(&scratch, self.offsets, plan->count + 1);
    RP_NEW(&scratch, self.groups, plan->count);
    RP_TRY(find_centres(&scratch, &self, error));
    RP_TRY(rp_share_work(encode_vectors, &self, plan->count, BLOCK_ROWS, plan->threads, error));
    return lay_out(&self, out, error);
}
