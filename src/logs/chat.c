#include "logs/chat.h"

#include "logs/clean.h"

static const char role_keys[] = "role from speaker authortype sendertype sender author direction "
                                "messagetype type";
static const char text_keys[] = "content value text body plainbody bodytext message utterance "
                                "htmlbody parts";

const json_t *rp_chat_messages(const json_t *record) {
    if (json_is_array(record)) return record;
    const json_t *list = rp_member(record, "messages conversations conversation turns dialog "
                                           "dialogue chat comments utterances transcript");
    return json_is_array(list) ? list : NULL;
}

bool rp_is_chat_message(const json_t *value) {
    return rp_member(value, role_keys) && rp_member(value, text_keys);
}

static rp_span text_of(const rp_buffer *buffer) {
    return (rp_span){buffer->count ? buffer->items : "", buffer->count};
}

static riposte_status append_text(rp_chat *chat, rp_span text, riposte_error *error) {
    rp_pool *pool = chat->reader->scratch;
    if (chat->text.count && text.length)
        RP_TRY(rp_buffer_append(pool, &chat->text, "\n", 1, error));
    return rp_buffer_append(pool, &chat->text, text.text, text.length, error);
}

static bool is_part(const json_t *part, const char *types) {
    rp_name type = rp_name_of(rp_string_span(json_object_get(part, "type")));
    return rp_name_rank(&type, types);
}

/* A result is text, parts of text, or any other JSON, which is kept as such. */
static riposte_status add_result(rp_chat *chat, const json_t *message, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const json_t *content = rp_member(message, text_keys);
    chat->text.count = 0;
    if (is_part(json_array_get(content, 0), "text")) {
        for (size_t i = 0; i < json_array_size(content); i++) {
            const json_t *text = json_object_get(json_array_get(content, i), "text");
            RP_TRY(append_text(chat, rp_string_span(text), error));
        }
    } else if (content) {
        const char *text =
            json_is_string(content) ? json_string_value(content) : rp_json_text(&scratch, content);
        RP_NEED(text);
        RP_TRY(append_text(chat, rp_span_of(text), error));
    }
    return rp_calls_answer(chat->reader, &chat->calls, message, text_of(&chat->text), error);
}

static riposte_status read_part(rp_chat *chat, const json_t *part, rp_speaker speaker,
                                riposte_error *error) {
    rp_digits digits;
    if (json_is_array(part))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "its content has a list within a list; give it as text");
    if (!json_is_object(part)) return append_text(chat, rp_scalar_text(part, &digits), error);
    if (speaker != RP_CUSTOMER && is_part(part, "tooluse"))
        return rp_calls_read(chat->reader, &chat->calls, part, error);
    const json_t *text = json_object_get(part, "text");
    if (json_is_string(text)) return append_text(chat, rp_string_span(text), error);
    if (!is_part(part, "toolresult")) rp_reader_note(chat->reader, RP_CHANGED_ATTACHMENT);
    return RIPOSTE_OK;
}

/* Leaves the text in `chat->text`. Results among the parts become turns of their own. */
static riposte_status read_content(rp_chat *chat, const json_t *content, rp_speaker speaker,
                                   size_t *results, riposte_error *error) {
    size_t count = json_array_size(content);
    for (size_t i = 0; speaker == RP_CUSTOMER && i < count; i++) {
        if (!is_part(json_array_get(content, i), "toolresult")) continue;
        RP_TRY(add_result(chat, json_array_get(content, i), error));
        ++*results;
    }
    chat->text.count = 0;
    if (!json_is_array(content)) return read_part(chat, content, speaker, error);
    for (size_t i = 0; i < count; i++)
        RP_TRY(read_part(chat, json_array_get(content, i), speaker, error));
    return RIPOSTE_OK;
}

/* ShareGPT writes a call as a message whose text is JSON. */
static riposte_status add_call_message(rp_chat *chat, const json_t *content, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    if (json_is_string(content))
        content = rp_json_keep(&scratch, json_loads(json_string_value(content), 0, NULL));
    if (!content)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "its function call is not JSON; write it as "
                                          "{\"name\": \"...\", \"arguments\": {...}}");
    riposte_turn turn = {.text = ""};
    RP_TRY(rp_calls_read(chat->reader, &chat->calls, content, error));
    RP_TRY(rp_calls_attach(chat->reader, &chat->calls, &turn, error));
    return rp_reader_add(chat->reader, RP_STAFF, turn, error);
}

/* What a message says besides its role and text. */
typedef struct {
    rp_span author;
    const json_t *calls;
    bool is_private, unlearned;
    rp_truth incoming;
} extras;

static bool holds_private_flag(const json_t *metadata) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)metadata, key, value) {
        rp_name name = rp_name_of(rp_span_of(key));
        rp_digits digits;
        if (rp_field_hides(&name, rp_scalar_text(value, &digits)) == RP_YES) return true;
    }
    return false;
}

static extras read_extras(const json_t *message) {
    extras found = {.author = {"", 0}};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)message, key, value) {
        if (strcmp(key, "role") == 0 || strcmp(key, "content") == 0) continue;
        rp_name name = rp_name_of(rp_span_of(key));
        rp_digits digits;
        rp_span text = rp_scalar_text(value, &digits);
        if (rp_name_rank(&name, "toolcalls functioncall")) {
            if (json_array_size(value) || json_object_size(value)) found.calls = value;
        } else if (rp_name_rank(&name, "weight")) found.unlearned = rp_truth_of(text) == RP_NO;
        else if (rp_name_rank(&name, "incoming inbound")) found.incoming = rp_truth_of(text);
        else if (rp_name_rank(&name, "name authorname sendername author sender fromemail")) {
            if (json_is_object(value)) value = rp_member(value, "name email");
            rp_span author = rp_span_trim(rp_string_span(value));
            if (author.length && !rp_usual_speaker(author)) found.author = author;
        } else if (rp_name_rank(&name, "metadata meta attributes"))
            found.is_private |= holds_private_flag(value);
        else found.is_private |= rp_field_hides(&name, text) != RP_NO;
    }
    return found;
}

static riposte_status add_speech(rp_chat *chat, const json_t *message, rp_speaker speaker,
                                 const extras *extra, riposte_error *error) {
    rp_reader *reader = chat->reader;
    const json_t *content = rp_member(message, text_keys);
    bool has_null = json_object_get(message, "content") || json_object_get(message, "value") ||
                    json_object_get(message, "text") || json_object_get(message, "body");
    if (!content && !extra->calls && !has_null)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "it has no text; give it a \"content\"");
    size_t results = 0;
    RP_TRY(read_content(chat, content, speaker, &results, error));
    if (results && !chat->text.count) return RIPOSTE_OK;
    riposte_turn turn = {.unlearned = extra->unlearned};
    if (extra->calls && speaker != RP_CUSTOMER)
        RP_TRY(rp_calls_read(reader, &chat->calls, extra->calls, error));
    RP_TRY(rp_calls_attach(reader, &chat->calls, &turn, error));
    RP_TRY(rp_clean_message(reader, text_of(&chat->text), extra->author, &speaker, &turn, error));
    if (speaker == RP_CUSTOMER) rp_calls_close_unnamed(&chat->calls);
    return rp_reader_add(reader, speaker, turn, error);
}

static riposte_status add_message(rp_chat *chat, const json_t *message, riposte_error *error) {
    const json_t *given = rp_member(message, role_keys);
    if (json_is_object(given)) given = rp_member(given, "role type email name");
    rp_digits digits;
    rp_span role = rp_span_trim(rp_scalar_text(given, &digits));
    extras extra = read_extras(message);
    if (extra.is_private) return rp_reader_add(chat->reader, RP_NOTE, (riposte_turn){0}, error);
    if (extra.incoming) role = rp_span_of(extra.incoming == RP_YES ? "incoming" : "outgoing");
    if (rp_span_is(role, "function_call") || rp_span_is(role, "tool_call"))
        return add_call_message(chat, rp_member(message, text_keys), error);
    rp_speaker speaker = rp_speaker_of(chat->reader->options, role, extra.author);
    if (speaker == RP_TOOL_RESULT) return add_result(chat, message, error);
    if (speaker > RP_BOT) return rp_reader_add(chat->reader, speaker, (riposte_turn){0}, error);
    if (speaker) return add_speech(chat, message, speaker, &extra, error);
    if (role.length) return rp_refuse_speaker(role, error);
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "it has no role; write it as {\"role\": \"user\", \"content\": \"...\"}");
}

static riposte_status copy_label(rp_reader *reader, const json_t *record, const char *keys,
                                 const char **label, riposte_error *error) {
    rp_digits digits;
    rp_span text = rp_scalar_text(rp_member(record, keys), &digits);
    return text.length ? rp_reader_copy(reader, text, label, error) : RIPOSTE_OK;
}

/* Help desks that mark messages as incoming keep the first one apart, in the ticket. */
static riposte_status add_opening(rp_reader *reader, const json_t *record, const json_t *messages,
                                  riposte_error *error) {
    if (!json_object_get(json_array_get(messages, 0), "incoming")) return RIPOSTE_OK;
    rp_span text = rp_string_span(rp_member(record, "descriptiontext description"));
    if (!text.length) return RIPOSTE_OK;
    riposte_turn turn = {0};
    rp_speaker speaker = RP_CUSTOMER;
    RP_TRY(rp_clean_message(reader, text, rp_span_of(""), &speaker, &turn, error));
    return rp_reader_add(reader, speaker, turn, error);
}

riposte_status rp_chat_add(rp_chat *chat, const json_t *record, riposte_error *error) {
    const json_t *messages = rp_chat_messages(record);
    if (!messages)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "this record has no list of messages; write it as {\"messages\": "
                       "[{\"role\": \"user\", \"content\": \"...\"}, ...]}");
    chat->calls.open_count = chat->calls.made = 0;
    RP_TRY(add_opening(chat->reader, record, messages, error));
    for (size_t i = 0; i < json_array_size(messages); i++) {
        riposte_status status = add_message(chat, json_array_get(messages, i), error);
        if (status == RIPOSTE_OK) continue;
        rp_error_locate(error, "messages[%zu]", i);
        return status;
    }
    riposte_dialog dialog = {0};
    RP_TRY(copy_label(chat->reader, record, "id dialogid dialogueid conversationid ticketid",
                      &dialog.id, error));
    RP_TRY(copy_label(chat->reader, record, "thread threadid", &dialog.thread, error));
    return rp_reader_end_dialog(chat->reader, dialog, error);
}
