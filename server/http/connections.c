#include "server/http/connections.h"

#include "server/http/gate.h"
#include "server/http/response.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 1000, /* under the usual limit on open files; more wait to be accepted */
    IDLE_SECONDS = 75,
    /* A refused body up to this size is read and dropped, since many clients cannot hear a
     * response while they are still sending. */
    MOST_DROPPED = 32 << 20
};

/* At the stop, a request may already be on its way over a connection that looks idle. */
static const double parting_seconds = 0.1;

typedef enum { IDLE, HEAD, BODY, WAITING, SENDING, ENDED } phase;

typedef struct connection {
    http_request request; /* first, so that http_resume finds the rest */
    struct MHD_Connection *handle;
    phase phase;
    double deadline; /* of the phase */
    size_t body_room;
    LIST_ENTRY(connection) link;
} connection;

struct http_connections {
    const http_settings *settings;
    const http_site *site;
    struct MHD_Daemon *daemon;
    LIST_HEAD(, connection) list;
    size_t count;
    bool stopping;
};

static void become_idle(const http_connections *all, connection *one) {
    http_release(&one->request);
    one->request = (http_request){0};
    one->body_room = 0;
    if (one->phase == ENDED) return;
    one->phase = IDLE;
    one->deadline = http_now() + (all->stopping ? parting_seconds : IDLE_SECONDS);
}

static void on_connection(void *context, struct MHD_Connection *handle, void **slot,
                          enum MHD_ConnectionNotificationCode event) {
    http_connections *all = context;
    connection *one = *slot;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = one = cli_need(calloc(1, sizeof *one));
        one->handle = handle;
        become_idle(all, one);
        LIST_INSERT_HEAD(&all->list, one, link);
        all->count++;
        return;
    }
    LIST_REMOVE(one, link);
    all->count--;
    http_release(&one->request);
    free(one);
}

static void *on_first_line(void *context, const char *target, struct MHD_Connection *handle) {
    (void)target;
    const http_connections *all = context;
    connection *one =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (one->phase == ENDED) return one;
    one->phase = HEAD;
    one->request.started = http_now();
    one->deadline = one->request.deadline = one->request.started + all->settings->timeout;
    return one;
}

static void on_completed(void *context, struct MHD_Connection *handle, void **slot,
                         enum MHD_RequestTerminationCode reason) {
    (void)handle, (void)reason;
    if (*slot) become_idle(context, *slot);
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value) {
    (void)kind;
    http_request *request = context;
    request->parameters[request->parameter_count++] = (riposte_setting){name, value};
    return request->parameter_count < HTTP_MOST_PARAMETERS ? MHD_YES : MHD_NO;
}

static const char *header(const connection *one, const char *name) {
    return MHD_lookup_connection_value(one->handle, MHD_HEADER_KIND, name);
}

static void record(const http_connections *all, const http_request *request) {
    if (all->site->answered) all->site->answered(all->site->state, request);
    if (all->settings->verbose)
        cli_note("%s %u %.1f ms", request->route ? request->route->path : "(no route)",
                 request->status, 1e3 * (http_now() - request->started));
}

static enum MHD_Result respond(const http_connections *all, connection *one) {
    one->phase = SENDING;
    one->deadline = http_now() + IDLE_SECONDS;
    record(all, &one->request);
    return http_send(one->handle, &one->request, all->stopping);
}

static void check_size(const http_connections *all, http_request *request, size_t size) {
    if (!request->status && size > (size_t)all->settings->most_body)
        http_refuse(request, HTTP_TOO_LARGE, NULL,
                    "the body is over %d bytes; send less, or raise --max-body",
                    all->settings->most_body);
}

static enum MHD_Result take_head(const http_connections *all, connection *one) {
    http_request *request = &one->request;
    request->host = header(one, "Host");
    request->origin = header(one, "Origin");
    request->authorization = header(one, "Authorization");
    MHD_get_connection_values(one->handle, MHD_GET_ARGUMENT_KIND, add_parameter, request);
    http_admit(all->settings, all->site->routes, request);
    const char *declared = header(one, "Content-Length");
    size_t size = declared ? strtoull(declared, NULL, 10) : 0;
    check_size(all, request, size);
    if (request->status && (size > MOST_DROPPED || header(one, "Expect"))) return respond(all, one);
    one->phase = BODY;
    return MHD_YES;
}

static void take_body(const http_connections *all, connection *one, const char *data, size_t size) {
    http_request *request = &one->request;
    size_t total = request->body_size + size;
    check_size(all, request, total);
    if (request->status) return;
    if (total > one->body_room) {
        one->body_room = total + request->body_size;
        request->body = cli_need(realloc(request->body, one->body_room));
    }
    memcpy(request->body + request->body_size, data, size);
    request->body_size = total;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **slot) {
    (void)version;
    const http_connections *all = context;
    connection *one = *slot;
    http_request *request = &one->request;
    if (one->phase == ENDED) return MHD_NO;
    if (one->phase == HEAD) {
        request->method = method;
        request->path = path;
        return take_head(all, one);
    }
    if (*size) {
        take_body(all, one, data, *size);
        *size = 0;
        return MHD_YES;
    }
    if (one->phase == WAITING || request->status ||
        request->route->handle(all->site->state, request) == HTTP_ANSWERED)
        return respond(all, one);
    one->phase = WAITING;
    one->deadline = INFINITY;
    MHD_suspend_connection(handle);
    return MHD_YES;
}

http_connections *http_open(const http_settings *settings, int listener, const http_site *site) {
    http_connections *all = cli_take(1, sizeof *all);
    *all = (http_connections){settings, site};
    // clang-format off
    all->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, all,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, all,
        MHD_OPTION_URI_LOG_CALLBACK, on_first_line, all,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, all,
        MHD_OPTION_END);
    // clang-format on
    if (!all->daemon) cli_fail("cannot start the server; raise the limit on open files");
    return all;
}

void http_close(http_connections *all) {
    MHD_stop_daemon(all->daemon);
}

int http_events(const http_connections *all) {
    return MHD_get_daemon_info(all->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

bool http_has_work(const http_connections *all) {
    MHD_UNSIGNED_LONG_LONG wait;
    return MHD_get_timeout(all->daemon, &wait) == MHD_YES && wait == 0;
}

size_t http_run(http_connections *all) {
    MHD_run(all->daemon);
    return all->count;
}

void http_resume(http_request *request) {
    MHD_resume_connection(((connection *)request)->handle);
}

void http_end_overdue(http_connections *all) {
    double now = http_now();
    connection *one;
    LIST_FOREACH(one, &all->list, link) {
        if (now < one->deadline) continue;
        int socket =
            MHD_get_connection_info(one->handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        if (one->phase == HEAD || one->phase == BODY) {
            http_refuse(&one->request, HTTP_TIMEOUT, NULL,
                        "the request took over %g seconds to arrive; send it whole, or raise "
                        "--timeout",
                        all->settings->timeout);
            record(all, &one->request);
            http_send_timeout(socket, &one->request);
        }
        shutdown(socket, SHUT_RDWR); /* libmicrohttpd sees the end, and frees the connection */
        one->phase = ENDED;
        one->deadline = INFINITY;
    }
}

void http_stop_accepting(http_connections *all) {
    /* Closing the listener would reset the connections that wait in its backlog. */
    size_t before;
    do before = all->count;
    while (http_run(all) > before);
    close(MHD_quiesce_daemon(all->daemon));
    all->stopping = true;
    connection *one;
    LIST_FOREACH(one, &all->list, link) {
        if (one->phase == IDLE) become_idle(all, one);
    }
}
