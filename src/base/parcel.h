/* Values laid end to end for another rank, which takes them in the same order. Both sides are this
 * program, so nothing is checked. */
#ifndef RP_BASE_PARCEL_H
#define RP_BASE_PARCEL_H

#include "base/pool.h"

#include <string.h>

typedef struct {
    rp_pool *pool; /* for putting */
    rp_buffer bytes;
    size_t taken;
    bool failed; /* memory ran out; check it once all is put */
} rp_parcel;

static inline void rp_parcel_put(rp_parcel *parcel, const void *data, size_t bytes) {
    if (bytes && rp_buffer_append(parcel->pool, &parcel->bytes, data, bytes, NULL) != RIPOSTE_OK)
        parcel->failed = true;
}

/* Points into the parcel, with no alignment. */
static inline const char *rp_parcel_take(rp_parcel *parcel, size_t bytes) {
    parcel->taken += bytes;
    return parcel->bytes.items + parcel->taken - bytes;
}

static inline bool rp_parcel_has_more(const rp_parcel *parcel) {
    return parcel->taken < parcel->bytes.count;
}

#define RP_PARCEL_PUT(parcel, value) rp_parcel_put(parcel, &(value), sizeof(value))
#define RP_PARCEL_TAKE(parcel, value)                                                              \
    memcpy(&(value), rp_parcel_take(parcel, sizeof(value)), sizeof(value))

/* A text may be NULL. */
static inline void rp_parcel_put_text(rp_parcel *parcel, const char *text) {
    rp_parcel_put(parcel, &(char){text != NULL}, 1);
    if (text) rp_parcel_put(parcel, text, strlen(text) + 1);
}

static inline const char *rp_parcel_take_text(rp_parcel *parcel) {
    if (!*rp_parcel_take(parcel, 1)) return NULL;
    return rp_parcel_take(parcel, strlen(rp_parcel_take(parcel, 0)) + 1);
}

#endif
