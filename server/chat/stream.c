#include "server/chat/stream.h"

#include "server/chat/tokens.h"

/* `frame` holds what all chunks share. Takes the caller's reference to `choices`. */
static void put_chunk(FILE *stream, json_t *frame, json_t *choices) {
    json_object_set_new(frame, "choices", cli_need(choices));
    fputs("data: ", stream);
    http_put_json(stream, json_incref(frame));
    fputs("\n\n", stream);
}

static void put_delta(FILE *stream, json_t *frame, size_t index, json_t *delta, json_t *reason) {
    put_chunk(stream, frame,
              json_pack("[{s:i, s:o, s:O?}]", "index", (int)index, "delta", delta, "finish_reason",
                        reason));
}

static void put_choice(FILE *stream, json_t *frame, size_t index, json_t *choice) {
    json_t *message = json_object_get(choice, "message");
    const json_t *content = http_field(message, "content");

    /* The first chunk has the extra fields, where the official client's helper keeps them. */
    json_t *opening = cli_need(json_copy(choice));
    json_object_del(opening, "message");
    json_object_set_new(opening, "finish_reason", json_null());
    json_object_set_new(
        opening, "delta",
        json_pack("{s:s, s:s?}", "role", "assistant", "content", content ? "" : NULL));
    put_chunk(stream, frame, json_pack("[o]", opening));
    json_object_del(frame, "guesses");
    json_object_del(frame, "explanation");

    const char *text = json_string_value(content);
    for (size_t at = 0, end, length = json_string_length(content); at < length; at = end) {
        end = token_end(text, length, at);
        put_delta(stream, frame, index, json_pack("{s:s%}", "content", text + at, end - at), NULL);
    }
    json_t *call = json_array_get(json_object_get(message, "tool_calls"), 0);
    if (call) {
        json_object_set_new(call, "index", json_integer(0));
        put_delta(stream, frame, index, json_pack("{s:[O]}", "tool_calls", call), NULL);
    }
    put_delta(stream, frame, index, json_object(), json_object_get(choice, "finish_reason"));
}

void stream_completion(http_request *request, json_t *completion, bool with_usage) {
    FILE *stream = http_write(request, "text/event-stream");
    json_t *frame = cli_need(json_copy(completion));
    json_object_set_new(frame, "object", json_string("chat.completion.chunk"));
    json_object_del(frame, "usage");
    const json_t *choices = json_object_get(completion, "choices");
    for (size_t i = 0; i < json_array_size(choices); i++)
        put_choice(stream, frame, i, json_array_get(choices, i));
    if (with_usage) {
        json_object_set(frame, "usage", json_object_get(completion, "usage"));
        put_chunk(stream, frame, json_array());
    }
    fputs("data: [DONE]\n\n", stream);
    fclose(stream);
    json_decref(frame);
    json_decref(completion);
}
