#include "server/http/gate.h"

#include <arpa/inet.h>
#include <string.h>

static bool is_listed(cli_list allowed, const char *name) {
    for (size_t i = 0; i < allowed.count; i++)
        if (strcmp(allowed.items[i], "*") == 0 || strcasecmp(allowed.items[i], name) == 0)
            return true;
    return false;
}

/* A hostile page can point a name of its own at this machine, but it cannot own an address. */
static bool is_our_host(const http_settings *settings, const char *header) {
    char name[256];
    struct in6_addr parsed;
    if (sscanf(header, "[%255[^]]]", name) == 1) return inet_pton(AF_INET6, name, &parsed) == 1;
    if (sscanf(header, "%255[^:]", name) != 1) return false;
    return inet_pton(AF_INET, name, &parsed) == 1 || strcasecmp(name, "localhost") == 0 ||
           strcasecmp(name, settings->host) == 0 || is_listed(settings->hosts, name);
}

static bool is_from_another_site(const http_request *request) {
    if (!request->origin) return false;
    const char *site = strstr(request->origin, "://");
    return !site || !request->host || strcasecmp(site + 3, request->host) != 0;
}

/* The time taken tells nothing of where the two differ. */
static bool is_key(const char *key, const char *given) {
    size_t length = strlen(key), i = 0;
    volatile unsigned char difference = 0;
    for (; given[i]; i++) difference |= (unsigned char)(given[i] ^ key[i % length]);
    return i == length && !difference;
}

static bool has_key(const char *key, const http_request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = request->authorization, *token = http_parameter(request, "token");
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0)
        return is_key(key, header + strlen(scheme));
    return token && is_key(key, token);
}

static bool matches(const char *pattern, const char *path) {
    size_t length = strcspn(pattern, "*");
    if (strncmp(pattern, path, length) != 0) return false;
    return pattern[length] || !path[length] || strcmp(path + length, "/") == 0;
}

static const http_route *find_route(const http_route *route, const char *path) {
    for (; route->path; route++)
        if (matches(route->path, path)) return route;
    return NULL;
}

static bool takes(const http_route *route, const char *method) {
    return strcmp(route->method, strcmp(method, "HEAD") == 0 ? "GET" : method) == 0;
}

void http_admit(const http_settings *settings, const http_route *routes, http_request *request) {
    const http_route *route = request->route = find_route(routes, request->path);
    bool foreign = is_from_another_site(request);
    request->cross_origin = foreign && is_listed(settings->origins, request->origin);
    if (request->host && !is_our_host(settings, request->host))
        http_refuse(request, HTTP_FORBIDDEN, NULL,
                    "the host '%.100s' is not allowed; name it with --allow-host", request->host);
    /* Leaving out the CORS headers is not enough: a form's POST would still take effect. */
    else if (foreign && !request->cross_origin)
        http_refuse(request, HTTP_FORBIDDEN, NULL,
                    "the origin '%.100s' is not allowed; name it with --allow-origin",
                    request->origin);
    else if (!route)
        http_refuse(request, HTTP_NOT_FOUND, NULL, "there is nothing at %.100s", request->path);
    else if (strcmp(request->method, "OPTIONS") == 0) request->status = HTTP_NO_CONTENT;
    else if (!takes(route, request->method))
        http_refuse(request, HTTP_WRONG_METHOD, NULL, "this route takes %s", route->method);
    else if (settings->key && !route->open && !has_key(settings->key, request))
        http_refuse(request, HTTP_UNAUTHORIZED, NULL,
                    "the API key is missing or wrong; send 'Authorization: Bearer KEY'");
}
