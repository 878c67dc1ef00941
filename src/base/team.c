#include "base/team.h"

#include "base/parcel.h"

rp_slice rp_team_slice(const riposte_team *team, size_t total) {
    size_t rank = (size_t)rp_rank(team), ranks = (size_t)rp_ranks(team);
    size_t first = (total * rank + ranks - 1) / ranks;
    return (rp_slice){first, (total * (rank + 1) + ranks - 1) / ranks - first};
}

static riposte_status reduce(const riposte_team *team, riposte_reduction kind, void *data,
                             size_t count, riposte_error *error) {
    if (rp_ranks(team) == 1 || !count) return RIPOSTE_OK;
    riposte_error own = {.message = "another rank has failed"};
    riposte_status status = team->reduce(team->user, kind, data, count, &own);
    return status == RIPOSTE_OK ? status : RP_FAIL(status, "%s", own.message);
}

riposte_status rp_team_sum(const riposte_team *team, double *values, size_t count,
                           riposte_error *error) {
    return reduce(team, RIPOSTE_SUM_DOUBLES, values, count, error);
}

riposte_status rp_team_sum_floats(const riposte_team *team, float *values, size_t count,
                                  riposte_error *error) {
    return reduce(team, RIPOSTE_SUM_FLOATS, values, count, error);
}

riposte_status rp_team_merge(const riposte_team *team, void *data, size_t bytes,
                             riposte_error *error) {
    return reduce(team, RIPOSTE_OR_BYTES, data, bytes, error);
}

riposte_status rp_team_place(const riposte_team *team, size_t count, rp_slice *own, size_t *total,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t *counts;
    RP_NEW(&scratch, counts, rp_ranks(team));
    counts[rp_rank(team)] = count;
    RP_TRY(rp_team_merge(team, counts, (size_t)rp_ranks(team) * sizeof *counts, error));
    *own = (rp_slice){0, count};
    *total = 0;
    for (int rank = 0; rank < rp_ranks(team); *total += counts[rank++])
        if (rank == rp_rank(team)) own->first = *total;
    return RIPOSTE_OK;
}

riposte_status rp_team_follow(const riposte_team *team, void *data, size_t bytes,
                              riposte_error *error) {
    if (!rp_is_first(team) && bytes) memset(data, 0, bytes);
    return rp_team_merge(team, data, bytes, error);
}

riposte_status rp_team_hear(const riposte_team *team, rp_pool *pool, int speaker, rp_buffer own,
                            rp_buffer *heard, riposte_error *error) {
    bool speaking = speaker == rp_rank(team);
    *heard = speaking ? own : (rp_buffer){0};
    RP_TRY(rp_team_merge(team, &heard->count, sizeof heard->count, error));
    if (!speaking) RP_NEW(pool, heard->items, heard->count);
    return rp_team_merge(team, heard->items, heard->count, error);
}

riposte_status rp_team_follow_section(const riposte_team *team, const rp_section *section,
                                      riposte_error *error) {
    if (rp_ranks(team) == 1) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    rp_parcel own = {&scratch}, heard = {0};
    const rp_store *store = section->store;
    size_t skipped = strlen(section->prefix);
    for (size_t i = 0; rp_is_first(team) && i < store->tensors.count; i++) {
        const char *name = store->names.texts.items[i];
        const rp_stored *tensor = &store->tensors.items[i];
        if (strncmp(name, section->prefix, skipped) != 0) continue;
        rp_parcel_put_text(&own, name + skipped);
        RP_PARCEL_PUT(&own, *tensor);
        rp_parcel_put(&own, tensor->data, rp_stored_bytes(tensor));
    }
    RP_NEED(!own.failed);
    RP_TRY(rp_team_hear(team, &scratch, 0, own.bytes, &heard.bytes, error));
    while (!rp_is_first(team) && rp_parcel_has_more(&heard)) {
        const char *name = rp_parcel_take_text(&heard);
        rp_stored tensor;
        RP_PARCEL_TAKE(&heard, tensor);
        tensor.data = rp_parcel_take(&heard, rp_stored_bytes(&tensor));
        RP_TRY(rp_section_put(section, name, tensor, error));
    }
    return RIPOSTE_OK;
}
