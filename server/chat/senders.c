#include "server/chat/senders.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MESSAGES = 100,
    MOST_BYTES_EACH = 256 << 10,
    MOST_BYTES_IN_ALL = 256 << 20,
    MESSAGE_OVERHEAD = 500 /* Jansson's records for one message */
};

static int by_name(const void *first, const void *second) {
    return strcmp(((const sender *)first)->name, ((const sender *)second)->name);
}

void senders_open(senders *all, size_t most, double lifetime) {
    *all = (senders){most, lifetime};
    TAILQ_INIT(&all->by_age);
}

static void free_sender(void *record) {
    sender *one = record;
    json_decref(one->messages);
    free((char *)one->name);
    free(one);
}

void senders_close(senders *all) {
    tdestroy(all->tree, free_sender);
}

void senders_prune(senders *all) {
    double oldest_kept = http_now() - all->lifetime;
    for (sender *one = TAILQ_FIRST(&all->by_age), *next; one; one = next) {
        if (one->last_heard >= oldest_kept && all->count <= all->most &&
            all->bytes <= MOST_BYTES_IN_ALL)
            return;
        next = TAILQ_NEXT(one, link);
        if (one->busy) continue;
        TAILQ_REMOVE(&all->by_age, one, link);
        tdelete(one, &all->tree, by_name);
        all->count--;
        all->bytes -= one->bytes;
        free_sender(one);
    }
}

sender *senders_find(senders *all, const char *name) {
    senders_prune(all);
    sender **found = tfind(&(sender){name}, &all->tree, by_name), *one;
    if (found) {
        one = *found;
        TAILQ_REMOVE(&all->by_age, one, link);
    } else {
        one = cli_need(malloc(sizeof *one));
        *one = (sender){cli_need(strdup(name)), cli_need(json_array())};
        STAILQ_INIT(&one->waiting);
        cli_need(tsearch(one, &all->tree, by_name));
        all->count++;
    }
    one->last_heard = http_now();
    TAILQ_INSERT_TAIL(&all->by_age, one, link);
    return one;
}

static size_t size_of(const json_t *message) {
    const json_t *calls = json_object_get(message, "tool_calls");
    return MESSAGE_OVERHEAD + json_string_length(json_object_get(message, "content")) +
           (calls ? 2 * (size_t)MESSAGE_OVERHEAD + json_dumpb(calls, NULL, 0, 0) : 0);
}

void senders_remember(senders *all, sender *one, const json_t *messages) {
    size_t count = json_array_size(messages), first = count, bytes = 0;
    for (; first && count - first < MOST_MESSAGES; first--) {
        size_t size = size_of(json_array_get(messages, first - 1));
        if (bytes + size > MOST_BYTES_EACH) break;
        bytes += size;
    }
    json_t *kept = cli_need(json_array());
    for (size_t i = first; i < count; i++) json_array_append(kept, json_array_get(messages, i));
    json_decref(one->messages);
    one->messages = kept;
    all->bytes = all->bytes - one->bytes + bytes;
    one->bytes = bytes;
}
