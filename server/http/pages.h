/* The files of web/, which are built into the program. */
#ifndef SERVER_HTTP_PAGES_H
#define SERVER_HTTP_PAGES_H

#include "server/http/request.h"

/* Handlers for routes. The last is for the route whose path is HTTP_ASSETS. */
http_outcome http_chat_page(void *state, http_request *request);
http_outcome http_rating_page(void *state, http_request *request);
http_outcome http_asset(void *state, http_request *request);

#define HTTP_ASSETS "/assets/*"

#endif
