/* Writing a proposed call as JSON. */
#include "task/proposals.h"

/* A value goes in bare where the logs have it so, and it is a number or a truth value. */
static json_t *json_value(const char *text, bool quoted) {
    json_t *bare = quoted ? NULL : json_loads(text, JSON_DECODE_ANY, NULL);
    return bare ? bare : json_string(text);
}

static riposte_status set_argument(rp_pool *pool, json_t *arguments, const char *name,
                                   const rp_field *field, const rp_held_value *value, bool quoted,
                                   riposte_error *error) {
    if (!value->value.key) return RIPOSTE_OK;
    const char *text = rp_spell(pool, field, value);
    RP_NEED(text);
    if (json_object_set_new(arguments, name, json_value(text, quoted)))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "the value for %s is not UTF-8; convert the dialog",
                       name);
    return RIPOSTE_OK;
}

riposte_status rp_write_call(rp_pool *pool, const rp_dialog_state *state,
                             const rp_proposal *proposal, riposte_call *call,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_schema *schema = &state->model->schema;
    const rp_tool *tool = &schema->tools.items[proposal->move];
    json_t *arguments = rp_json_keep(&scratch, json_object());
    RP_NEED(arguments);
    for (size_t i = 0; i < tool->argument_count; i++) {
        const rp_field *field = &schema->fields.items[tool->arguments[i].slot];
        RP_TRY(set_argument(&scratch, arguments, field->name, field, &proposal->values[i],
                            tool->arguments[i].quoted, error));
    }
    for (size_t i = 0; i < state->extra_count; i++)
        RP_TRY(set_argument(&scratch, arguments, state->extras[i].name, NULL,
                            state->beliefs[schema->slot_count + i].values, true, error));
    *call = (riposte_call){.name = tool->name, .arguments = rp_json_text(pool, arguments)};
    RP_NEED(call->arguments);
    return RIPOSTE_OK;
}
