/* Shorthands for the vectors and tables of keys that parts keep in a model file. */
#ifndef RP_BASE_STORED_H
#define RP_BASE_STORED_H

#include "base/store.h"

riposte_status rp_put_vector(const rp_section *out, const char *name, rp_element element,
                             const void *data, size_t count, riposte_error *error);

/* `data` is the address of a pointer. The vector must have exactly `count` elements. */
riposte_status rp_get_vector(const rp_section *in, const char *name, rp_element element,
                             size_t count, void *data, riposte_error *error);

/* The same for floats, which must all be finite. */
riposte_status rp_get_weights(const rp_section *in, const char *name, size_t count,
                              const float **weights, riposte_error *error);

/* The same for indices, which must all be below `limit`. */
riposte_status rp_get_indices(const rp_section *in, const char *name, size_t count, size_t limit,
                              const uint32_t **indices, riposte_error *error);

riposte_status rp_put_keys(const rp_section *out, const char *name, const rp_numbering *keys,
                           riposte_error *error);
riposte_status rp_get_keys(const rp_section *in, const char *name, rp_numbering *keys,
                           riposte_error *error);

/* Appends an item, whose reference it takes. On a failure the array is freed and becomes NULL,
 * which json_pack and rp_section_put_json pass on as "out of memory". */
void rp_json_push(json_t **array, json_t *item);

#endif
