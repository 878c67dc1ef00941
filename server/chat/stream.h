#ifndef SERVER_CHAT_STREAM_H
#define SERVER_CHAT_STREAM_H

#include "server/http/request.h"

/* Responds with a completion as server-sent events, and takes the caller's reference. A reply is
 * chosen whole, so the events go out together. */
void stream_completion(http_request *request, json_t *completion, bool with_usage);

#endif
