#include "server/http/response.h"

#include <string.h>

static const riposte_setting constant_headers[] = {
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
    {"Content-Security-Policy",
     "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
};

static void allow_origin(struct MHD_Connection *connection, const http_request *request,
                         struct MHD_Response *response) {
    MHD_add_response_header(response, "Access-Control-Allow-Origin", request->origin);
    MHD_add_response_header(response, "Vary", "Origin");
    if (request->status != HTTP_NO_CONTENT) return;
    MHD_add_response_header(response, "Access-Control-Allow-Methods", request->route->method);
    MHD_add_response_header(response, "Access-Control-Max-Age", "600");
    /* OpenAI's browser client sends a dozen headers of its own. */
    const char *asked =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Access-Control-Request-Headers");
    MHD_add_response_header(response, "Access-Control-Allow-Headers",
                            asked && *asked ? asked : "Authorization, Content-Type");
}

enum MHD_Result http_send(struct MHD_Connection *connection, http_request *request, bool last) {
    struct MHD_Response *response = cli_need(MHD_create_response_from_buffer(
        request->content_size, request->content, MHD_RESPMEM_MUST_FREE));
    request->content = NULL;
    for (size_t i = 0; i < sizeof constant_headers / sizeof *constant_headers; i++)
        MHD_add_response_header(response, constant_headers[i].name, constant_headers[i].value);
    if (request->type) MHD_add_response_header(response, "Content-Type", request->type);
    if (request->cross_origin) allow_origin(connection, request, response);
    if (request->status == HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (request->status == HTTP_WRONG_METHOD || request->status == HTTP_NO_CONTENT)
        MHD_add_response_header(response, "Allow", request->route->method);
    if (request->status == HTTP_TOO_MANY) MHD_add_response_header(response, "Retry-After", "1");
    if (last) MHD_add_response_header(response, "Connection", "close");
    enum MHD_Result queued = MHD_queue_response(connection, request->status, response);
    MHD_destroy_response(response);
    return queued;
}

void http_send_timeout(int socket, const http_request *request) {
    dprintf(socket,
            "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: %s\r\n"
            "Content-Length: %zu\r\n\r\n%s",
            request->type, request->content_size, request->content);
}
