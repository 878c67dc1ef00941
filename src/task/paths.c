#include "task/paths.h"

static const char marks[] = {RP_KEY_MARK, RP_ITEM_MARK, '\0'};

static bool is_item_step(const char *step) {
    return step[0] == RP_ITEM_MARK && step[1] >= '0' && step[1] <= '9';
}

/* The length of what comes before the digit of the outermost list, or 0. */
static size_t list_length(const char *path) {
    const char *step = strchr(path, RP_ITEM_MARK);
    return step && is_item_step(step) ? (size_t)(step - path) + 1 : 0;
}

size_t rp_item_place(const char *path) {
    size_t length = list_length(path);
    return length ? (size_t)(path[length] - '0') : 0;
}

bool rp_in_same_list(const char *a, const char *b) {
    size_t length = list_length(a);
    return length && length == list_length(b) && memcmp(a, b, length) == 0;
}

bool rp_in_same_item(const char *a, const char *b) {
    return rp_in_same_list(a, b) && rp_item_place(a) == rp_item_place(b);
}

size_t rp_item_in_front(const rp_tool *tool, size_t argument) {
    const char *own = tool->arguments[argument].path;
    size_t rest = list_length(own) + 1;
    for (size_t i = 0; rp_item_place(own) && i < tool->argument_count; i++) {
        const char *other = tool->arguments[i].path;
        if (rp_in_same_list(own, other) && !rp_item_place(other) &&
            !strcmp(own + rest, other + rest))
            return i;
    }
    return argument;
}

size_t rp_day_argument(const rp_tool *tool, size_t argument) {
    const char *own = tool->arguments[argument].path, *mark = strchr(own, RP_STAMP_MARK);
    if (!mark || !mark[1] || !argument) return argument;
    return argument -
           rp_span_is((rp_span){own, (size_t)(mark - own) + 1}, tool->arguments[argument - 1].path);
}

/* Gives what is at a step inside `outer`. Where that is nothing yet, `fresh` is put there. */
static json_t *enter(json_t *outer, const char *name, size_t length, bool item, json_t *fresh) {
    size_t place = (size_t)(*name - '0');
    while (item && json_array_size(outer) <= place)
        if (json_array_append_new(outer, json_null())) break;
    json_t *inner = item ? json_array_get(outer, place) : json_object_getn(outer, name, length);
    if (inner && !json_is_null(inner)) {
        json_decref(fresh);
        return inner;
    }
    int failed = item ? json_array_set_new(outer, place, fresh)
                      : json_object_setn_new(outer, name, length, fresh);
    return failed ? NULL : fresh;
}

bool rp_set_at_path(json_t *arguments, const char *path, json_t *value) {
    enum { MOST_STEPS = 16 };
    bool item = false;
    for (int steps = 0; arguments && steps < MOST_STEPS; steps++) {
        size_t length = strcspn(path, marks);
        if (!path[length]) return enter(arguments, path, length, item, value);
        bool list = is_item_step(path + length);
        arguments = enter(arguments, path, length, item, list ? json_array() : json_object());
        item = list;
        path += length + 1;
    }
    json_decref(value);
    return false;
}

void rp_close_lists(json_t *value) {
    const char *key;
    json_t *inner;
    json_object_foreach (value, key, inner) rp_close_lists(inner);
    for (size_t i = json_array_size(value); i--;) {
        if (json_is_null(json_array_get(value, i))) json_array_remove(value, i);
        else rp_close_lists(json_array_get(value, i));
    }
}
