#include "base/json.h"

#include <errno.h>
#include <stdlib.h>

static void release(void *value) {
    json_decref(value);
}

json_t *rp_json_keep(rp_pool *pool, json_t *value) {
    return value && rp_pool_defer(pool, release, value) ? value : NULL;
}

riposte_status rp_json_parse(rp_pool *pool, const char *text, size_t length, size_t flags,
                             json_t **value, riposte_error *error) {
    errno = 0; /* Jansson reports most failed allocations as bad syntax */
    *value = json_loadb(text, length, flags, NULL);
    RP_NEED(*value ? rp_json_keep(pool, *value) != NULL : errno != ENOMEM);
    return RIPOSTE_OK;
}

char *rp_json_text(rp_pool *pool, const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    return text && rp_pool_defer(pool, free, text) ? text : NULL;
}
