/* JSON logs. The first record shows which kind a file holds. */
#include "logs/chat.h"
#include "logs/formats.h"
#include "logs/ranking.h"

typedef struct {
    enum { UNDECIDED, CHAT, RANKING } kind;
    rp_chat chat;
    rp_ranking ranking;
} json_logs;

bool rp_is_json(rp_source source) {
    const char *at = source.at + strspn(source.at, " \t\n");
    if (*at != '[') return *at == '{';
    at += 1 + strspn(at + 1, " \t\n");
    return *at == '{' || *at == '[' || *at == ']' || !*at;
}

static riposte_status add_record(void *user, json_t *record, riposte_error *error) {
    json_logs *logs = user;
    rp_reader *reader = logs->chat.reader;
    if (!logs->kind) {
        logs->kind = rp_is_ranking_record(record) ? RANKING : CHAT;
        if (json_object_get(record, "conversations")) reader->file.format = "ShareGPT";
    }
    if (logs->kind == RANKING) return rp_ranking_add(reader, &logs->ranking, record, error);
    return rp_chat_add(&logs->chat, record, error);
}

riposte_status rp_read_json(rp_reader *reader, riposte_error *error) {
    json_logs *logs;
    RP_NEW(reader->scratch, logs, 1);
    logs->chat.reader = reader;
    reader->file.format = "chat JSON";
    RP_TRY(rp_each_record(&reader->source, add_record, logs, error));
    if (logs->kind == RANKING) return rp_ranking_finish(reader, &logs->ranking, error);
    if (logs->kind) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "its list of dialogs is empty; check the export that made it");
}
