/* Lists of numbers, laid end to end. */
#ifndef RP_RETRIEVE_LISTS_H
#define RP_RETRIEVE_LISTS_H

#include "base/store.h"

typedef struct {
    size_t count;
    const uint32_t *starts; /* of each list, and the end */
    const uint32_t *items;
} rp_lists;

typedef struct {
    const uint32_t *items;
    size_t count;
} rp_list;

static inline rp_list rp_list_at(const rp_lists *lists, size_t number) {
    return (rp_list){lists->items + lists->starts[number],
                     lists->starts[number + 1] - lists->starts[number]};
}

/* Zeroed it is empty. Push a list's items, then close it. */
typedef struct {
    RP_ARRAY(uint32_t) starts, items;
} rp_growing_lists;

riposte_status rp_lists_close(rp_pool *pool, rp_growing_lists *lists, riposte_error *error);

/* The lists closed so far, until more is pushed. */
rp_lists rp_lists_so_far(const rp_growing_lists *lists);

riposte_status rp_lists_save(const rp_lists *lists, const rp_section *out, const char *name,
                             riposte_error *error);

/* Every item must be below `limit`. */
riposte_status rp_lists_load(const rp_section *in, const char *name, size_t limit, rp_lists *lists,
                             riposte_error *error);

#endif
