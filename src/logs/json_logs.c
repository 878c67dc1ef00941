/* JSON logs. The first record shows which kind a file holds. */
#include "logs/chat.h"
#include "logs/flat.h"
#include "logs/formats.h"
#include "logs/headings.h"
#include "logs/ranking.h"

typedef struct {
    enum { UNDECIDED, CHAT, RANKING, FLAT } kind;
    rp_chat chat;
    rp_ranking ranking;
    rp_flat flat;
} json_logs;

static bool has_heading(const json_t *record, rp_heading heading) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)record, key, value) {
        rp_name name = rp_heading_name(rp_span_of(key));
        if (rp_heading_rank(heading, &name) && !json_is_array(value)) return true;
    }
    return false;
}

/* Whether the record is a row of a table: a message or an exchange. */
static bool is_flat(const riposte_read_options *options, const json_t *record) {
    if (!json_is_object(record) || rp_chat_messages(record) || json_object_get(record, "messages"))
        return false;
    return options->text_column || options->question_column || has_heading(record, RP_HEAD_TEXT) ||
           has_heading(record, RP_HEAD_QUESTION) || has_heading(record, RP_HEAD_CUSTOMER_SIDE);
}

/* The records inside a wrapper such as {"data": [...]}, or NULL. */
static const json_t *wrapped_records(const rp_reader *reader, const json_t *record) {
    if (json_object_get(record, "messages")) return NULL;
    const char *key;
    json_t *list;
    json_object_foreach ((json_t *)record, key, list) {
        const json_t *first = json_array_get(list, 0);
        if (!json_is_object(first)) continue;
        if (rp_chat_messages(first) && !rp_is_chat_message(first)) return list;
        if (!rp_chat_messages(record) && !is_flat(reader->options, record) &&
            is_flat(reader->options, first))
            return list;
    }
    return NULL;
}

static riposte_status add_record(json_logs *logs, const json_t *record, riposte_error *error) {
    rp_reader *reader = logs->chat.reader;
    if (!logs->kind) {
        logs->kind = rp_is_ranking_record(record)       ? RANKING
                     : is_flat(reader->options, record) ? FLAT
                                                        : CHAT;
        if (json_object_get(record, "conversations")) reader->file.format = "ShareGPT";
    }
    if (logs->kind == CHAT) return rp_chat_add(&logs->chat, record, error);
    if (logs->kind == RANKING) return rp_ranking_add(reader, &logs->ranking, record, error);
    return rp_flat_add(reader->scratch, &logs->flat, record, reader->source.place, error);
}

static riposte_status visit(void *user, json_t *record, riposte_error *error) {
    json_logs *logs = user;
    const json_t *list = wrapped_records(logs->chat.reader, record);
    if (!list) return add_record(logs, record, error);
    for (size_t i = 0; i < json_array_size(list); i++) {
        riposte_status status = add_record(logs, json_array_get(list, i), error);
        if (status == RIPOSTE_OK) continue;
        rp_error_locate(error, "item %zu", i + 1);
        return status;
    }
    return RIPOSTE_OK;
}

/* Whether each outer array is one dialog, as in [{"role": "user", ...}, ...]. */
static bool has_bare_dialogs(const rp_reader *reader) {
    json_t *first = rp_first_item(reader->source);
    bool bare = rp_is_chat_message(first) && !rp_chat_messages(first) &&
                !reader->options->conversation_column && !reader->options->question_column &&
                !has_heading(first, RP_HEAD_CONVERSATION) && !has_heading(first, RP_HEAD_TWEET) &&
                !has_heading(first, RP_HEAD_ANSWER);
    json_decref(first);
    return bare;
}

static riposte_status begin(rp_reader *reader, json_logs **logs, riposte_error *error) {
    RP_NEW(reader->scratch, *logs, 1);
    (*logs)->chat.reader = reader;
    reader->file.format = "chat JSON";
    return RIPOSTE_OK;
}

static riposte_status finish(json_logs *logs, riposte_error *error) {
    rp_reader *reader = logs->chat.reader;
    if (logs->kind == RANKING) return rp_ranking_finish(reader, &logs->ranking, error);
    if (logs->kind == FLAT) return rp_read_rows(reader, &logs->flat.table, error);
    if (logs->kind) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "its list of dialogs is empty; check the export that made it");
}

riposte_status rp_read_json(rp_reader *reader, riposte_error *error) {
    json_logs *logs;
    RP_TRY(begin(reader, &logs, error));
    RP_TRY(rp_each_record(&reader->source, !has_bare_dialogs(reader), visit, logs, error));
    return finish(logs, error);
}

riposte_status rp_read_json_record(rp_reader *reader, const json_t *record, riposte_error *error) {
    json_logs *logs;
    RP_TRY(begin(reader, &logs, error));
    RP_TRY(visit(logs, (json_t *)record, error));
    return finish(logs, error);
}
