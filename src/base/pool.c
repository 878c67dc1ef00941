#include "base/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, OWN_BLOCK_BYTES = 4096, MOST_SHARED_BYTES = 1 << 20, HUGE_PAGE = 1 << 21 };

/* The sanitizer sees overruns only between separate blocks. */
#ifdef RP_SANITIZE
enum { SHARE_BLOCKS = 0 };
#else
enum { SHARE_BLOCKS = 1 };
#endif

struct rp_block {
    _Alignas(16) struct rp_block *next;
    struct rp_block *previous;
};

struct rp_deferred {
    struct rp_deferred *next;
    void (*release)(void *);
    void *object;
};

void riposte_free(void *text) {
    free(text);
}

void rp_pool_free(rp_pool *pool) {
    rp_pool freed = *pool; /* a pool may live inside one of its own blocks */
    *pool = (rp_pool){0};
    for (struct rp_deferred *item = freed.deferred; item; item = item->next)
        item->release(item->object);
    while (freed.blocks) {
        struct rp_block *next = freed.blocks->next;
        free(freed.blocks);
        freed.blocks = next;
    }
}

static bool total_bytes(size_t count, size_t size, size_t *bytes) {
    return !__builtin_mul_overflow(count, size, bytes) && *bytes < PTRDIFF_MAX / 2;
}

static void link_block(rp_pool *pool, struct rp_block *block) {
    if (block->next) block->next->previous = block;
    if (block->previous) block->previous->next = block;
    else pool->blocks = block;
}

/* Sweeps over weights and tables are up to a fifth faster on huge pages. It is only advice. */
static void ask_for_huge_pages(char *memory, size_t bytes) {
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static char *take_block(rp_pool *pool, size_t bytes) {
    size_t slack = bytes >= OWN_BLOCK_BYTES ? CACHE_LINE : 0;
    struct rp_block *block = calloc(1, sizeof *block + slack + bytes);
    if (!block) return NULL;
    block->next = pool->blocks;
    link_block(pool, block);
    char *memory = (char *)(block + 1);
    ask_for_huge_pages(memory, bytes);
    return slack ? memory + (-(uintptr_t)memory & (CACHE_LINE - 1)) : memory;
}

static char *take_bytes(rp_pool *pool, size_t bytes, size_t alignment) {
    if (!SHARE_BLOCKS || bytes >= OWN_BLOCK_BYTES) return take_block(pool, bytes);
    size_t padding = -(uintptr_t)pool->cursor & (alignment - 1);
    if (!pool->cursor || padding + bytes > pool->left) {
        size_t size = RP_MIN(pool->shared_bytes * 2 + OWN_BLOCK_BYTES, (size_t)MOST_SHARED_BYTES);
        char *shared = take_block(pool, size);
        if (!shared) return NULL;
        pool->cursor = shared;
        pool->left = pool->shared_bytes = size;
        padding = 0;
    }
    char *memory = pool->cursor + padding;
    pool->cursor = memory + bytes;
    pool->left -= padding + bytes;
    return memory;
}

void *rp_pool_take(rp_pool *pool, size_t count, size_t size) {
    size_t bytes;
    return total_bytes(count, size, &bytes) ? take_bytes(pool, bytes, size == 1 ? 1 : 16) : NULL;
}

void *rp_pool_resize(rp_pool *pool, void *memory, size_t count, size_t size) {
    size_t bytes;
    if (!total_bytes(count, size, &bytes)) return NULL;
    struct rp_block *block =
        realloc(memory ? (struct rp_block *)memory - 1 : NULL, sizeof *block + bytes);
    if (!block) return NULL;
    if (!memory) *block = (struct rp_block){.next = pool->blocks};
    link_block(pool, block);
    return block + 1;
}

bool rp_pool_defer(rp_pool *pool, void (*release)(void *), void *object) {
    struct rp_deferred *item = rp_pool_take(pool, 1, sizeof *item);
    if (!item) {
        release(object);
        return false;
    }
    *item = (struct rp_deferred){pool->deferred, release, object};
    pool->deferred = item;
    return true;
}

static void free_child(void *child) {
    rp_pool_free(child);
}

bool rp_pool_adopt(rp_pool *pool, rp_pool *child) {
    return rp_pool_defer(pool, free_child, child);
}

char *rp_pool_copy(rp_pool *pool, const char *text, size_t length) {
    char *copy = rp_pool_take(pool, length + 1, 1);
    if (copy && length) memcpy(copy, text, length);
    return copy;
}

char *rp_pool_string(rp_pool *pool, const char *text) {
    return rp_pool_copy(pool, text, strlen(text));
}

static size_t formatted_length(const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return length > 0 ? (size_t)length : 0;
}

char *rp_pool_format(rp_pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = formatted_length(format, arguments);
    char *text = rp_pool_take(pool, length + 1, 1);
    if (text) vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

bool rp_array_grow(rp_pool *pool, void *items, size_t *capacity, size_t wanted, size_t size) {
    void *memory;
    memcpy(&memory, items, sizeof memory);
    size_t grown = RP_MAX(wanted, *capacity + *capacity / 2 + 8);
    memory = rp_pool_resize(pool, memory, grown, size);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

static riposte_status make_room(rp_pool *pool, rp_buffer *buffer, size_t length,
                                riposte_error *error) {
    RP_RESERVE(pool, *buffer, buffer->count + length + 1);
    return RIPOSTE_OK;
}

riposte_status rp_buffer_append(rp_pool *pool, rp_buffer *buffer, const char *text, size_t length,
                                riposte_error *error) {
    RP_TRY(make_room(pool, buffer, length, error));
    if (length) memcpy(buffer->items + buffer->count, text, length);
    buffer->count += length;
    buffer->items[buffer->count] = '\0';
    return RIPOSTE_OK;
}

riposte_status rp_buffer_format(rp_pool *pool, rp_buffer *buffer, riposte_error *error,
                                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = formatted_length(format, arguments);
    riposte_status status = make_room(pool, buffer, length, error);
    if (status == RIPOSTE_OK) {
        vsnprintf(buffer->items + buffer->count, length + 1, format, arguments);
        buffer->count += length;
    }
    va_end(arguments);
    return status;
}
