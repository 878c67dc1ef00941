#ifndef SERVER_HTTP_RESPONSE_H
#define SERVER_HTTP_RESPONSE_H

#include "server/http/request.h"

#include <microhttpd.h>

/* Queues the request's response, with its headers, and takes the content. */
enum MHD_Result http_send(struct MHD_Connection *connection, http_request *request, bool last);

/* Writes a 408 straight to the socket: libmicrohttpd sends nothing before a request is whole. */
void http_send_timeout(int socket, const http_request *request);

#endif
