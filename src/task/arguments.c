/* Turning the arguments of a call into cells. */
#include "task/paths.h"
#include "task/results.h"

enum { DAY_BYTES = 10, CLOCK_BYTES = 5, STAMP_BYTES = DAY_BYTES + 1 + CLOCK_BYTES };

/* Such as 2031-05-17T19:30:00Z. Seconds and other zones are nothing that a user says. */
static bool is_timestamp(const char *text) {
    if (!text || strlen(text) < STAMP_BYTES || !strchr("T ", text[DAY_BYTES]) ||
        rp_form_of((rp_span){text, DAY_BYTES}) != RP_FORM_DATE ||
        rp_form_of((rp_span){text + DAY_BYTES + 1, CLOCK_BYTES}) != RP_FORM_TIME)
        return false;
    return !text[STAMP_BYTES + strspn(text + STAMP_BYTES, ":.0+Z")];
}

static riposte_status add_timestamp(rp_transcript *transcript, const char *name, const char *path,
                                    const char *text, riposte_error *error) {
    rp_pool *pool = transcript->pool;
    const char *names[] = {rp_pool_format(pool, "%s.date", name),
                           rp_pool_format(pool, "%s.time", name)};
    const char *paths[] = {
        rp_pool_format(pool, "%s%c", path, RP_STAMP_MARK),
        rp_pool_format(pool, "%s%c%c%s", path, RP_STAMP_MARK, text[DAY_BYTES], text + STAMP_BYTES)};
    rp_span values[] = {{text, DAY_BYTES}, {text + DAY_BYTES + 1, CLOCK_BYTES}};
    for (size_t i = 0; i < 2; i++) {
        RP_NEED(names[i] && paths[i]);
        RP_TRY(rp_add_cell(transcript, rp_span_of(names[i]), values[i], true, error));
        transcript->cells.items[transcript->cells.count - 1].path = paths[i];
    }
    return RIPOSTE_OK;
}

/* The values in a list or an object each get a cell, with a name such as items[0].size. What is
 * deeper still is one value. */
static riposte_status add_inner_cells(rp_transcript *transcript, const char *name, const char *path,
                                      json_t *value, int depth, riposte_error *error) {
    rp_pool *pool = transcript->pool;
    size_t before = transcript->cells.count;
    if (is_timestamp(json_string_value(value)))
        return add_timestamp(transcript, name, path, json_string_value(value), error);
    if (depth > RP_DEEPEST_JSON || !(json_is_object(value) || json_is_array(value))) {
        RP_TRY(rp_add_json_cell(transcript, name, value, error));
        if (depth && transcript->cells.count > before) transcript->cells.items[before].path = path;
        return RIPOSTE_OK;
    }
    void *member = json_object_iter(value);
    size_t items = RP_MIN(json_array_size(value), (size_t)RP_MOST_ITEMS);
    for (size_t i = 0; (member || i < items) && transcript->cells.count - before < RP_MOST_SLOTS;
         i++, member = json_object_iter_next(value, member)) {
        const char *key = member ? json_object_iter_key(member) : NULL;
        const char *inner_name = key ? rp_pool_format(pool, "%s.%s", name, key)
                                     : rp_pool_format(pool, "%s[%zu]", name, i);
        const char *inner_path = key ? rp_pool_format(pool, "%s%c%s", path, RP_KEY_MARK, key)
                                     : rp_pool_format(pool, "%s%c%zu", path, RP_ITEM_MARK, i);
        RP_NEED(inner_name && inner_path);
        RP_TRY(add_inner_cells(transcript, inner_name, inner_path,
                               key ? json_object_iter_value(member) : json_array_get(value, i),
                               depth + 1, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_read_arguments(rp_transcript *transcript, const riposte_call *call,
                                 riposte_error *error) {
    if (!call->arguments || !*call->arguments) return RIPOSTE_OK;
    json_t *arguments, *value;
    RP_TRY(rp_json_parse(transcript->pool, call->arguments, strlen(call->arguments), 0, &arguments,
                         error));
    if (!json_is_object(arguments) || json_object_size(arguments) > RP_MOST_SLOTS)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "the arguments of %s are not a JSON object of at most %d members; mend the "
                       "call or remove the dialog",
                       call->name, RP_MOST_SLOTS);
    const char *name;
    json_object_foreach (arguments, name, value)
        RP_TRY(add_inner_cells(transcript, name, name, value, 0, error));
    return RIPOSTE_OK;
}
