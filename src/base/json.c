#include "base/json.h"

#include <stdlib.h>

static void release(void *value) {
    json_decref(value);
}

json_t *rp_json_keep(rp_pool *pool, json_t *value) {
    return value && rp_pool_defer(pool, release, value) ? value : NULL;
}

char *rp_json_text(rp_pool *pool, const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    return text && rp_pool_defer(pool, free, text) ? text : NULL;
}
