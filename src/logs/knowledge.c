#include "logs/knowledge.h"

#include "base/file.h"
#include "logs/facts.h"
#include "logs/records.h"
#include "logs/table.h"

#include <strings.h>

static const char entity_names[] = "entity name title subject id";
static const char field_names[] = "field attribute relation property predicate slot";
static const char value_names[] = "value object";

typedef struct {
    rp_pool *pool;
    rp_facts *facts;
} collector;

static riposte_status add(const collector *into, rp_span entity, rp_span field, rp_span value,
                          riposte_error *error) {
    rp_fact_line fact = {rp_span_trim(entity), rp_span_trim(field), rp_span_trim(value)};
    if (!fact.field.length || !fact.value.length) return RIPOSTE_OK;
    if (!fact.entity.length)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this entry has no name; give it one, or remove it");
    return rp_facts_add(into->pool, into->facts, &fact, error);
}

/* ---- Lines of facts ---- */

/* Steps past a title or comment, if numbered facts follow it. */
static void skip_title(rp_source *source) {
    enum { LONGEST_TITLE = 10, FACTS_TO_SEE = 2 };
    rp_source ahead = *source, first = ahead;
    rp_span line;
    rp_fact_line fact;
    for (int lines = 0, facts = 0; lines < LONGEST_TITLE && rp_source_filled_line(&ahead, &line);
         lines++) {
        bool numbered = !memchr(line.text, ',', line.length) &&
                        !memchr(line.text, ';', line.length) && rp_cut_line_number(&line) == 1 &&
                        rp_span_starts(line, " ");
        facts = numbered && rp_fact_split(line, &fact) ? facts + 1 : 0;
        if (!facts) first = ahead;
        if (facts < FACTS_TO_SEE) continue;
        *source = first;
        return;
    }
}

static bool has_fact_lines(rp_source source) {
    rp_span line;
    rp_fact_line fact;
    if (!rp_source_filled_line(&source, &line)) return false;
    if (rp_cut_line_number(&line) && rp_span_starts(line, " ")) return true;
    /* A header may have marked fields too, but then it has several. */
    return rp_fact_split(line, &fact) && fact.marked &&
           strncasecmp(fact.value.text, "r_", 2) != 0 &&
           !memchr(fact.field.text, ',', fact.field.length);
}

static riposte_status read_lines(const collector *into, rp_source *source, riposte_error *error) {
    for (rp_span line; rp_source_filled_line(source, &line);) {
        rp_fact_line fact;
        rp_cut_line_number(&line);
        if (!rp_fact_split(line, &fact))
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "this line is no fact; write it as \"1 name field value\"");
        RP_TRY(rp_facts_add(into->pool, into->facts, &fact, error));
    }
    return RIPOSTE_OK;
}

/* ---- CSV: an entity or a fact in each row ---- */

static int find_column(const rp_row *header, const char *names) {
    int best = RP_NO_COLUMN;
    size_t best_rank = SIZE_MAX;
    for (int column = 0; column < (int)header->count; column++) {
        rp_name name = rp_name_of(rp_cell(header, column));
        size_t rank = rp_name_rank(&name, names);
        if (!rank || rank >= best_rank) continue;
        best = column;
        best_rank = rank;
    }
    return best;
}

static riposte_status read_table(const collector *into, rp_pool *scratch, rp_source *source,
                                 riposte_error *error) {
    rp_table table;
    RP_TRY(rp_csv_find_header(scratch, source, 0, NULL, NULL, &table, error));
    const rp_row *header = &table.header;
    if (header->count < 2)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this is no knowledge base; give CSV with a header, "
                                          "JSON, or lines such as \"1 name field value\"");
    RP_TRY(rp_csv_read_rows(scratch, source, &table, error));
    int entity = find_column(header, entity_names);
    if (entity == RP_NO_COLUMN) entity = !rp_cell(header, 0).length; /* past pandas' index */
    int field = find_column(header, field_names), value = find_column(header, value_names);
    for (size_t i = 0; i < table.rows.count; i++) {
        const rp_row *row = &table.rows.items[i];
        source->place = row->line;
        rp_span name = rp_cell(row, entity);
        if (field != RP_NO_COLUMN && value != RP_NO_COLUMN) {
            RP_TRY(add(into, name, rp_cell(row, field), rp_cell(row, value), error));
            continue;
        }
        for (int column = 0; column < (int)row->count; column++)
            if (column != entity)
                RP_TRY(add(into, name, rp_cell(header, column), rp_cell(row, column), error));
    }
    return RIPOSTE_OK;
}

/* ---- JSON: entities as objects, listed or under their names; or facts as triples ---- */

/* A list is several values of one field, and an object's members are fields of their own. */
static riposte_status add_value(const collector *into, rp_span entity, const char *field,
                                const json_t *value, riposte_error *error) {
    const char *key;
    json_t *inner;
    json_object_foreach ((json_t *)value, key, inner)
        RP_TRY(add_value(into, entity, key, inner, error));
    for (size_t i = 0; i < json_array_size(value); i++)
        RP_TRY(add_value(into, entity, field, json_array_get(value, i), error));
    rp_digits digits;
    return add(into, entity, rp_span_of(field), rp_scalar_text(value, &digits), error);
}

static riposte_status add_triple(const collector *into, const json_t *entity, const json_t *field,
                                 const json_t *value, riposte_error *error) {
    if (!json_is_string(field) || !value)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this entry is no entity or fact; write it as "
                                          "{\"name\": \"...\", \"field\": \"value\"}");
    rp_digits digits;
    return add_value(into, rp_scalar_text(entity, &digits), json_string_value(field), value, error);
}

/* The member that names an entity; NULL for an object that holds entities instead. */
static const json_t *name_of(const json_t *record) {
    const json_t *named = rp_member(record, entity_names), *first = NULL;
    if (json_is_string(named) || json_is_number(named)) return named;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)record, key, value) {
        if (json_is_object(json_array_get(value, 0))) return NULL;
        if (!first && json_is_string(value)) first = value;
    }
    return first;
}

static riposte_status visit(void *user, json_t *record, riposte_error *error) {
    const collector *into = user;
    if (!json_is_object(record))
        return add_triple(into, json_array_get(record, 0), json_array_get(record, 1),
                          json_array_get(record, 2), error);
    const json_t *name = name_of(record), *field = rp_member(record, field_names);
    if (name && field && rp_member(record, value_names))
        return add_triple(into, name, field, rp_member(record, value_names), error);
    rp_digits digits;
    rp_span entity = rp_scalar_text(name, &digits);
    const char *key;
    json_t *value;
    json_object_foreach (record, key, value) {
        if (name && value != name) RP_TRY(add_value(into, entity, key, value, error));
        if (name) continue;
        for (size_t i = 0; i < json_array_size(value); i++)
            RP_TRY(visit(user, json_array_get(value, i), error));
        if (json_is_object(value)) RP_TRY(add_value(into, rp_span_of(key), "", value, error));
    }
    return RIPOSTE_OK;
}

static riposte_status read_content(collector *into, rp_pool *scratch, rp_buffer content,
                                   rp_source *source, riposte_error *error) {
    size_t before = into->facts->count;
    RP_TRY(rp_source_open(scratch, content, NULL, source, error));
    rp_source_plain_spaces(source);
    skip_title(source);
    if (rp_is_json(*source)) RP_TRY(rp_each_record(source, true, visit, into, error));
    else if (has_fact_lines(*source)) RP_TRY(read_lines(into, source, error));
    else RP_TRY(read_table(into, scratch, source, error));
    source->place = 0;
    if (into->facts->count > before) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT, "it holds no facts; give each entity a name and a field");
}

riposte_status rp_knowledge_read(rp_pool *pool, const char *path, rp_facts *facts,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer content;
    rp_source source;
    RP_TRY(rp_file_read(&scratch, path, RP_MOST_FILE_BYTES, &content, error));
    riposte_status status =
        read_content(&(collector){pool, facts}, &scratch, content, &source, error);
    return rp_source_locate(&source, path, status, error);
}
