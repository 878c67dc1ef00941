/*
 * Memory. A pool owns everything taken from it and frees it all at once, so a function can return
 * at any failure without leaking. A zeroed pool is empty. One thread uses a pool at a time.
 */
#ifndef RP_BASE_POOL_H
#define RP_BASE_POOL_H

#include "base/error.h"

#include <stdarg.h>

typedef struct {
    struct rp_block *blocks;
    struct rp_deferred *deferred;
    char *cursor; /* small requests are cut from a shared block */
    size_t left;
    size_t shared_bytes;
} rp_pool;

/* Frees everything and leaves the pool empty, ready for more. */
void rp_pool_free(rp_pool *pool);

/* A pool that is freed when it goes out of scope. */
#define RP_SCOPED_POOL(name) __attribute__((cleanup(rp_pool_free))) rp_pool name = {0}

/* Zeroed; NULL on failure or overflow. Blocks of 4 KiB or more start on a cache line. */
void *rp_pool_take(rp_pool *pool, size_t count, size_t size) __attribute__((malloc));

/* Like realloc, for a `memory` that is NULL or came from this function and pool. Not zeroed. */
void *rp_pool_resize(rp_pool *pool, void *memory, size_t count, size_t size);

/* Calls `release(object)` when the pool is freed, newest first; at once if this returns false. */
bool rp_pool_defer(rp_pool *pool, void (*release)(void *), void *object);

/* Frees `child`, such as one thread's own pool, together with `pool`. */
bool rp_pool_adopt(rp_pool *pool, rp_pool *child);

/* These give NUL-terminated strings, or NULL on failure. */
char *rp_pool_copy(rp_pool *pool, const char *text, size_t length);
char *rp_pool_string(rp_pool *pool, const char *text);
char *rp_pool_format(rp_pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Points `pointer` at `count` zeroed elements, or returns "out of memory". */
#define RP_NEW(pool, pointer, count)                                                               \
    RP_NEED((pointer) = rp_pool_take(pool, (size_t)(count), sizeof(__typeof__(*(pointer)))))

/* A growing array. Zeroed it is empty; always pass it the same pool. */
#define RP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of an array's pointer. */
bool rp_array_grow(rp_pool *pool, void *items, size_t *capacity, size_t wanted, size_t size);

#define RP_RESERVE(pool, array, wanted)                                                            \
    RP_NEED(((array).items && (size_t)(wanted) <= (array).capacity) ||                             \
            (rp_array_grow(pool, &(array).items, &(array).capacity, (size_t)(wanted),              \
                           sizeof(__typeof__(*(array).items))) &&                                  \
             (array).items))

#define RP_PUSH(pool, array, ...)                                                                  \
    do {                                                                                           \
        RP_RESERVE(pool, array, (array).count + 1);                                                \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

#define RP_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define RP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RP_MAX(a, b) ((a) > (b) ? (a) : (b))

/* A growing string, NUL-terminated after any append. */
typedef RP_ARRAY(char) rp_buffer;

riposte_status rp_buffer_append(rp_pool *pool, rp_buffer *buffer, const char *text, size_t length,
                                riposte_error *error);
riposte_status rp_buffer_format(rp_pool *pool, rp_buffer *buffer, riposte_error *error,
                                const char *format, ...) __attribute__((format(printf, 4, 5)));

#endif
