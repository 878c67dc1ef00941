/* Chat JSON: a record with a list of messages, and perhaps the first or the last one apart. */
#ifndef RP_LOGS_CHAT_H
#define RP_LOGS_CHAT_H

#include "logs/messages.h"

typedef struct {
    rp_reader *reader;
    rp_messages messages;
    rp_numbering requests;          /* hashes of the dialogs that ended in a response */
    RP_ARRAY(const char *) threads; /* of each */
} rp_chat;

/* The record's list of messages, or NULL. */
const json_t *rp_chat_messages(const json_t *record);

riposte_status rp_chat_add(rp_chat *chat, const json_t *record, riposte_error *error);

#endif
