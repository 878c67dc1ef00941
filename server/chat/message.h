/* Replies as messages in OpenAI's form. */
#ifndef SERVER_CHAT_MESSAGE_H
#define SERVER_CHAT_MESSAGE_H

#include "cli.h"

enum { ID_SIZE = 40 };

/* The prefix, of up to 15 letters, and random digits. */
void make_id(char id[ID_SIZE], const char *prefix);

/* Whether a reply's text only spells out its call, as `api_call ...` lines do. */
bool spells_call(const riposte_reply *reply);

/* An assistant's message. `call` may be NULL; beside one, an empty text becomes null. */
json_t *assistant_message(const char *text, size_t length, const riposte_call *call);

/* The id of the call in such a message, or NULL. */
json_t *call_id_of(const json_t *message);

#endif
