/* Chat JSON: a record with a list of messages, as OpenAI and ShareGPT write it. */
#ifndef RP_LOGS_CHAT_H
#define RP_LOGS_CHAT_H

#include "logs/calls.h"

typedef struct {
    rp_reader *reader;
    rp_calls calls;
    rp_buffer text;
} rp_chat;

/* The record's list of messages, or NULL. */
const json_t *rp_chat_messages(const json_t *record);

/* Whether an object has a speaker and something said. */
bool rp_is_chat_message(const json_t *value);

riposte_status rp_chat_add(rp_chat *chat, const json_t *record, riposte_error *error);

#endif
