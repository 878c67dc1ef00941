/* Carries requests and responses over libmicrohttpd, within the limits on size and time. */
#ifndef SERVER_HTTP_CONNECTIONS_H
#define SERVER_HTTP_CONNECTIONS_H

#include "server/http/loop.h"

typedef struct http_connections http_connections;

http_connections *http_open(const http_settings *settings, int listener, const http_site *site);
void http_close(http_connections *all);

/* A descriptor that can be read when there is traffic, and whether some is left from before. */
int http_events(const http_connections *all);
bool http_has_work(const http_connections *all);

/* Does what can be done without waiting. Gives the number of open connections. */
size_t http_run(http_connections *all);

/* Lets the response of a request that was left for HTTP_LATER go out. */
void http_resume(http_request *request);

/* Answers 408 to requests that are late in arriving, and closes connections that are long idle. */
void http_end_overdue(http_connections *all);

/* Closes the listener. Each connection then closes once it has no request in flight. */
void http_stop_accepting(http_connections *all);

#endif
