/* Decides from a request's head whether it gets in, and by which route. */
#ifndef SERVER_HTTP_GATE_H
#define SERVER_HTTP_GATE_H

#include "server/http/request.h"
#include "server/http/settings.h"

/* Checks the host, the origin, the route and the key. `routes` ends with `{0}`. The request is left
 * with a response unless its route should handle it. */
void http_admit(const http_settings *settings, const http_route *routes, http_request *request);

#endif
