#include "logs/calls.h"

/* The arguments are an object, or a string that holds one. */
static riposte_status read_arguments(rp_reader *reader, rp_calls *calls, const json_t *given,
                                     const char **arguments, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_span text = rp_span_trim(rp_string_span(given));
    *arguments = "{}";
    if (!given || (json_is_string(given) && !text.length)) return RIPOSTE_OK;
    if (text.length) {
        json_t *parsed;
        RP_TRY(rp_json_parse(&scratch, text.text, text.length, 0, &parsed, error));
        given = parsed;
    }
    if (!json_is_object(given)) {
        rp_reader_note(reader, RP_DROPPED_ARGUMENTS);
        calls->damaged = true;
        return RIPOSTE_OK;
    }
    if (!text.length) {
        RP_NEED(text.text = rp_json_text(&scratch, given));
        text.length = strlen(text.text);
    }
    return rp_reader_copy(reader, text, arguments, error);
}

static void close_call(rp_calls *calls, size_t index) {
    calls->open_count--;
    memmove(&calls->open[index], &calls->open[index + 1],
            (calls->open_count - index) * sizeof *calls->open);
}

static riposte_status read_call(rp_reader *reader, rp_calls *calls, const json_t *value,
                                riposte_error *error) {
    const json_t *function = rp_member(value, "function");
    if (!json_is_object(function)) function = value;
    rp_span name = rp_span_trim(rp_string_span(rp_member(function, "name toolname")));
    if (!name.length)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a tool call has no name; write it as {\"function\": "
                                          "{\"name\": \"...\", \"arguments\": \"{...}\"}}");
    if (calls->fresh_count == RP_MOST_OPEN_CALLS)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "a message has more than the limit of %d tool calls; "
                       "split it",
                       RP_MOST_OPEN_CALLS);
    rp_digits digits;
    rp_span id = rp_scalar_text(rp_member(value, "callid toolcallid tooluseid id"), &digits);
    riposte_call call = {0};
    calls->made++;
    if (id.length) RP_TRY(rp_reader_copy(reader, id, &call.id, error));
    else RP_NEED(call.id = rp_pool_format(reader->pool, "unnamed_call_%zu", calls->made));
    RP_TRY(rp_reader_share(reader, name, &call.name, error));
    const json_t *arguments = rp_member(function, "arguments input args parameters");
    RP_TRY(read_arguments(reader, calls, arguments, &call.arguments, error));
    calls->fresh[calls->fresh_count++] = call;
    if (calls->open_count == RP_MOST_OPEN_CALLS) close_call(calls, 0);
    calls->open[calls->open_count++] = (rp_open_call){call, !id.length};
    return RIPOSTE_OK;
}

riposte_status rp_calls_read(rp_reader *reader, rp_calls *calls, const json_t *value,
                             riposte_error *error) {
    if (!json_is_array(value)) return read_call(reader, calls, value, error);
    for (size_t i = 0; i < json_array_size(value); i++)
        RP_TRY(read_call(reader, calls, json_array_get(value, i), error));
    return RIPOSTE_OK;
}

riposte_status rp_calls_attach(rp_reader *reader, rp_calls *calls, riposte_turn *turn,
                               riposte_error *error) {
    if (!calls->fresh_count) return RIPOSTE_OK;
    riposte_call *copy;
    RP_NEW(reader->pool, copy, calls->fresh_count);
    turn->calls = memcpy(copy, calls->fresh, calls->fresh_count * sizeof *copy);
    turn->call_count = calls->fresh_count;
    turn->unlearned |= calls->damaged;
    calls->fresh_count = 0;
    calls->damaged = false;
    return RIPOSTE_OK;
}

void rp_calls_close_unnamed(rp_calls *calls) {
    for (size_t i = calls->open_count; i-- > 0;)
        if (calls->open[i].named_here) close_call(calls, i);
}

static size_t find_call(const rp_calls *calls, rp_span id, rp_span name) {
    for (size_t i = calls->open_count; id.length && i-- > 0;)
        if (rp_span_is(id, calls->open[i].call.id)) return i;
    for (size_t i = 0; i < calls->open_count; i++)
        if ((!id.length || calls->open[i].named_here) &&
            (!name.length || rp_span_is(name, calls->open[i].call.name)))
            return i;
    return SIZE_MAX;
}

riposte_status rp_calls_answer(rp_reader *reader, rp_calls *calls, const json_t *message,
                               rp_span result, riposte_error *error) {
    rp_digits digits;
    rp_span id = rp_scalar_text(rp_member(message, "toolcallid tooluseid callid"), &digits);
    size_t index = find_call(calls, id, rp_string_span(rp_member(message, "name")));
    if (index == SIZE_MAX) {
        rp_reader_note(reader, RP_DROPPED_RESULT);
        return RIPOSTE_OK;
    }
    riposte_turn turn = {.call_id = calls->open[index].call.id};
    close_call(calls, index);
    RP_TRY(rp_reader_copy(reader, result, &turn.text, error));
    return rp_reader_add(reader, RP_TOOL_RESULT, turn, error);
}
