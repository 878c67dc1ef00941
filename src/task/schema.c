#include "task/schema.h"

enum { MOST_PHRASE_TERMS = 24 };

static riposte_status add_name(rp_schema *schema, rp_numbering *keys, const char **name,
                               riposte_error *error) {
    uint32_t number;
    size_t before = keys->keys.count;
    RP_TRY(rp_numbering_add(schema->pool, keys, rp_key_of(*name), &number, error));
    if (number < before)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "\"%s\" differs from another name only in capitals or marks; rename one",
                       *name);
    RP_NEED(*name = rp_pool_string(schema->pool, *name));
    return RIPOSTE_OK;
}

riposte_status rp_schema_add_field(rp_schema *schema, rp_field field, riposte_error *error) {
    RP_TRY(add_name(schema, &schema->field_keys, &field.name, error));
    if (field.form != RP_FORM_TEXT && field.form != RP_FORM_FLAG)
        schema->form_kinds[field.form] = field.kind;
    RP_PUSH(schema->pool, schema->fields, field);
    return RIPOSTE_OK;
}

riposte_status rp_schema_add_tool(rp_schema *schema, rp_tool tool, riposte_error *error) {
    RP_TRY(add_name(schema, &schema->tool_keys, &tool.name, error));
    RP_PUSH(schema->pool, schema->tools, tool);
    return RIPOSTE_OK;
}

riposte_status rp_schema_add_phrase(rp_schema *schema, uint64_t key, const rp_meaning *meaning,
                                    riposte_error *error) {
    uint32_t phrase;
    RP_TRY(rp_numbering_add(schema->pool, &schema->phrases, key, &phrase, error));
    if (phrase == schema->first_meanings.count)
        RP_PUSH(schema->pool, schema->first_meanings, RP_ABSENT);
    if (!meaning) return RIPOSTE_OK;
    RP_RESERVE(schema->pool, schema->meanings, schema->meanings.count + 1);
    uint32_t *link = &schema->first_meanings.items[phrase];
    for (; *link != RP_ABSENT; link = &schema->meanings.items[*link].next) {
        const rp_meaning *known = &schema->meanings.items[*link];
        if (known->kind == meaning->kind && known->value.key == meaning->value.key)
            return RIPOSTE_OK;
    }
    *link = (uint32_t)schema->meanings.count;
    schema->meanings.items[schema->meanings.count++] = *meaning;
    return RIPOSTE_OK;
}

riposte_status rp_schema_add_meaning(rp_schema *schema, const char *value, const char *alias,
                                     uint32_t kind, riposte_error *error) {
    rp_span text = rp_span_of(alias ? alias : value);
    uint64_t key = 0;
    rp_term term;
    for (size_t at = 0, terms = 0; rp_next_term(text, &at, &term);) {
        if (term.shape == RP_TERM_MARK) continue;
        if (++terms > MOST_PHRASE_TERMS) return RIPOSTE_OK;
        RP_TRY(rp_schema_add_phrase(schema, key = rp_join(key, term.hash), NULL, error));
    }
    rp_meaning meaning = {
        {alias ? rp_key_of(value) : key, rp_span_of(value)}, alias != NULL, kind, RP_ABSENT};
    return key ? rp_schema_add_phrase(schema, key, &meaning, error) : RIPOSTE_OK;
}

bool rp_is_alone(const rp_schema *schema, uint32_t slot) {
    for (uint32_t other = 0; other < schema->slot_count; other++)
        if (other != slot && schema->fields.items[other].kind == schema->fields.items[slot].kind)
            return false;
    return true;
}

const rp_argument *rp_tool_argument(const rp_tool *tool, uint32_t slot) {
    for (size_t i = 0; i < tool->argument_count; i++)
        if (tool->arguments[i].slot == slot) return &tool->arguments[i];
    return NULL;
}
