/* Any request gets a well-formed response that is not a 500.
 * An input is four lines, the method, path, Host and Origin, and then the body. */
#include "fuzz/target.h"
#include "server/chat/service.h"
#include "server/http/gate.h"

#include <poll.h>

static void close_service(void *running) {
    service_close(running);
}

static const http_site *open_site(void) {
    static const char *model = "tests/fixtures/1/clinic-qdlm.model.gz";
    static service_settings settings = {
        {{&model, 1}, .reply = RIPOSTE_REPLY_DEFAULTS, .workers = 1},
        .name = "model",
        .handoff_message = "谢谢😀\n\nOne moment.",
        .most_jobs = 1,
        .most_senders = 4,
        .sender_minutes = 60};
    service *running = cli_keep(service_open(&settings), close_service);
    return &running->site;
}

static const char *next_line(char **rest) {
    const char *line = strsep(rest, "\n");
    return line && *line ? line : NULL;
}

static void handle(const http_site *site, http_request *request) {
    static const http_settings settings = HTTP_DEFAULTS(0);
    http_admit(&settings, site->routes, request);
    if (!request->status && request->route->handle(site->state, request) == HTTP_LATER)
        while (!site->next_finished(site->state)) poll(&(struct pollfd){site->wake, POLLIN}, 1, -1);
    site->answered(site->state, request);
}

static void check(const http_request *request) {
    PROMISE(request->status >= HTTP_OK && request->status < HTTP_FAILED);
    if (request->status == HTTP_NO_CONTENT) return;
    json_t *content = strcmp(request->type, "application/json") == 0
                          ? json_loadb(request->content, request->content_size, 0, NULL)
                          : json_stringn(request->content, request->content_size);
    PROMISE(content && (request->status == HTTP_OK) == !json_object_get(content, "error"));
    json_decref(content);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const http_site *site;
    if (!site) site = open_site();
    char *text = cli_need(calloc(length + 1, 1)), *rest = memcpy(text, bytes, length);
    http_request request = {.started = http_now(), .deadline = INFINITY};
    request.method = next_line(&rest);
    request.path = next_line(&rest);
    request.host = next_line(&rest);
    request.origin = next_line(&rest);
    if (request.method && request.path && rest) {
        request.body_size = length - (size_t)(rest - text);
        request.body = memcpy(cli_need(malloc(request.body_size + 1)), rest, request.body_size);
        handle(site, &request);
        check(&request);
        http_release(&request);
    }
    free(text);
    return 0;
}
