#include "logs/chat.h"

#include "logs/clean.h"

static const json_t *own_list(const json_t *record) {
    const json_t *list = rp_member(record, "messages conversations conversation turns dialog "
                                           "dialogue chat comments utterances transcript "
                                           "conversationparts");
    if (json_is_array(list)) return list;
    /* Under these names a list may be anything. */
    list = rp_member(record, "contents input history trajectory traj prompt");
    return rp_is_chat_message(json_array_get(list, 0)) ? list : NULL;
}

const json_t *rp_chat_messages(const json_t *record) {
    if (json_is_array(record)) return record;
    const json_t *list = own_list(record);
    return list ? list : own_list(rp_member(record, "conversationparts request body"));
}

static riposte_status copy_label(rp_reader *reader, const json_t *record, const char *keys,
                                 const char **label, riposte_error *error) {
    rp_digits digits;
    rp_span text = rp_scalar_text(rp_member(record, keys), &digits);
    return text.length ? rp_reader_copy(reader, text, label, error) : RIPOSTE_OK;
}

static riposte_status add_text(rp_reader *reader, rp_speaker speaker, const json_t *text,
                               riposte_error *error) {
    if (!json_string_length(text)) return RIPOSTE_OK;
    riposte_turn turn = {0};
    RP_TRY(rp_clean_message(reader, rp_string_span(text), rp_span_of(""), &speaker, &turn, error));
    return rp_reader_add(reader, speaker, turn, error);
}

static riposte_status add_list(rp_chat *chat, const json_t *list, const char *name,
                               riposte_error *error) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        riposte_status status = rp_message_add(&chat->messages, json_array_get(list, i), error);
        if (status == RIPOSTE_OK) continue;
        rp_error_locate(error, "%s[%zu]", name, i);
        return status;
    }
    return RIPOSTE_OK;
}

/* Some help desks keep the first message apart, in the ticket. */
static riposte_status add_opening(rp_chat *chat, const json_t *record, const json_t *messages,
                                  riposte_error *error) {
    const json_t *source = json_object_get(record, "source"), *first = json_array_get(messages, 0);
    if (rp_is_chat_message(source)) return rp_message_add(&chat->messages, source, error);
    if (first && !json_object_get(first, "incoming")) return RIPOSTE_OK;
    return add_text(chat->reader, RP_CUSTOMER, rp_member(record, "descriptiontext description"),
                    error);
}

/* A log of requests to a language model keeps the last message apart, in the response. */
static riposte_status add_response(rp_chat *chat, const json_t *record, riposte_error *error) {
    enum { DEEPEST = 5 };
    static const char steps[] = "response choices candidates output completion message body";
    const rp_reader *reader = chat->reader;
    if (!reader->turns.count || reader->turns.items[reader->turns.count - 1].role == RIPOSTE_AGENT)
        return RIPOSTE_OK;
    const json_t *at = rp_member(record, "response choices output completion");
    if (json_is_string(at)) return add_text(chat->reader, RP_STAFF, at, error);
    for (int depth = 0; at && depth < DEEPEST; depth++) {
        const json_t *first = json_array_get(at, 0);
        if (json_object_get(at, "role")) return rp_message_add(&chat->messages, at, error);
        if (json_object_get(first, "role") || json_object_get(first, "type"))
            return add_list(chat, at, "response", error);
        if (first) at = first;
        const json_t *inner = rp_member(at, steps);
        at = inner ? inner : json_object_get(at, "content");
    }
    return RIPOSTE_OK;
}

/* Each request repeats the dialog so far. One that goes on from an earlier request joins its
 * thread, or one customer would count as several, and the repeated turns are not learned again. */
static riposte_status link_request(rp_chat *chat, riposte_dialog *dialog, riposte_error *error) {
    rp_reader *reader = chat->reader;
    riposte_turn *turns = reader->turns.items;
    uint64_t hash = 0;
    uint32_t earlier = RP_ABSENT, number;
    size_t repeated = 0;
    for (size_t i = 0; i < reader->turns.count; i++) {
        number = rp_numbering_find(&chat->requests, hash);
        if (number != RP_ABSENT) {
            earlier = number;
            repeated = i;
        }
        hash = rp_hash_mix(hash + turns[i].role) ^ rp_hash(turns[i].text, strlen(turns[i].text));
    }
    for (size_t i = 0; i < repeated; i++) turns[i].unlearned = turns[i].role == RIPOSTE_AGENT;
    if (repeated && !dialog->thread) dialog->thread = chat->threads.items[earlier];
    if (!dialog->thread)
        RP_NEED(dialog->thread =
                    rp_pool_format(reader->pool, "request %zu", reader->dialogs->count + 1));
    RP_TRY(rp_numbering_add(reader->scratch, &chat->requests, hash, &number, error));
    if (number == chat->threads.count) RP_PUSH(reader->scratch, chat->threads, NULL);
    chat->threads.items[number] = dialog->thread;
    return RIPOSTE_OK;
}

riposte_status rp_chat_add(rp_chat *chat, const json_t *record, riposte_error *error) {
    rp_reader *reader = chat->reader;
    const json_t *messages = rp_chat_messages(record);
    if (!messages)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "this record has no list of messages; write it as {\"messages\": "
                       "[{\"role\": \"user\", \"content\": \"...\"}, ...]}");
    chat->messages.reader = reader;
    chat->messages.record = record;
    chat->messages.calls.open_count = chat->messages.calls.made = 0;
    RP_TRY(add_opening(chat, record, messages, error));
    RP_TRY(add_list(chat, messages, "messages", error));
    size_t listed = reader->turns.count;
    RP_TRY(add_response(chat, record, error));
    riposte_dialog dialog = {0};
    RP_TRY(copy_label(reader, record, "id dialogid dialogueid conversationid ticketid", &dialog.id,
                      error));
    RP_TRY(copy_label(reader, record, "thread threadid sessionid", &dialog.thread, error));
    if (reader->turns.count > listed) RP_TRY(link_request(chat, &dialog, error));
    return rp_reader_end_dialog(reader, dialog, error);
}
