#include "retrieve/index.h"

#include "base/stored.h"

static riposte_status load_sketches(const rp_section *in, rp_index *index, riposte_error *error) {
    rp_sketches *sketches = &index->sketches;
    size_t rows = rp_sketch_blocks(index->count) * RP_SKETCH_BLOCK;
    sketches->head = rp_index_head(index->axes.width);
    RP_TRY(rp_get_weights(in, "scales", rows, &sketches->scales, error));
    RP_TRY(rp_get_weights(in, "offsets", rows, &sketches->offsets, error));
    RP_TRY(rp_get_weights(in, "tails", rows, &sketches->tails, error));
    return rp_get_vector(in, "nibbles", RP_U8, rows * (size_t)sketches->head / 2,
                         &sketches->nibbles, error);
}

riposte_status rp_index_load(const rp_section *in, rp_index *index, riposte_error *error) {
    RP_TRY(rp_axes_load(in, &index->axes, error));
    rp_stored codes = {RP_I8, RP_ANY_SIZE, (size_t)index->axes.width};
    RP_TRY(rp_section_get(in, "codes", &codes, error));
    if (!codes.rows || codes.rows > INT32_MAX) return RP_DAMAGED(in, "codes");
    index->count = codes.rows;
    index->codes = codes.data;
    RP_TRY(load_sketches(in, index, error));
    rp_lists *groups = &index->groups;
    RP_TRY(rp_lists_load(in, "groups", index->count, groups, error));
    RP_TRY(rp_centres_load(in, &index->axes, &index->centres, error));
    if (groups->count != (size_t)index->centres.directions.value.rows ||
        groups->starts[groups->count] != index->count)
        return RP_DAMAGED(in, "groups");
    return RIPOSTE_OK;
}

riposte_status rp_index_rows(rp_pool *pool, const rp_index *index, const uint32_t **rows,
                             riposte_error *error) {
    uint32_t *found;
    RP_NEW(pool, found, index->count);
    for (uint32_t row = 0; row < index->count; row++) found[index->groups.items[row]] = row;
    *rows = found;
    return RIPOSTE_OK;
}

void rp_index_add_row(const rp_index *index, uint32_t row, float *sum) {
    const rp_axes *axes = &index->axes;
    const int8_t *codes = rp_index_codes(index, row);
    int head = index->sketches.head;
    for (int i = 0; i < axes->width; i++) {
        float steps = codes[i];
        if (i < head) {
            int both = index->sketches.nibbles[rp_sketch_place(head, row, i % (head / 2))];
            steps += 256 * ((float)(i < head / 2 ? both & 15 : both >> 4) - 7.5F);
        }
        axes->routines.dense->blend(steps * index->sketches.scales[row] * rp_index_step(index, i),
                                    rp_axis(axes, i), 1, sum, axes->width);
    }
    axes->routines.dense->blend(1, axes->mean, 1, sum, axes->width);
}
