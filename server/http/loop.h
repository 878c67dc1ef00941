/*
 * The event loop. One thread makes every libmicrohttpd call and runs every handler and hook below,
 * so what they share needs no lock. Slow work belongs on other threads.
 */
#ifndef SERVER_HTTP_LOOP_H
#define SERVER_HTTP_LOOP_H

#include "server/http/request.h"
#include "server/http/settings.h"

/* The hooks are optional. */
typedef struct {
    const http_route *routes; /* ends with `{0}` */
    void *state;

    /* Gives back, one by one, the requests that were left for HTTP_LATER and now have a response,
     * then NULL. It is called whenever `wake` can be read, and at least ten times a second. */
    http_request *(*next_finished)(void *state);
    int wake;

    void (*answered)(void *state, const http_request *request);
    void (*hang_up)(void *state); /* on SIGHUP, which otherwise stops the server */
} http_site;

/* From now on SIGTERM, SIGINT and SIGHUP wait for http_serve. */
void http_catch_signals(void);

/* Serves until SIGTERM or SIGINT, and then until the requests in flight are answered. A second
 * signal ends the program at once. */
void http_serve(const http_settings *settings, int listener, const http_site *site);

#endif
