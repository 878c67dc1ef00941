/* One request and its response, apart from the connection that carries them. */
#ifndef SERVER_HTTP_REQUEST_H
#define SERVER_HTTP_REQUEST_H

#include "cli.h"

enum {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_TIMEOUT = 408,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
    HTTP_FAILED = 500,
    HTTP_STATUS_END = 600
};

enum { HTTP_MOST_PARAMETERS = 16 };

typedef struct http_request http_request;

typedef enum { HTTP_ANSWERED, HTTP_LATER } http_outcome;

typedef struct {
    const char *method;
    const char *path; /* a closing * matches the rest, and a closing / is optional in requests */
    http_outcome (*handle)(void *state, http_request *request);
    bool open; /* needs no API key */
} http_route;

struct http_request {
    const char *method, *path;
    const char *host, *origin, *authorization; /* headers, or NULL */
    riposte_setting parameters[HTTP_MOST_PARAMETERS];
    size_t parameter_count;
    char *body;
    size_t body_size;
    double started, deadline; /* by http_now */

    const http_route *route; /* or NULL */
    bool cross_origin;       /* it comes from a page of another site, which is allowed */

    unsigned status; /* 0 until there is a response */
    const char *type;
    char *content;
    size_t content_size;
};

/* Seconds on a clock that never goes back. */
double http_now(void);

/* A value of the query string, or NULL. */
const char *http_parameter(const http_request *request, const char *name);

/* The body as a JSON object, whatever its declared type. Otherwise responds, and gives NULL. */
json_t *http_read_object(http_request *request);

/* A member of an object, or NULL where it is absent or null. */
json_t *http_field(const json_t *object, const char *name);

/* Starts a response of status 200, which is whole once the stream is closed. */
FILE *http_write(http_request *request, const char *type);

/* These two take the caller's reference. The first writes one line, with no line end. */
void http_put_json(FILE *stream, json_t *value);
http_outcome http_respond(http_request *request, json_t *value);

/* Responds in OpenAI's error shape. `field` names the faulty part of the request, or is NULL. */
http_outcome http_refuse(http_request *request, unsigned status, const char *field,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Frees the body and the response. */
void http_release(http_request *request);

#endif
