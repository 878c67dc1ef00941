/* Jansson values owned by a pool. */
#ifndef RP_BASE_JSON_H
#define RP_BASE_JSON_H

#include "base/pool.h"

#include <jansson.h>

/* Hands the caller's reference to the pool. NULL if `value` is NULL or memory ran out. */
json_t *rp_json_keep(rp_pool *pool, json_t *value);

/* `value` is NULL where the text is not JSON. Only a lack of memory is a failure. */
riposte_status rp_json_parse(rp_pool *pool, const char *text, size_t length, size_t flags,
                             json_t **value, riposte_error *error);

/* The value on one line, or NULL if memory ran out. */
char *rp_json_text(rp_pool *pool, const json_t *value);

#endif
