#include "retrieve/index.h"

#include "base/stored.h"

#include <string.h>

enum { ROWS_AT_ONCE = 512 };

riposte_status rp_index_load(const rp_section *in, rp_index *index, riposte_error *error) {
    RP_TRY(rp_codes_load(in, &index->rows, error));
    size_t count = index->rows.count;
    RP_TRY(rp_lists_load(in, "groups", count, &index->groups, error));
    if (!count || index->groups.starts[index->groups.count] != count)
        return RP_DAMAGED(in, "groups");
    rp_stored centres = {RP_F32, index->groups.count, (size_t)index->rows.width};
    RP_TRY(rp_section_get(in, "centres", &centres, error));
    index->centres = centres.data;
    return rp_get_weights(in, "offsets", count, &index->offsets, error);
}

static const float *centre_of(const rp_index *index, size_t group) {
    return index->centres + group * (size_t)index->rows.width;
}

/* With row = centre + difference, the rounded differences meet only query - centre, which is short
 * in the groups that matter: the rest of the dot product is exact. */
static void scan_group(const rp_index *index, rp_index_query query, rp_scored group,
                       rp_best *best) {
    const rp_codes *rows = &index->rows;
    const rp_kernels *dense = rows->routines.dense;
    float away[RP_MOST_WIDTH], dots[ROWS_AT_ONCE];
    rp_query coded;
    memcpy(away, query.vector, (size_t)rows->width * sizeof *away);
    dense->blend(-1, centre_of(index, group.index), 1, away, rows->width);
    rp_query_set(rows, away, &coded);
    size_t end = index->groups.starts[group.index + 1];
    for (size_t first = index->groups.starts[group.index]; first < end; first += ROWS_AT_ONCE) {
        size_t count = RP_MIN(end - first, (size_t)ROWS_AT_ONCE);
        rows->routines.search->scan(rp_codes_row(rows, first), count, rows->width, coded.codes,
                                    dots);
        float floor = rp_best_floor(best);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            float score =
                dots[i] * coded.scale * rows->scales[row] + index->offsets[row] + group.score;
            if (!(score >= floor) || index->groups.items[row] >= query.id_limit) continue;
            rp_best_offer(best, score, index->groups.items[row]);
            floor = rp_best_floor(best);
        }
    }
}

riposte_status rp_index_search(const rp_index *index, rp_index_query query, rp_best *best,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_kernels *dense = index->rows.routines.dense;
    size_t likely =
        1 + 2 * RP_MIN(query.effort, index->rows.count) * index->groups.count / index->rows.count;
    rp_best groups = {.limit = RP_MIN(likely, index->groups.count)};
    RP_NEW(&scratch, groups.items, groups.limit);
    for (uint32_t i = 0; i < index->groups.count; i++)
        rp_best_offer(&groups, dense->dot(query.vector, centre_of(index, i), index->rows.width), i);
    rp_sort_scored(groups.items, groups.count);
    for (size_t i = 0, scanned = 0; i < groups.count && scanned < query.effort; i++) {
        uint32_t group = groups.items[i].index;
        scan_group(index, query, groups.items[i], best);
        scanned += index->groups.starts[group + 1] - index->groups.starts[group];
    }
    rp_sort_scored(best->items, best->count);
    return RIPOSTE_OK;
}

riposte_status rp_index_rows(rp_pool *pool, const rp_index *index, const uint32_t **rows,
                             riposte_error *error) {
    uint32_t *found;
    RP_NEW(pool, found, index->rows.count);
    for (uint32_t row = 0; row < index->rows.count; row++) found[index->groups.items[row]] = row;
    *rows = found;
    return RIPOSTE_OK;
}

void rp_index_add_row(const rp_index *index, uint32_t row, float *sum) {
    size_t group = 0;
    for (size_t end = index->groups.count; end - group > 1;) {
        size_t middle = (group + end) / 2;
        if (index->groups.starts[middle] <= row) group = middle;
        else end = middle;
    }
    index->rows.routines.dense->blend(1, centre_of(index, group), 1, sum, index->rows.width);
    rp_codes_add(&index->rows, row, 1, sum);
}
