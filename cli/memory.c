#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct kept {
    struct kept *older;
    void *object;
    void (*release)(void *);
} kept;

static kept *newest;

static void release_all(void) {
    while (newest) {
        kept *entry = newest;
        newest = entry->older;
        entry->release(entry->object);
        free(entry);
    }
}

void *cli_need(void *object) {
    if (!object) cli_fail("out of memory; use less data or smaller sizes");
    return object;
}

void *cli_keep(void *object, void (*release)(void *)) {
    if (!newest) atexit(release_all);
    cli_need(object);
    kept *entry = cli_need(malloc(sizeof *entry));
    *entry = (kept){newest, object, release};
    newest = entry;
    return object;
}

static void release_json(void *value) {
    json_decref(value);
}

json_t *cli_keep_json(json_t *value) {
    return cli_keep(value, release_json);
}

void *cli_take(size_t count, size_t size) {
    return cli_keep(calloc(count ? count : 1, size), free);
}

char *cli_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) text = NULL;
    va_end(arguments);
    return cli_keep(text, free);
}

void cli_list_add(cli_list *list, const char *item) {
    bool full = (list->count & (list->count - 1)) == 0; /* the room doubles at each power of two */
    if (full) {
        const char **items = cli_take(2 * list->count, sizeof *items);
        if (list->count) memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
}
