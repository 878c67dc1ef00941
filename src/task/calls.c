/* Writing a proposed call as JSON. */
#include "task/codes.h"
#include "task/paths.h"
#include "task/proposals.h"

#include <errno.h>

/* A value goes in bare where the logs have it so, and it is a number or a truth value. */
static riposte_status set_argument(rp_pool *pool, json_t *arguments, const char *path,
                                   const rp_field *field, const rp_held_value *value, bool quoted,
                                   riposte_error *error) {
    if (!value->value.key) return RIPOSTE_OK;
    const char *text = rp_spell(pool, field, value);
    RP_NEED(text);
    if (field && field->traits & RP_OPENS_WITH_HASH && *text != '#')
        RP_NEED(text = rp_pool_format(pool, "#%s", text));
    json_t *made = NULL;
    if (!quoted) RP_TRY(rp_json_parse(pool, text, strlen(text), JSON_DECODE_ANY, &made, error));
    errno = 0;
    if (rp_set_at_path(arguments, path, made ? json_incref(made) : json_string(text)))
        return RIPOSTE_OK;
    RP_NEED(errno != ENOMEM);
    return RP_FAIL(RIPOSTE_BAD_INPUT, "the value for %s is not UTF-8; convert the dialog",
                   field ? field->name : path);
}

static riposte_status set_timestamp(rp_pool *pool, json_t *arguments, const char *path, rp_span day,
                                    rp_span time, riposte_error *error) {
    const char *mark = strchr(path, RP_STAMP_MARK),
               *place = rp_pool_copy(pool, path, (size_t)(mark - path));
    const char *text =
        rp_pool_format(pool, "%.*s%c%.*s%s", RP_SHOW(day), mark[1], RP_SHOW(time), mark + 2);
    RP_NEED(place && text);
    return set_argument(pool, arguments, place, NULL,
                        &(rp_held_value){rp_value_of(rp_span_of(text))}, true, error);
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
        const char *path = *tool->arguments[i].path ? tool->arguments[i].path : field->name;
        const rp_held_value *own = &proposal->values[i],
                            *day = &proposal->values[rp_day_argument(tool, i)];
        if (day != own && own->value.key && day->value.key)
            RP_TRY(
                set_timestamp(&scratch, arguments, path, day->value.text, own->value.text, error));
        if (strchr(path, RP_STAMP_MARK)) continue;
        RP_TRY(set_argument(&scratch, arguments, path, field, &proposal->values[i],
                            tool->arguments[i].quoted, error));
    }
    for (size_t i = 0; i < state->extra_count; i++)
        RP_TRY(set_argument(&scratch, arguments, state->extras[i].name, NULL,
                            state->beliefs[schema->slot_count + i].values, true, error));
    rp_close_lists(arguments);
    *call = (riposte_call){.name = tool->name, .arguments = rp_json_text(pool, arguments)};
    RP_NEED(call->arguments);
    return RIPOSTE_OK;
}
