/* One message of chat JSON, as help desks and the makers of language models write it. */
#ifndef RP_LOGS_MESSAGES_H
#define RP_LOGS_MESSAGES_H

#include "logs/calls.h"

typedef struct {
    rp_reader *reader;
    const json_t *record; /* that holds the message */
    rp_calls calls;
    rp_buffer text;
} rp_messages;

/* Whether an object has a speaker and something said. */
bool rp_is_chat_message(const json_t *value);

riposte_status rp_message_add(rp_messages *chat, const json_t *given, riposte_error *error);

#endif
