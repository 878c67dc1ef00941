#include "task/census.h"

static riposte_status find_field(rp_census *census, rp_span name, uint64_t key, uint32_t *field,
                                 riposte_error *error) {
    RP_TRY(rp_numbering_add(census->pool, &census->field_keys, key, field, error));
    if (*field == census->fields.count)
        RP_PUSH(census->pool, census->fields, (rp_counted_field){name});
    return RIPOSTE_OK;
}

/* `transcript` is NULL for the knowledge base. */
static riposte_status count_value(rp_census *census, uint32_t field, rp_value value,
                                  const rp_transcript *transcript, bool called,
                                  riposte_error *error) {
    uint32_t key;
    if (!value.key) return RIPOSTE_OK;
    RP_TRY(rp_numbering_add(census->pool, &census->value_keys, value.key, &key, error));
    if (key == census->first_values.count) RP_PUSH(census->pool, census->first_values, RP_ABSENT);
    uint32_t *first = &census->first_values.items[key], at = *first;
    while (at != RP_ABSENT && census->values.items[at].field != field)
        at = census->values.items[at].next;
    if (at == RP_ABSENT) {
        RP_PUSH(census->pool, census->values, (rp_counted_value){value, field, *first});
        at = *first = (uint32_t)census->values.count - 1;
    }
    rp_counted_value *counted = &census->values.items[at];
    rp_counted_field *owner = &census->fields.items[field];
    if (!transcript) {
        counted->listed = owner->listed = true;
        return RIPOSTE_OK;
    }
    if (called && !counted->calls++) counted->value = value; /* as calls spell it */
    rp_tally_add(&counted->dialogs, transcript);
    rp_tally_add(&owner->dialogs, transcript);
    return RIPOSTE_OK;
}

static riposte_status count_knowledge(rp_census *census, const rp_facts *knowledge,
                                      riposte_error *error) {
    const char *last = "";
    for (size_t i = 0; knowledge && i < knowledge->count; i++) {
        const rp_fact *fact = &knowledge->items[i];
        uint32_t field;
        if (strcmp(fact->entity, last) != 0) {
            RP_TRY(find_field(census, rp_span_of(RP_ENTITY_FIELD), rp_key_of(RP_ENTITY_FIELD),
                              &field, error));
            RP_TRY(count_value(census, field, rp_value_of(rp_span_of(fact->entity)), NULL, false,
                               error));
            last = fact->entity;
        }
        RP_TRY(find_field(census, rp_span_of(fact->field), rp_key_of(fact->field), &field, error));
        RP_TRY(
            count_value(census, field, rp_value_of(rp_span_of(fact->value)), NULL, false, error));
    }
    return RIPOSTE_OK;
}

static riposte_status find_tool(rp_census *census, rp_span name, rp_counted_tool **tool,
                                riposte_error *error) {
    uint32_t number;
    RP_TRY(
        rp_numbering_add(census->pool, &census->tool_keys, rp_value_of(name).key, &number, error));
    if (number == census->tools.count)
        RP_PUSH(census->pool, census->tools, (rp_counted_tool){name});
    *tool = &census->tools.items[number];
    return RIPOSTE_OK;
}

static riposte_status count_argument(rp_census *census, rp_counted_tool *tool, uint32_t field,
                                     const rp_cell *cell, riposte_error *error) {
    uint32_t at;
    RP_TRY(rp_numbering_add(census->pool, &tool->fields, field, &at, error));
    if (at == tool->arguments.count)
        RP_PUSH(census->pool, tool->arguments,
                (rp_counted_argument){field, .path = cell->path ? cell->path : ""});
    tool->arguments.items[at].count++;
    tool->arguments.items[at].quoted += cell->quoted;
    return RIPOSTE_OK;
}

static riposte_status count_cells(rp_census *census, const rp_transcript *transcript,
                                  const rp_step *step, riposte_error *error) {
    rp_counted_tool *tool = NULL;
    if (step->type == RP_CALL_STEP) {
        RP_TRY(find_tool(census, step->text, &tool, error));
        tool->calls++;
    }
    for (uint32_t at = step->own_cells.from, field; at < step->own_cells.to; at++) {
        const rp_cell *cell = &transcript->cells.items[at];
        RP_TRY(find_field(census, cell->name, cell->name_key, &field, error));
        RP_TRY(count_value(census, field, cell->value, transcript, tool, error));
        census->fields.items[field].slot |= tool && !cell->path;
        if (tool) RP_TRY(count_argument(census, tool, field, cell, error));
    }
    return RIPOSTE_OK;
}

/* ---- Calls written as text, whose values have a place but no name ---- */

typedef struct {
    const rp_transcript *transcript;
    const rp_step *step;
    rp_span *values; /* NULL for one with an odd number of them */
} text_call;

typedef RP_ARRAY(text_call) text_calls;

static riposte_status split_calls(rp_census *census, const rp_schema *phrases, text_calls *calls,
                                  size_t *arity, riposte_error *error) {
    size_t lengths[RP_MOST_SLOTS + 1] = {0};
    rp_span values[RP_MOST_SLOTS];
    *arity = 0;
    for (size_t i = 0; i < calls->count; i++) {
        size_t length = rp_split_call(phrases, calls->items[i].step, 0, values);
        if (++lengths[length] > lengths[*arity]) *arity = length;
    }
    for (text_call *call = calls->items; call < calls->items + calls->count; call++) {
        if (rp_split_call(phrases, call->step, *arity, values) != *arity) continue;
        RP_NEW(census->pool, call->values, *arity);
        memcpy(call->values, values, *arity * sizeof *values);
    }
    return RIPOSTE_OK;
}

/* The field that holds most of the values at a place, or a new one. */
static riposte_status name_place(rp_census *census, const rp_counted_tool *tool,
                                 const text_calls *calls, size_t place, uint32_t *field,
                                 riposte_error *error) {
    size_t *votes, most = calls->count / 4;
    RP_NEW(census->pool, votes, census->fields.count);
    for (size_t i = 0; i < calls->count; i++) {
        if (!calls->items[i].values) continue;
        uint64_t key = rp_value_of(calls->items[i].values[place]).key;
        uint32_t named = rp_numbering_find(&census->field_keys, key);
        uint32_t at = rp_numbering_find(&census->value_keys, key);
        if (named != RP_ABSENT) votes[named]++;
        for (at = at == RP_ABSENT ? at : census->first_values.items[at]; at != RP_ABSENT;
             at = census->values.items[at].next)
            votes[census->values.items[at].field]++;
    }
    for (size_t i = 0; i < place; i++) votes[tool->arguments.items[i].field] = 0;
    *field = RP_ABSENT;
    for (uint32_t i = 0; i < census->fields.count; i++)
        if (votes[i] > most) most = votes[ *field = i];
    if (*field != RP_ABSENT) return RIPOSTE_OK;
    const char *name = rp_pool_format(census->pool, "%.*s_%zu", RP_SHOW(tool->name), place + 1);
    RP_NEED(name);
    return find_field(census, rp_span_of(name), rp_key_of(name), field, error);
}

/* A field's own name in the place of its value leaves it open. */
static riposte_status count_place(rp_census *census, rp_counted_tool *tool, const text_calls *calls,
                                  size_t place, riposte_error *error) {
    rp_counted_argument argument = {.path = ""};
    RP_TRY(name_place(census, tool, calls, place, &argument.field, error));
    census->fields.items[argument.field].slot = true;
    tool->calls = 0;
    for (const text_call *call = calls->items; call < calls->items + calls->count; call++) {
        if (!call->values) continue;
        tool->calls++;
        rp_value value = rp_value_of(call->values[place]);
        if (value.key == census->field_keys.keys.items[argument.field]) argument.blank = value.text;
        else {
            argument.quoted = ++argument.count;
            RP_TRY(count_value(census, argument.field, value, call->transcript, true, error));
        }
    }
    RP_PUSH(census->pool, tool->arguments, argument);
    return RIPOSTE_OK;
}

static riposte_status count_text_tool(rp_census *census, const rp_task_corpus *corpus,
                                      const rp_schema *phrases, uint64_t key,
                                      riposte_error *error) {
    text_calls calls = {0};
    rp_span name = {0}, word;
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count;
             step++) {
            if (step->type != RP_SPEECH_STEP || rp_opening_key(step, &word) != key) continue;
            name = word;
            RP_PUSH(census->pool, calls, (text_call){dialog, step});
        }
    if (!calls.count || rp_numbering_find(&census->tool_keys, key) != RP_ABSENT) return RIPOSTE_OK;
    rp_counted_tool *tool;
    size_t arity;
    RP_TRY(find_tool(census, name, &tool, error));
    tool->textual = true;
    RP_TRY(split_calls(census, phrases, &calls, &arity, error));
    for (size_t place = 0; place < arity; place++)
        RP_TRY(count_place(census, tool, &calls, place, error));
    return RIPOSTE_OK;
}

static riposte_status count_text_calls(rp_census *census, const rp_task_corpus *corpus,
                                       riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_schema phrases = rp_schema_empty(&pool);
    rp_numbering known = {0}, openings = {0};
    uint32_t number;
    for (size_t i = 0; i < census->fields.count; i++)
        RP_TRY(rp_numbering_add(&pool, &known, census->field_keys.keys.items[i], &number, error));
    for (size_t i = 0; i < census->values.count; i++) {
        rp_value value = census->values.items[i].value;
        RP_TRY(rp_numbering_add(&pool, &known, value.key, &number, error));
        if (!memchr(value.text.text, ' ', value.text.length)) continue;
        const char *text = rp_pool_copy(&pool, value.text.text, value.text.length);
        RP_NEED(text);
        RP_TRY(rp_schema_add_meaning(&phrases, text, NULL, 0, error));
    }
    RP_TRY(rp_find_text_calls(&pool, corpus, &known, &openings, &(size_t){0}, error));
    for (size_t i = 0; i < openings.keys.count; i++)
        RP_TRY(count_text_tool(census, corpus, &phrases, openings.keys.items[i], error));
    return RIPOSTE_OK;
}

riposte_status rp_take_census(rp_pool *pool, const rp_task_corpus *corpus,
                              const rp_facts *knowledge, rp_census *census, riposte_error *error) {
    *census = (rp_census){pool};
    RP_TRY(count_knowledge(census, knowledge, error));
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (size_t i = 0; i < dialog->step_count; i++)
            RP_TRY(count_cells(census, dialog, &dialog->steps[i], error));
    return census->tools.count ? RIPOSTE_OK : count_text_calls(census, corpus, error);
}
