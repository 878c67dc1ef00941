#include "fuzz/damage.h"

#include "fuzz/target.h"

#include <inttypes.h>

enum { MOST_ELEMENTS = 1 << 20 };

#define ANY_OF(list, random) (list)[rp_random_below(random, RP_COUNT(list))]

static size_t element_count(const rp_stored *tensor) {
    return tensor->rows * RP_MAX(tensor->columns, (size_t)1);
}

static size_t element_bytes(const rp_stored *tensor) {
    return rp_stored_bytes(&(rp_stored){tensor->element, 1});
}

static bool is_real(const rp_stored *tensor) {
    return tensor->element == RP_F32 || tensor->element == RP_F64;
}

static bool is_list(const rp_stored *tensor) {
    return tensor->element == RP_U8 && tensor->rows && !tensor->columns &&
           ((const char *)tensor->data)[tensor->rows - 1] == '\0';
}

static json_t *parsed(rp_pool *pool, const void *text, size_t length) {
    return rp_json_keep(pool, json_loadb(text, length, JSON_DECODE_ANY, NULL));
}

static void *resized(rp_pool *pool, rp_stored *tensor, size_t rows, size_t columns) {
    const char *old = tensor->data;
    size_t old_bytes = rp_stored_bytes(tensor);
    tensor->rows = rows;
    tensor->columns = columns;
    size_t bytes = rp_stored_bytes(tensor);
    char *data = rp_pool_resize(pool, NULL, bytes, 1);
    PROMISE(data);
    if (!old_bytes) memset(data, 0, bytes);
    for (size_t at = 0; old_bytes && at < bytes; at += old_bytes)
        memcpy(data + at, old, RP_MIN(old_bytes, bytes - at));
    tensor->data = data;
    return data;
}

static void set_elements(rp_stored *tensor, size_t first, size_t end, const char *number) {
    union {
        uint64_t whole;
        float single;
        double real;
    } value = {strtoull(number, NULL, 10)};
    if (tensor->element == RP_F32) value.single = strtof(number, NULL);
    if (tensor->element == RP_F64) value.real = strtod(number, NULL);
    size_t size = element_bytes(tensor);
    for (size_t i = first; i < end; i++) memcpy((char *)tensor->data + i * size, &value, size);
}

/* The string at `place`, or the last. */
static const char *string_at(const rp_stored *list, size_t place) {
    const char *text = list->data, *end = text + list->rows;
    for (; place && strchr(text, '\0') + 1 < end; place--) text = strchr(text, '\0') + 1;
    return text;
}

static void set_string(rp_pool *pool, rp_stored *list, size_t place, const char *text) {
    const char *start = list->data, *old = string_at(list, place), *after = strchr(old, '\0');
    rp_buffer joined = {0};
    PROMISE(!rp_buffer_append(pool, &joined, start, (size_t)(old - start), NULL) &&
            !rp_buffer_append(pool, &joined, text, strlen(text), NULL) &&
            !rp_buffer_append(pool, &joined, after, (size_t)(start + list->rows - after), NULL));
    *list = (rp_stored){RP_U8, joined.count, 0, joined.items};
    resized(pool, list, list->rows, 0);
}

typedef struct {
    json_t *value, *parent;
    const char *key;
    size_t index;
} json_place;

typedef RP_ARRAY(json_place) json_places;

static riposte_status list_places(rp_pool *pool, json_place place, json_places *all,
                                  riposte_error *error) {
    RP_PUSH(pool, *all, place);
    json_place inner = {.parent = place.value};
    json_object_foreach (place.value, inner.key, inner.value)
        RP_TRY(list_places(pool, inner, all, error));
    json_array_foreach (place.value, inner.index, inner.value)
        RP_TRY(list_places(pool, inner, all, error));
    return RIPOSTE_OK;
}

/* Empty where the tensor is no JSON. */
static json_places places_of(rp_pool *pool, const rp_stored *tensor) {
    json_places all = {0};
    json_t *root = tensor->element == RP_U8 ? parsed(pool, tensor->data, tensor->rows) : NULL;
    if (root) PROMISE(list_places(pool, (json_place){root}, &all, NULL) == RIPOSTE_OK);
    return all;
}

static void set_json(rp_pool *pool, rp_stored *tensor, size_t place, const char *text) {
    json_places all = places_of(pool, tensor);
    if (place >= all.count) return;
    json_place at = all.items[place];
    json_t *value = parsed(pool, text, strlen(text));
    if (at.key && value) json_object_set(at.parent, at.key, value);
    else if (at.key) json_object_del(at.parent, at.key);
    else if (value) json_array_set(at.parent, at.index, value);
    else json_array_remove(at.parent, at.index);
    if (place) text = rp_json_text(pool, all.items[0].value);
    *tensor = (rp_stored){RP_U8, strlen(text), 0, text};
    resized(pool, tensor, tensor->rows, 0);
}

/* False if the tensor is dropped. */
static bool damage(rp_pool *pool, rp_stored *tensor, char *line) {
    const char *action = strsep(&line, " ");
    size_t place = line ? strtoul(strsep(&line, " "), NULL, 10) % MOST_ELEMENTS : 0;
    size_t count = element_count(tensor);
    const char *value = line ? line : "";
    if (strcmp(action, "set") == 0) set_elements(tensor, place, RP_MIN(place + 1, count), value);
    if (strcmp(action, "fill") == 0) set_elements(tensor, place, count, value);
    if (strcmp(action, "text") == 0 && is_list(tensor)) set_string(pool, tensor, place, value);
    if (strcmp(action, "json") == 0) set_json(pool, tensor, place, value);
    if (strcmp(action, "rows") == 0 && place * tensor->columns < MOST_ELEMENTS)
        resized(pool, tensor, place, tensor->columns);
    if (strcmp(action, "columns") == 0 && place * tensor->rows < MOST_ELEMENTS)
        resized(pool, tensor, tensor->rows, place);
    return strcmp(action, "drop") != 0;
}

rp_section damaged_copy(rp_pool *pool, const rp_store *store, const char *lines) {
    rp_section copy;
    PROMISE(rp_store_create(pool, &copy, NULL) == RIPOSTE_OK);
    for (size_t i = 0; i < store->tensors.count; i++) {
        const char *name = store->names.texts.items[i];
        size_t length = strlen(name);
        rp_stored tensor = store->tensors.items[i];
        resized(pool, &tensor, tensor.rows, tensor.columns);
        bool kept = true;
        for (char *rest = rp_pool_string(pool, lines), *line; (line = strsep(&rest, "\n"));)
            if (strncmp(line, name, length) == 0 && line[length] == ' ')
                kept &= damage(pool, &tensor, line + length + 1);
        if (kept) PROMISE(rp_section_lend(&copy, name, tensor, NULL) == RIPOSTE_OK);
    }
    return copy;
}

/* Ends are where the counts and offsets lie. */
static size_t random_place(size_t count, rp_random *random) {
    size_t any = rp_random_below(random, (uint32_t)count), early = any % 8;
    size_t places[] = {any, any, early, count - 1 - early};
    return count ? ANY_OF(places, random) : 0;
}

static int64_t random_whole(int64_t old, rp_random *random) {
    uint64_t base = (uint64_t)old, power = (uint64_t)1 << rp_random_below(random, 34);
    uint64_t wholes[] = {0,        1,     UINT64_MAX, base + 1,     base - 1,
                         base * 2, power, power - 1,  base ^ power, rp_random_below(random, 300)};
    return (int64_t)ANY_OF(wholes, random);
}

static const char *random_text(rp_pool *pool, const char *old, const char *other,
                               rp_random *random) {
    static const char *const odd[] = {"",   " ",    "\t",   "<",    ">",  "{", "}",
                                      "%s", "\x01", "\x1f", "\xff", "\"", "é", "9"};
    int cut = (int)random_place(strlen(old) + 1, random);
    const char *ends[] = {"", old + cut, old + cut + (old[cut] != '\0'), other};
    if (!rp_random_below(random, 4)) return other;
    return rp_pool_format(pool, "%.*s%s%s", cut, old, ANY_OF(odd, random), ANY_OF(ends, random));
}

static const char *random_json(rp_pool *pool, json_places all, size_t place, rp_random *random) {
    static const char *const odd[] = {"",     "",      "",       "null",  "true", "false",
                                      "[]",   "{}",    "\"\"",   "0",     "-1",   "0.0",
                                      "-1.5", "1e300", "-1e300", "1e-300"};
    const json_t *old = all.items[place].value;
    const json_t *other = all.items[random_place(all.count, random)].value;
    if (!rp_random_below(random, 6)) return rp_json_text(pool, other);
    if (json_is_integer(old) && rp_random_below(random, 6))
        return rp_pool_format(pool, "%" PRId64, random_whole(json_integer_value(old), random));
    if (!json_is_string(old) || !rp_random_below(random, 4)) return ANY_OF(odd, random);
    const char *spliced = json_is_string(other) ? json_string_value(other) : "";
    return rp_pool_format(pool, "\"%s\"",
                          random_text(pool, json_string_value(old), spliced, random));
}

static const char *random_element(rp_pool *pool, const rp_stored *tensor, size_t place,
                                  rp_random *random) {
    static const char *const reals[] = {"nan",   "inf", "-inf", "0",    "-1",
                                        "1e-40", "9e5", "-9e5", "3e38", "-3e38"};
    if (is_real(tensor)) return ANY_OF(reals, random);
    int64_t old = 0;
    size_t size = element_bytes(tensor);
    if (tensor->rows) memcpy(&old, (const char *)tensor->data + place * size, size);
    return rp_pool_format(pool, "%" PRId64, random_whole(old, random));
}

const char *random_damage(rp_pool *pool, const rp_store *store, rp_random *random) {
    size_t chosen = rp_random_below(random, (uint32_t)store->tensors.count);
    const char *name = store->names.texts.items[chosen];
    const rp_stored *tensor = &store->tensors.items[chosen];
    uint32_t dice = rp_random_below(random, 32);
    if (dice == 0) return rp_pool_format(pool, "%s drop 0", name);
    if (dice < 5)
        return rp_pool_format(
            pool, "%s %s %" PRId64, name, dice == 1 ? "columns" : "rows",
            random_whole((int64_t)(dice == 1 ? tensor->columns : tensor->rows), random) & 0xffff);
    json_places all = places_of(pool, tensor);
    if (all.count) {
        size_t place = random_place(all.count, random);
        return rp_pool_format(pool, "%s json %zu %s", name, place,
                              random_json(pool, all, place, random));
    }
    if (is_list(tensor) && dice > 10) {
        size_t count = 0;
        for (size_t i = 0; i < tensor->rows; i++) count += !((const char *)tensor->data)[i];
        size_t place = random_place(count, random);
        const char *other = string_at(tensor, random_place(count, random));
        return rp_pool_format(pool, "%s text %zu %s", name, place,
                              random_text(pool, string_at(tensor, place), other, random));
    }
    size_t place = random_place(element_count(tensor), random);
    return rp_pool_format(pool, "%s %s %zu %s", name, dice % 3 ? "set" : "fill", place,
                          random_element(pool, tensor, place, random));
}
