#include "task/schema.h"

#include "base/stored.h"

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

riposte_status rp_schema_add_meaning(rp_schema *schema, const char *value, const char *alias,
                                     uint32_t kind, riposte_error *error) {
    rp_span text = rp_whole(alias ? alias : value);
    uint32_t phrase = RP_ABSENT;
    uint64_t key = 0;
    rp_term term;
    for (size_t at = 0, terms = 0; rp_next_term(text, &at, &term);) {
        if (term.shape == RP_TERM_MARK) continue;
        if (++terms > MOST_PHRASE_TERMS) return RIPOSTE_OK;
        key = rp_join(key, term.hash);
        RP_TRY(rp_numbering_add(schema->pool, &schema->phrases, key, &phrase, error));
        if (phrase == schema->first_meanings.count)
            RP_PUSH(schema->pool, schema->first_meanings, RP_ABSENT);
    }
    if (phrase == RP_ABSENT) return RIPOSTE_OK;
    rp_meaning meaning = {
        {alias ? rp_key_of(value) : key, rp_whole(value)}, alias, kind, RP_ABSENT};
    RP_RESERVE(schema->pool, schema->meanings, schema->meanings.count + 1);
    uint32_t *link = &schema->first_meanings.items[phrase];
    for (; *link != RP_ABSENT; link = &schema->meanings.items[*link].next) {
        const rp_meaning *known = &schema->meanings.items[*link];
        if (known->kind == kind && known->value.key == meaning.value.key) return RIPOSTE_OK;
    }
    *link = (uint32_t)schema->meanings.count;
    schema->meanings.items[schema->meanings.count++] = meaning;
    return RIPOSTE_OK;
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

static json_t *pack_tool(const rp_tool *tool) {
    json_t *arguments = json_array();
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        rp_json_push(&arguments,
                     json_pack("[ibbs]", argument->slot, argument->required, argument->quoted,
                               argument->blank ? argument->blank : ""));
    }
    return json_pack("[sbbo]", tool->name, tool->textual, tool->confirmed, arguments);
}

static json_t *pack_value(rp_value value) {
    return value.key ? json_stringn(value.text.text, value.text.length) : json_string("");
}

static json_t *pack_layout(const rp_schema *schema) {
    json_t *fields = json_array(), *tools = json_array();
    for (size_t i = 0; i < schema->fields.count; i++) {
        const rp_field *field = &schema->fields.items[i];
        rp_json_push(&fields, json_pack("[siiiibbooo]", field->name, field->form, field->kind,
                                        field->spelling, field->order, field->listed, field->closed,
                                        pack_value(field->usual), pack_value(field->truths[0]),
                                        pack_value(field->truths[1])));
    }
    for (size_t i = 0; i < schema->tools.count; i++)
        rp_json_push(&tools, pack_tool(&schema->tools.items[i]));
    return json_pack("{si so so s[iii]}", "slots", (int)schema->slot_count, "fields", fields,
                     "tools", tools, "calendar", schema->calendar.year, schema->calendar.month,
                     schema->calendar.day);
}

riposte_status rp_schema_save(const rp_schema *schema, const rp_section *out,
                              riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t count = schema->meanings.count;
    const char **phrases;
    uint32_t *kinds;
    RP_NEW(&pool, phrases, 2 * count);
    RP_NEW(&pool, kinds, count);
    for (size_t i = 0; i < count; i++) {
        const rp_meaning *meaning = &schema->meanings.items[i];
        phrases[2 * i] = meaning->value.text.text;
        phrases[2 * i + 1] = meaning->alias ? meaning->alias : "";
        kinds[i] = meaning->kind;
    }
    RP_TRY(rp_section_put_json(out, "layout", pack_layout(schema), error));
    RP_TRY(rp_section_put_strings(out, "values", phrases, 2 * count, error));
    RP_TRY(rp_put_vector(out, "kinds", RP_U32, kinds, count, error));
    RP_TRY(rp_put_keys(out, "plain_words", &schema->plain_words, error));
    RP_TRY(rp_put_keys(out, "name_words", &schema->name_words, error));
    return rp_numerals_save(&schema->numerals, out, error);
}

static riposte_status load_field(const rp_section *in, json_t *packed, rp_schema *schema,
                                 riposte_error *error) {
    const char *name, *usual, *truths[2];
    int form, kind, spelling, order, listed, closed;
    if (json_unpack(packed, "[siiiibbsss]", &name, &form, &kind, &spelling, &order, &listed,
                    &closed, &usual, &truths[0], &truths[1]) ||
        (unsigned)form >= RP_FORM_COUNT || (size_t)kind > schema->fields.count ||
        (unsigned)spelling > RP_AS_TITLE || order < -100 || order > 100)
        return RP_DAMAGED(in, "layout");
    rp_field field = {name,  form,   kind,   spelling,
                      order, listed, closed, rp_value_of(rp_whole(usual))};
    for (size_t i = 0; i < 2; i++) field.truths[i] = rp_value_of(rp_whole(truths[i]));
    return rp_schema_add_field(schema, field, error);
}

static riposte_status load_tool(const rp_section *in, json_t *packed, rp_schema *schema,
                                riposte_error *error) {
    const char *name, *blank;
    int textual, confirmed, slot, required, quoted;
    json_t *arguments;
    if (json_unpack(packed, "[sbbo]", &name, &textual, &confirmed, &arguments) ||
        json_array_size(arguments) > schema->slot_count)
        return RP_DAMAGED(in, "layout");
    rp_tool tool = {name, NULL, json_array_size(arguments), textual, confirmed};
    RP_NEW(schema->pool, tool.arguments, tool.argument_count);
    for (size_t i = 0; i < tool.argument_count; i++) {
        if (json_unpack(json_array_get(arguments, i), "[ibbs]", &slot, &required, &quoted,
                        &blank) ||
            (size_t)slot >= schema->slot_count)
            return RP_DAMAGED(in, "layout");
        tool.arguments[i] = (rp_argument){slot, required, quoted, blank};
    }
    return rp_schema_add_tool(schema, tool, error);
}

static riposte_status load_layout(const rp_section *in, rp_schema *schema, riposte_error *error) {
    json_t *layout, *fields, *tools;
    int slots;
    rp_day *calendar = &schema->calendar;
    RP_TRY(rp_section_get_json(in, "layout", &layout, error));
    if (json_unpack(layout, "{si so so s[iii]}", "slots", &slots, "fields", &fields, "tools",
                    &tools, "calendar", &calendar->year, &calendar->month, &calendar->day) ||
        (size_t)slots > RP_MIN(json_array_size(fields), (size_t)RP_MOST_SLOTS) ||
        json_array_size(tools) > RP_MOST_TOOLS || (unsigned)calendar->year > 9999 ||
        (unsigned)calendar->month > 12 || (unsigned)calendar->day > 31)
        return RP_DAMAGED(in, "layout");
    schema->slot_count = (size_t)slots;
    for (size_t i = 0; i < json_array_size(fields); i++)
        RP_TRY(load_field(in, json_array_get(fields, i), schema, error));
    for (size_t i = 0; i < json_array_size(tools); i++)
        RP_TRY(load_tool(in, json_array_get(tools, i), schema, error));
    return RIPOSTE_OK;
}

riposte_status rp_schema_load(const rp_section *in, rp_schema *schema, riposte_error *error) {
    *schema = rp_schema_empty(in->store->pool);
    RP_TRY(load_layout(in, schema, error));
    const char **phrases;
    const uint32_t *kinds;
    size_t count;
    RP_TRY(rp_section_get_strings(in, "values", &phrases, &count, error));
    RP_TRY(rp_get_indices(in, "kinds", count / 2, schema->fields.count, &kinds, error));
    for (size_t i = 0; i < count / 2; i++) {
        const char *alias = phrases[2 * i + 1];
        RP_TRY(
            rp_schema_add_meaning(schema, phrases[2 * i], *alias ? alias : NULL, kinds[i], error));
    }
    RP_TRY(rp_get_keys(in, "plain_words", &schema->plain_words, error));
    RP_TRY(rp_get_keys(in, "name_words", &schema->name_words, error));
    return rp_numerals_load(in, &schema->numerals, error);
}
