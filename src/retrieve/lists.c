#include "retrieve/lists.h"

#include "base/stored.h"

riposte_status rp_lists_close(rp_pool *pool, rp_growing_lists *lists, riposte_error *error) {
    if (lists->items.count >= UINT32_MAX)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "the logs hold too many words; use fewer dialogs");
    RP_RESERVE(pool, lists->items, 1);
    if (!lists->starts.count) RP_PUSH(pool, lists->starts, 0);
    RP_PUSH(pool, lists->starts, (uint32_t)lists->items.count);
    return RIPOSTE_OK;
}

rp_lists rp_lists_so_far(const rp_growing_lists *lists) {
    static const uint32_t nothing[] = {0};
    if (!lists->starts.count) return (rp_lists){0, nothing, nothing};
    return (rp_lists){lists->starts.count - 1, lists->starts.items, lists->items.items};
}

riposte_status rp_lists_save(const rp_lists *lists, const rp_section *out, const char *name,
                             riposte_error *error) {
    rp_section own = rp_section_of(out, name);
    RP_TRY(rp_put_vector(&own, "starts", RP_U32, lists->starts, lists->count + 1, error));
    return rp_put_vector(&own, "items", RP_U32, lists->items, lists->starts[lists->count], error);
}

riposte_status rp_lists_load(const rp_section *in, const char *name, size_t limit, rp_lists *lists,
                             riposte_error *error) {
    rp_section own = rp_section_of(in, name);
    rp_stored starts = {RP_U32, RP_ANY_SIZE};
    RP_TRY(rp_section_get(&own, "starts", &starts, error));
    *lists = (rp_lists){starts.rows - 1, starts.data};
    if (!starts.rows || lists->starts[0]) return RP_DAMAGED(&own, "starts");
    for (size_t i = 0; i < lists->count; i++)
        if (lists->starts[i] > lists->starts[i + 1]) return RP_DAMAGED(&own, "starts");
    return rp_get_indices(&own, "items", lists->starts[lists->count], limit, &lists->items, error);
}
