#include "logs/flat.h"

static riposte_status append_cell(rp_pool *pool, rp_buffer *cells, rp_span text,
                                  riposte_error *error) {
    RP_TRY(rp_buffer_append(pool, cells, text.text, text.length, error));
    cells->count++; /* keeps the NUL */
    return RIPOSTE_OK;
}

static riposte_status add_cell(rp_pool *pool, rp_flat *flat, const json_t *value,
                               riposte_error *error) {
    uint32_t column;
    RP_TRY(rp_lexicon_add(pool, &flat->keys, flat->key.items, flat->key.count, &column, error));
    if (column == RP_MOST_COLUMNS) return rp_refuse_width(error);
    if (column == flat->table.header.count) {
        RP_TRY(append_cell(pool, &flat->header, rp_span_of(flat->key.items), error));
        flat->table.header = (rp_row){flat->header.items, column + 1, 0};
    }
    while (flat->starts.count <= column) RP_PUSH(pool, flat->starts, 0);
    flat->starts.items[column] = flat->texts.count;
    rp_digits digits;
    return append_cell(pool, &flat->texts, rp_scalar_text(value, &digits), error);
}

static riposte_status add_members(rp_pool *pool, rp_flat *flat, const json_t *object,
                                  riposte_error *error) {
    size_t outer = flat->key.count;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        flat->key.count = outer;
        RP_TRY(rp_buffer_format(pool, &flat->key, error, "%s%s", outer ? " " : "", key));
        if (json_is_object(value) && !outer) RP_TRY(add_members(pool, flat, value, error));
        else RP_TRY(add_cell(pool, flat, value, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_flat_add(rp_pool *pool, rp_flat *flat, const json_t *record, uint32_t line,
                           riposte_error *error) {
    if (!json_is_object(record))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this record is not an object like the first; remove it");
    flat->key.count = flat->texts.count = flat->row.count = flat->starts.count = 0;
    RP_TRY(append_cell(pool, &flat->texts, rp_span_of(""), error));
    RP_TRY(add_members(pool, flat, record, error));
    if (!flat->starts.count) return RIPOSTE_OK;
    for (size_t i = 0; i < flat->starts.count; i++)
        RP_TRY(append_cell(pool, &flat->row, rp_span_of(flat->texts.items + flat->starts.items[i]),
                           error));
    const char *cells = rp_pool_copy(pool, flat->row.items, flat->row.count);
    RP_NEED(cells);
    RP_PUSH(pool, flat->table.rows, (rp_row){cells, (uint32_t)flat->starts.count, line});
    return RIPOSTE_OK;
}
