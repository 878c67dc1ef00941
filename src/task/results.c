#include "task/results.h"

#include <stdlib.h>

enum { MOST_VALUE_BYTES = 1024, MOST_RESULT_BYTES = 16 << 20 };

riposte_status rp_add_cell(rp_transcript *transcript, rp_span name, rp_span value, bool quoted,
                           riposte_error *error) {
    if (value.length > MOST_VALUE_BYTES) return RIPOSTE_OK;
    rp_cell cell = {name, {0, value}, .field = RP_ABSENT, RP_ABSENT, RP_ABSENT, quoted};
    rp_term term;
    for (size_t at = 0; rp_next_term(value, &at, &term);) {
        if (term.shape == RP_TERM_MARK) continue;
        cell.value.key = rp_join(cell.value.key, term.hash);
        if (!cell.opening) cell.opening = cell.value.key;
        cell.sketch |= rp_term_bit(&term);
    }
    cell.name_key = rp_value_of(name).key;
    if (cell.value.key) RP_PUSH(transcript->pool, transcript->cells, cell);
    return RIPOSTE_OK;
}

/* Takes the cells from `first` on into a record. */
static void adopt(rp_transcript *transcript, size_t record, size_t first) {
    rp_record *owner = &transcript->records.items[record];
    for (uint32_t i = (uint32_t)first; i < transcript->cells.count; i++) {
        transcript->cells.items[i].record = (uint32_t)record;
        if (owner->first == RP_ABSENT) owner->first = i;
        else transcript->cells.items[owner->last].next = i;
        owner->last = i;
    }
}

static riposte_status add_record(rp_transcript *transcript, size_t first, riposte_error *error) {
    RP_PUSH(transcript->pool, transcript->records, (rp_record){RP_ABSENT, RP_ABSENT});
    adopt(transcript, transcript->records.count - 1, first);
    return RIPOSTE_OK;
}

static bool has_room(const rp_transcript *transcript, const rp_step *step) {
    return transcript->cells.count - step->own_cells.from < RP_MOST_CELLS &&
           transcript->records.count - step->own_records.from < RP_MOST_RECORDS;
}

riposte_status rp_add_json_cell(rp_transcript *transcript, const char *name, json_t *value,
                                riposte_error *error) {
    if (json_is_null(value)) return RIPOSTE_OK;
    if (json_is_string(value))
        return rp_add_cell(transcript, rp_span_of(name), rp_span_of(json_string_value(value)), true,
                           error);
    char text[MOST_VALUE_BYTES];
    size_t length = json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    if (length > sizeof text) return RIPOSTE_OK;
    const char *copy = rp_pool_copy(transcript->pool, text, length);
    RP_NEED(copy);
    return rp_add_cell(transcript, rp_span_of(name), (rp_span){copy, length}, false, error);
}

/* Members of inner objects get dotted names. Lists are left out. */
static riposte_status flatten(rp_transcript *transcript, const rp_step *step, const char *prefix,
                              json_t *value, int depth, riposte_error *error) {
    if (json_is_array(value) || depth > RP_DEEPEST_JSON || !has_room(transcript, step))
        return RIPOSTE_OK;
    if (!json_is_object(value))
        return rp_add_json_cell(transcript, prefix ? prefix : RP_RESULT_FIELD, value, error);
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        const char *path = prefix ? rp_pool_format(transcript->pool, "%s.%s", prefix, name) : name;
        RP_NEED(path);
        RP_TRY(flatten(transcript, step, path, member, depth + 1, error));
    }
    return RIPOSTE_OK;
}

/* The list of records: the value itself, or the first list of objects inside it. */
static json_t *find_list(json_t *value, int depth) {
    if (json_is_array(value))
        return !depth || json_is_object(json_array_get(value, 0)) ? value : NULL;
    const char *name;
    json_t *member, *list = NULL;
    json_object_foreach (value, name, member)
        if (depth < RP_DEEPEST_JSON && (list = find_list(member, depth + 1))) break;
    return list;
}

/* What stands beside the list belongs to each of its records. */
static riposte_status read_json(rp_transcript *transcript, json_t *result, rp_step *step,
                                riposte_error *error) {
    json_t *list = find_list(result, 0);
    size_t count = list ? json_array_size(list) : 1;
    for (size_t i = 0; i < count && has_room(transcript, step); i++) {
        size_t first = transcript->cells.count;
        if (list) RP_TRY(flatten(transcript, step, NULL, json_array_get(list, i), 0, error));
        RP_TRY(flatten(transcript, step, NULL, result, 0, error));
        if (transcript->cells.count > first) RP_TRY(add_record(transcript, first, error));
    }
    step->found = transcript->records.count > step->own_records.from ? (uint32_t)count : 0;
    return RIPOSTE_OK;
}

static rp_span between(const char *start, const char *end) {
    while (start < end && (unsigned char)*start <= ' ') start++;
    while (end > start && (unsigned char)end[-1] <= ' ') end--;
    return (rp_span){start, start < end ? (size_t)(end - start) : 0};
}

static const char *word_end(const char *start, const char *end) {
    while (start < end && (unsigned char)*start > ' ') start++;
    return start;
}

/* The field of a fact: the last word before a tab, else the first known one, else the second. */
static rp_span find_field(const rp_schema *schema, rp_span line) {
    const char *end = line.text + line.length, *tab = memchr(line.text, '\t', line.length);
    const char *second_tab = tab ? memchr(tab + 1, '\t', (size_t)(end - tab - 1)) : NULL;
    if (second_tab) return between(tab, second_tab);
    rp_span chosen = {end, 0};
    for (const char *at = word_end(line.text, end); at < end;) {
        const char *start = between(at, end).text;
        at = word_end(start, end);
        rp_span word = {start, (size_t)(at - start)};
        if (at == end) break;
        if (tab ? at <= tab : !chosen.length) chosen = word;
        if (!tab && rp_numbering_find(&schema->field_keys, rp_value_of(word).key) != RP_ABSENT)
            return word;
    }
    return chosen;
}

/* The record of this result that is about an entity, which is made if there is room. */
static riposte_status find_subject(rp_transcript *transcript, rp_step *step, rp_span entity,
                                   size_t *record, riposte_error *error) {
    for (*record = transcript->records.count; (*record)-- > step->own_records.from;) {
        rp_span known =
            transcript->cells.items[transcript->records.items[*record].first].value.text;
        if (known.length == entity.length && !memcmp(known.text, entity.text, entity.length))
            return RIPOSTE_OK;
    }
    size_t first = transcript->cells.count;
    *record = RP_ABSENT;
    RP_TRY(rp_add_cell(transcript, rp_span_of(RP_ENTITY_FIELD), entity, true, error));
    if (transcript->cells.count == first) return RIPOSTE_OK;
    *record = transcript->records.count;
    step->found++;
    return add_record(transcript, first, error);
}

static riposte_status read_facts(rp_transcript *transcript, const rp_schema *schema, rp_step *step,
                                 riposte_error *error) {
    const char *at = step->text.text;
    /* A line that opens with the name of the call is a remark on it, not a fact. */
    uint64_t call = step > transcript->steps ? rp_opening_key(step - 1, &(rp_span){0}) : 0;
    while (*at && has_room(transcript, step)) {
        const char *end = strchrnul(at, '\n');
        rp_span line = between(at, end), field = find_field(schema, line);
        rp_span entity = between(line.text, field.text);
        at = *end ? end + 1 : end;
        if (!field.length || (!step->found && rp_value_of(entity).key == call)) continue;
        size_t record, first;
        RP_TRY(find_subject(transcript, step, entity, &record, error));
        if (record == RP_ABSENT) continue;
        first = transcript->cells.count;
        RP_TRY(
            rp_add_cell(transcript, field, between(field.text + field.length, end), true, error));
        adopt(transcript, record, first);
    }
    return RIPOSTE_OK;
}

riposte_status rp_read_result(rp_transcript *transcript, const rp_schema *schema, bool facts,
                              rp_step *step, riposte_error *error) {
    if (step->text.length > MOST_RESULT_BYTES)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a tool's result is over %d MiB; cut it short",
                       MOST_RESULT_BYTES >> 20);
    rp_span text = between(step->text.text, step->text.text + step->text.length);
    if (!facts || (text.length && strchr("[{", text.text[0]))) {
        json_t *result;
        RP_TRY(rp_json_parse(transcript->pool, text.text, text.length, JSON_DECODE_ANY, &result,
                             error));
        if (result) return read_json(transcript, result, step, error);
    }
    if (facts) return read_facts(transcript, schema, step, error);
    size_t first = transcript->cells.count;
    RP_TRY(rp_add_cell(transcript, rp_span_of(RP_RESULT_FIELD), text, true, error));
    step->found = text.length > 0;
    return step->found ? add_record(transcript, first, error) : RIPOSTE_OK;
}

typedef struct {
    double amount;
    rp_record record;
} ranked_record;

static int highest_first(const void *left, const void *right) {
    const ranked_record *a = left, *b = right;
    if (a->amount != b->amount) return a->amount > b->amount ? -1 : 1;
    return (a->record.first > b->record.first) - (a->record.first < b->record.first);
}

riposte_status rp_order_records(rp_transcript *transcript, const rp_schema *schema,
                                const rp_step *step, riposte_error *error) {
    uint32_t from = step->own_records.from, count = step->own_records.to - from, field = RP_ABSENT;
    int order = 0;
    for (uint32_t i = step->own_cells.from; count > 1 && i < step->own_cells.to; i++) {
        uint32_t other = transcript->cells.items[i].field;
        if (other == RP_ABSENT || abs(schema->fields.items[other].order) <= abs(order)) continue;
        field = other;
        order = schema->fields.items[field].order;
    }
    if (!order) return RIPOSTE_OK;
    ranked_record *ranked;
    RP_NEW(transcript->pool, ranked, count);
    for (uint32_t i = 0; i < count; i++) {
        const rp_cell *cell = rp_record_cell(transcript, from + i, field);
        ranked[i] = (ranked_record){cell ? rp_amount_of(cell->value.text) * order : -1e300,
                                    transcript->records.items[from + i]};
    }
    qsort(ranked, count, sizeof *ranked, highest_first);
    for (uint32_t i = 0; i < count; i++) {
        transcript->records.items[from + i] = ranked[i].record;
        for (uint32_t at = ranked[i].record.first; at != RP_ABSENT;
             at = transcript->cells.items[at].next)
            transcript->cells.items[at].record = from + i;
    }
    return RIPOSTE_OK;
}
