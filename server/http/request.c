#include "server/http/request.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double http_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *http_parameter(const http_request *request, const char *name) {
    for (size_t i = 0; i < request->parameter_count; i++)
        if (strcmp(request->parameters[i].name, name) == 0) return request->parameters[i].value;
    return NULL;
}

json_t *http_read_object(http_request *request) {
    static const char mark[] = "\xef\xbb\xbf"; /* some Windows tools start UTF-8 with it */
    size_t marked = sizeof mark - 1;
    if (request->body_size >= marked && memcmp(request->body, mark, marked) == 0)
        memset(request->body, ' ', marked);
    json_error_t fault;
    json_t *body = json_loadb(request->body ? request->body : "", request->body_size, 0, &fault);
    if (json_is_object(body)) return body;
    if (body) http_refuse(request, HTTP_BAD_REQUEST, NULL, "the body must be a JSON object");
    else
        http_refuse(request, HTTP_BAD_REQUEST, NULL,
                    "the body is not JSON in UTF-8: %s, at byte %d", fault.text, fault.position);
    json_decref(body);
    return NULL;
}

json_t *http_field(const json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

FILE *http_write(http_request *request, const char *type) {
    free(request->content);
    request->status = HTTP_OK;
    request->type = type;
    return cli_need(open_memstream(&request->content, &request->content_size));
}

static char *dump(json_t *value) {
    char *text = json_dumps(cli_need(value), JSON_COMPACT | JSON_REAL_PRECISION(8));
    json_decref(value);
    return cli_need(text);
}

void http_put_json(FILE *stream, json_t *value) {
    char *text = dump(value);
    fputs(text, stream);
    free(text);
}

http_outcome http_respond(http_request *request, json_t *value) {
    free(request->content);
    request->status = HTTP_OK;
    request->type = "application/json";
    request->content = dump(value);
    request->content_size = strlen(request->content);
    return HTTP_ANSWERED;
}

static const char *error_type(unsigned status) {
    switch (status) {
    case HTTP_UNAUTHORIZED: return "authentication_error";
    case HTTP_FORBIDDEN: return "permission_error";
    case HTTP_TIMEOUT: return "timeout_error";
    case HTTP_TOO_MANY: return "rate_limit_error";
    case HTTP_FAILED: return "server_error";
    default: return "invalid_request_error";
    }
}

http_outcome http_refuse(http_request *request, unsigned status, const char *field,
                         const char *format, ...) {
    char message[sizeof(riposte_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!cli_is_utf8(message)) /* it quotes the request, which may hold any bytes */
        for (char *at = message; *at; at++)
            if (*at & 0x80) *at = '?';
    const char *code = status == HTTP_UNAUTHORIZED ? "invalid_api_key" : NULL;
    http_respond(request, json_pack("{s:{s:s, s:s, s:s?, s:s?}}", "error", "message", message,
                                    "type", error_type(status), "param", field, "code", code));
    request->status = status;
    return HTTP_ANSWERED;
}

void http_release(http_request *request) {
    free(request->body);
    free(request->content);
    request->body = request->content = NULL;
}
