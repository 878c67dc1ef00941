/* A schema in the model file. */
#include "base/stored.h"
#include "task/personal.h"
#include "task/schema.h"

enum { PLAIN, SEALED, ALIAS, VALUE_FORMS };

static json_t *pack_tool(const rp_tool *tool) {
    json_t *arguments = json_array();
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_argument *argument = &tool->arguments[i];
        rp_json_push(&arguments,
                     json_pack("[ibbss]", argument->slot, argument->required, argument->quoted,
                               argument->blank ? argument->blank : "", argument->path));
    }
    return json_pack("[sbbbo]", tool->name, tool->textual, tool->confirmed, tool->opaque,
                     arguments);
}

static json_t *pack_value(rp_value value) {
    return value.key ? json_stringn(value.text.text, value.text.length) : json_string("");
}

static json_t *pack_layout(const rp_schema *schema) {
    json_t *fields = json_array(), *tools = json_array();
    for (size_t i = 0; i < schema->fields.count; i++) {
        const rp_field *field = &schema->fields.items[i];
        rp_json_push(&fields,
                     json_pack("[siiiiibbooo]", field->name, field->form, field->kind,
                               field->spelling, field->traits, field->order, field->listed,
                               field->closed, pack_value(field->usual),
                               pack_value(field->truths[0]), pack_value(field->truths[1])));
    }
    for (size_t i = 0; i < schema->tools.count; i++)
        rp_json_push(&tools, pack_tool(&schema->tools.items[i]));
    return json_pack("{si si so so s[iii]}", "dialogs", (int)schema->dialog_count, "slots",
                     (int)schema->slot_count, "fields", fields, "tools", tools, "calendar",
                     schema->calendar.year, schema->calendar.month, schema->calendar.day);
}

/* An alias is stored with its value. Any other value is sealed, if it can be. */
static riposte_status save_meanings(const rp_schema *schema, const rp_section *out,
                                    riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t count = schema->meanings.count;
    const char **texts;
    uint32_t *kinds, *phrases, *forms;
    RP_NEW(&pool, texts, count);
    RP_NEW(&pool, kinds, count);
    RP_NEW(&pool, phrases, count);
    RP_NEW(&pool, forms, count);
    for (uint32_t phrase = 0; phrase < schema->first_meanings.count; phrase++)
        for (uint32_t i = schema->first_meanings.items[phrase]; i != RP_ABSENT;
             i = schema->meanings.items[i].next) {
            const rp_meaning *meaning = &schema->meanings.items[i];
            if (!meaning->alias)
                RP_TRY(rp_outline(&pool, meaning->value.text.text, &texts[i], error));
            forms[i] = texts[i] ? SEALED : meaning->alias ? ALIAS : PLAIN;
            if (!texts[i]) texts[i] = meaning->value.text.text;
            kinds[i] = meaning->kind;
            phrases[i] = phrase;
        }
    RP_TRY(rp_put_keys(out, "phrases", &schema->phrases, error));
    RP_TRY(rp_section_put_strings(out, "values", texts, count, error));
    RP_TRY(rp_put_vector(out, "value_phrases", RP_U32, phrases, count, error));
    RP_TRY(rp_put_vector(out, "value_forms", RP_U32, forms, count, error));
    return rp_put_vector(out, "kinds", RP_U32, kinds, count, error);
}

riposte_status rp_schema_save(const rp_schema *schema, const rp_section *out,
                              riposte_error *error) {
    RP_TRY(rp_section_put_json(out, "layout", pack_layout(schema), error));
    RP_TRY(save_meanings(schema, out, error));
    RP_TRY(rp_put_keys(out, "plain_words", &schema->plain_words, error));
    RP_TRY(rp_put_vector(out, "word_dialogs", RP_U32, schema->word_dialogs,
                         schema->plain_words.keys.count, error));
    RP_TRY(rp_put_keys(out, "name_words", &schema->name_words, error));
    return rp_numerals_save(&schema->numerals, out, error);
}

static riposte_status load_field(const rp_section *in, json_t *packed, rp_schema *schema,
                                 riposte_error *error) {
    const char *name, *usual, *truths[2];
    int form, kind, spelling, traits, order, listed, closed;
    if (json_unpack(packed, "[siiiiibbsss]", &name, &form, &kind, &spelling, &traits, &order,
                    &listed, &closed, &usual, &truths[0], &truths[1]) ||
        (unsigned)form >= RP_FORM_COUNT || (size_t)kind > schema->fields.count ||
        (unsigned)spelling > RP_AS_TITLE || order < -100 || order > 100)
        return RP_DAMAGED(in, "layout");
    rp_field field = {name,     form,   kind,
                      spelling, traits, order,
                      listed,   closed, .usual = rp_value_of(rp_span_of(usual))};
    for (size_t i = 0; i < 2; i++) field.truths[i] = rp_value_of(rp_span_of(truths[i]));
    return rp_schema_add_field(schema, field, error);
}

static riposte_status load_tool(const rp_section *in, json_t *packed, rp_schema *schema,
                                riposte_error *error) {
    const char *name, *blank, *path;
    int textual, confirmed, opaque, slot, required, quoted;
    json_t *arguments;
    if (json_unpack(packed, "[sbbbo]", &name, &textual, &confirmed, &opaque, &arguments) ||
        json_array_size(arguments) > schema->slot_count)
        return RP_DAMAGED(in, "layout");
    rp_tool tool = {name, NULL, json_array_size(arguments), textual, confirmed, opaque};
    RP_NEW(schema->pool, tool.arguments, tool.argument_count);
    for (size_t i = 0; i < tool.argument_count; i++) {
        if (json_unpack(json_array_get(arguments, i), "[ibbss]", &slot, &required, &quoted, &blank,
                        &path) ||
            (size_t)slot >= schema->slot_count)
            return RP_DAMAGED(in, "layout");
        tool.arguments[i] = (rp_argument){slot, required, quoted, blank, path};
    }
    return rp_schema_add_tool(schema, tool, error);
}

static riposte_status load_layout(const rp_section *in, rp_schema *schema, riposte_error *error) {
    json_t *layout, *fields, *tools;
    int dialogs, slots;
    rp_day *calendar = &schema->calendar;
    RP_TRY(rp_section_get_json(in, "layout", &layout, error));
    if (json_unpack(layout, "{si si so so s[iii]}", "dialogs", &dialogs, "slots", &slots, "fields",
                    &fields, "tools", &tools, "calendar", &calendar->year, &calendar->month,
                    &calendar->day) ||
        dialogs < 1 || (size_t)slots > RP_MIN(json_array_size(fields), (size_t)RP_MOST_SLOTS) ||
        json_array_size(tools) > RP_MOST_TOOLS || (unsigned)calendar->year > 9999 ||
        (unsigned)calendar->month > 12 || (unsigned)calendar->day > 31)
        return RP_DAMAGED(in, "layout");
    schema->dialog_count = (uint32_t)dialogs;
    schema->slot_count = (size_t)slots;
    for (size_t i = 0; i < json_array_size(fields); i++)
        RP_TRY(load_field(in, json_array_get(fields, i), schema, error));
    for (size_t i = 0; i < json_array_size(tools); i++)
        RP_TRY(load_tool(in, json_array_get(tools, i), schema, error));
    return RIPOSTE_OK;
}

static riposte_status load_meanings(const rp_section *in, rp_schema *schema, riposte_error *error) {
    const char **texts;
    const uint32_t *kinds, *phrases, *forms;
    size_t count;
    RP_TRY(rp_get_keys(in, "phrases", &schema->phrases, error));
    size_t phrase_count = schema->phrases.keys.count;
    while (schema->first_meanings.count < phrase_count)
        RP_PUSH(schema->pool, schema->first_meanings, RP_ABSENT);
    RP_TRY(rp_section_get_strings(in, "values", &texts, &count, error));
    RP_TRY(rp_get_indices(in, "value_phrases", count, phrase_count, &phrases, error));
    RP_TRY(rp_get_indices(in, "value_forms", count, VALUE_FORMS, &forms, error));
    RP_TRY(rp_get_indices(in, "kinds", count, schema->fields.count, &kinds, error));
    for (size_t i = 0; i < count; i++) {
        uint64_t key = schema->phrases.keys.items[phrases[i]];
        rp_meaning meaning = {{forms[i] == ALIAS ? rp_key_of(texts[i]) : key, rp_span_of(texts[i])},
                              forms[i] == ALIAS,
                              kinds[i],
                              RP_ABSENT,
                              forms[i] == SEALED};
        RP_TRY(rp_schema_add_phrase(schema, key, &meaning, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_schema_load(const rp_section *in, rp_schema *schema, riposte_error *error) {
    *schema = rp_schema_empty(in->store->pool);
    RP_TRY(load_layout(in, schema, error));
    RP_TRY(load_meanings(in, schema, error));
    RP_TRY(rp_get_keys(in, "plain_words", &schema->plain_words, error));
    RP_TRY(rp_get_vector(in, "word_dialogs", RP_U32, schema->plain_words.keys.count,
                         &schema->word_dialogs, error));
    RP_TRY(rp_get_keys(in, "name_words", &schema->name_words, error));
    return rp_numerals_load(in, &schema->numerals, error);
}
