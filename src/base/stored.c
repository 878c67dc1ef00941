#include "base/stored.h"

#include <math.h>
#include <string.h>

riposte_status rp_put_vector(const rp_section *out, const char *name, rp_element element,
                             const void *data, size_t count, riposte_error *error) {
    return rp_section_put(out, name, (rp_stored){element, count, 0, data}, error);
}

riposte_status rp_get_vector(const rp_section *in, const char *name, rp_element element,
                             size_t count, void *data, riposte_error *error) {
    rp_stored tensor = {.element = element, .rows = count};
    RP_TRY(rp_section_get(in, name, &tensor, error));
    memcpy(data, &tensor.data, sizeof tensor.data);
    return RIPOSTE_OK;
}

riposte_status rp_get_weights(const rp_section *in, const char *name, size_t count,
                              const float **weights, riposte_error *error) {
    RP_TRY(rp_get_vector(in, name, RP_F32, count, weights, error));
    for (size_t i = 0; i < count; i++)
        if (!(fabsf((*weights)[i]) < 1e6F)) return RP_DAMAGED(in, name);
    return RIPOSTE_OK;
}

riposte_status rp_get_indices(const rp_section *in, const char *name, size_t count, size_t limit,
                              const uint32_t **indices, riposte_error *error) {
    RP_TRY(rp_get_vector(in, name, RP_U32, count, indices, error));
    for (size_t i = 0; i < count; i++)
        if ((*indices)[i] >= limit) return RP_DAMAGED(in, name);
    return RIPOSTE_OK;
}

riposte_status rp_put_keys(const rp_section *out, const char *name, const rp_numbering *keys,
                           riposte_error *error) {
    return rp_put_vector(out, name, RP_U64, keys->keys.items, keys->keys.count, error);
}

riposte_status rp_get_keys(const rp_section *in, const char *name, rp_numbering *keys,
                           riposte_error *error) {
    rp_stored tensor = {.element = RP_U64, .rows = RP_ANY_SIZE};
    RP_TRY(rp_section_get(in, name, &tensor, error));
    *keys = (rp_numbering){0};
    for (size_t i = 0; i < tensor.rows; i++) {
        uint32_t number;
        uint64_t key = ((const uint64_t *)tensor.data)[i];
        RP_TRY(rp_numbering_add(in->store->pool, keys, key, &number, error));
        if (number != i) return RP_DAMAGED(in, name);
    }
    return RIPOSTE_OK;
}

void rp_json_push(json_t **array, json_t *item) {
    if (!json_array_append_new(*array, item)) return;
    json_decref(*array);
    *array = NULL;
}
