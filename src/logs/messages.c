#include "logs/messages.h"

#include "logs/clean.h"

enum { MOST_COPIED = 100 };

static const char role_keys[] = "role from speaker authortype sendertype sender author direction "
                                "messagetype type";
static const char text_keys[] = "content value text body plainbody bodytext message utterance "
                                "htmlbody parts";

/* Frameworks wrap a message: {"type": "human", "data": {"content": "hi"}}. */
static const json_t *unwrapped(const json_t *message) {
    if (json_object_get(message, "content")) return message;
    const json_t *inner = rp_member(message, "data kwargs message");
    return json_object_get(inner, "content") ? inner : message;
}

bool rp_is_chat_message(const json_t *value) {
    return rp_member(value, role_keys) && rp_member(unwrapped(value), text_keys);
}

static rp_span text_of(const rp_buffer *buffer) {
    return (rp_span){buffer->count ? buffer->items : "", buffer->count};
}

static riposte_status append_text(rp_messages *chat, rp_span text, riposte_error *error) {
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
static riposte_status add_result(rp_messages *chat, const json_t *message, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const json_t *content = rp_member(message, text_keys);
    if (!content) content = rp_member(message, "output response result");
    const json_t *first = json_array_get(content, 0);
    bool untyped = json_object_size(first) == 1;
    if (untyped && json_object_get(first, "json")) content = json_object_get(first, "json");
    chat->text.count = 0;
    if (is_part(first, "text") || (untyped && json_is_string(json_object_get(first, "text")))) {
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

/* A call or a result is a part of its type, or a part's member of that name. Else NULL. */
static const json_t *held_in(const json_t *part, const char *names) {
    const json_t *member = rp_member(part, names);
    return json_is_object(member) ? member : is_part(part, names) ? part : NULL;
}

static const json_t *result_in(const json_t *part) {
    return held_in(part, "toolresult functionresponse");
}

/* Counts the parts that are results, each of which becomes a turn. */
static riposte_status add_result_parts(rp_messages *chat, const json_t *content, size_t *count,
                                       riposte_error *error) {
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *result = result_in(json_array_get(content, i));
        if (!result) continue;
        RP_TRY(add_result(chat, result, error));
        ++*count;
    }
    return RIPOSTE_OK;
}

static riposte_status add_results(rp_messages *chat, const json_t *message, riposte_error *error) {
    size_t count = 0;
    RP_TRY(add_result_parts(chat, rp_member(message, text_keys), &count, error));
    return count ? RIPOSTE_OK : add_result(chat, message, error);
}

static riposte_status read_part(rp_messages *chat, const json_t *part, rp_speaker speaker,
                                riposte_error *error) {
    rp_digits digits;
    if (json_is_array(part))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "its content has a list within a list; give it as text");
    if (!json_is_object(part)) return append_text(chat, rp_scalar_text(part, &digits), error);
    const json_t *call = held_in(part, "tooluse toolcall functioncall");
    if (call && speaker != RP_CUSTOMER)
        return rp_calls_read(chat->reader, &chat->calls, call, error);
    if (is_part(part, "reasoning thinking") || json_is_true(json_object_get(part, "thought")))
        return RIPOSTE_OK;
    const json_t *text = json_object_get(part, "text");
    if (json_is_string(text)) return append_text(chat, rp_string_span(text), error);
    if (!result_in(part)) rp_reader_note(chat->reader, RP_CHANGED_ATTACHMENT);
    return RIPOSTE_OK;
}

/* Leaves the text in `chat->text`. Results among the parts become turns of their own. */
static riposte_status read_content(rp_messages *chat, const json_t *content, rp_speaker speaker,
                                   size_t *results, riposte_error *error) {
    if (speaker == RP_CUSTOMER) RP_TRY(add_result_parts(chat, content, results, error));
    chat->text.count = 0;
    if (!json_is_array(content)) return read_part(chat, content, speaker, error);
    for (size_t i = 0; i < json_array_size(content); i++)
        RP_TRY(read_part(chat, json_array_get(content, i), speaker, error));
    return RIPOSTE_OK;
}

/* ShareGPT writes a call as a message whose text is JSON. */
static riposte_status add_call_message(rp_messages *chat, const json_t *content,
                                       riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    if (json_is_string(content)) {
        json_t *parsed;
        rp_span text = rp_string_span(content);
        RP_TRY(rp_json_parse(&scratch, text.text, text.length, 0, &parsed, error));
        content = parsed;
    }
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
    rp_span direction; /* tells the side better than a sender's type: a "user" may be of the help
                          desk */
    const json_t *calls, *author_id;
    bool is_private, unlearned, is_entry; /* an entry of a ticket's history may have no text */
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
        rp_span text = rp_scalar_text(value, &digits), direction = rp_direction_in(&name, text);
        found.is_entry |= direction.length || rp_name_rank(&name, "parttype");
        if (rp_name_rank(&name, "toolcalls functioncall")) {
            if (json_array_size(value) || json_object_size(value)) found.calls = value;
        } else if (rp_name_rank(&name, "weight")) found.unlearned = rp_truth_of(text) == RP_NO;
        else if (rp_name_rank(&name, "authorid") && text.length) found.author_id = value;
        else if (direction.length) found.direction = direction;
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

static riposte_status add_speech(rp_messages *chat, const json_t *message, rp_speaker speaker,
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
    if (extra->is_entry && !chat->text.count && !extra->calls && !chat->calls.fresh_count) {
        rp_reader_note(reader, RP_DROPPED_NO_TEXT);
        return RIPOSTE_OK;
    }
    riposte_turn turn = {.unlearned = extra->unlearned};
    if (extra->calls && speaker != RP_CUSTOMER)
        RP_TRY(rp_calls_read(reader, &chat->calls, extra->calls, error));
    RP_TRY(rp_calls_attach(reader, &chat->calls, &turn, error));
    RP_TRY(rp_clean_message(reader, text_of(&chat->text), extra->author, &speaker, &turn, error));
    if (speaker == RP_CUSTOMER) rp_calls_close_unnamed(&chat->calls);
    return rp_reader_add(reader, speaker, turn, error);
}

static rp_span role_of(const json_t *message, const extras *extra, rp_digits *digits) {
    if (extra->direction.length && !json_object_get(message, "role")) return extra->direction;
    const json_t *given = rp_member(message, role_keys);
    if (json_is_object(given)) given = rp_member(given, "role type email name");
    return rp_span_trim(rp_scalar_text(given, digits));
}

/* A ticket may say who its customers are, where its comments have only an author's id. */
static rp_speaker speaker_by_id(const json_t *ticket, const json_t *author) {
    const json_t *requester = rp_member(ticket, "requesterid requester"),
                 *copied = rp_member(ticket, "collaboratorids emailccids");
    if (json_is_object(requester)) requester = json_object_get(requester, "id");
    if (!requester) return RP_UNKNOWN_SPEAKER;
    if (json_integer_value(author) < 0) return RP_EVENT;
    bool customer = json_equal(author, requester);
    for (size_t i = 0; i < RP_MIN(json_array_size(copied), (size_t)MOST_COPIED); i++)
        customer |= json_equal(author, json_array_get(copied, i));
    return customer ? RP_CUSTOMER : RP_STAFF;
}

riposte_status rp_message_add(rp_messages *chat, const json_t *given, riposte_error *error) {
    const json_t *message = unwrapped(given);
    extras extra = read_extras(message);
    if (extra.is_private || (message != given && read_extras(given).is_private))
        return rp_reader_add(chat->reader, RP_NOTE, (riposte_turn){0}, error);
    rp_digits digits;
    rp_span role = role_of(message, &extra, &digits);
    if (!role.length) role = role_of(given, &extra, &digits);
    if (rp_span_is(role, "function_call") || rp_span_is(role, "tool_call")) {
        const json_t *content = rp_member(message, text_keys);
        return add_call_message(chat, content ? content : message, error);
    }
    bool by_id = extra.author_id && !rp_usual_speaker(role) &&
                 !rp_is_listed(chat->reader->options->agents, role) &&
                 !rp_is_listed(chat->reader->options->customers, role);
    if (by_id) role = rp_scalar_text(extra.author_id, &digits);
    rp_speaker speaker = rp_speaker_of(chat->reader->options, role, extra.author);
    if (by_id && !speaker) speaker = speaker_by_id(chat->record, extra.author_id);
    if (speaker == RP_TOOL_RESULT) return add_results(chat, message, error);
    if (speaker > RP_BOT) return rp_reader_add(chat->reader, speaker, (riposte_turn){0}, error);
    if (speaker) return add_speech(chat, message, speaker, &extra, error);
    if (role.length) return rp_refuse_speaker(role, error);
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "it has no role; write it as {\"role\": \"user\", \"content\": \"...\"}");
}
