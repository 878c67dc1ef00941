#include "server/http/settings.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

const cli_option *http_options(http_settings *settings) {
    return cli_keep_options((cli_option[]){
        CLI_INT("port", 'p', &settings->port, 0, 65535,
                cli_format("the port (default %d); 0 takes a free one", settings->port)),
        CLI_TEXT("host", 0, &settings->host, "ADDRESS",
                 "the address to listen on (default 127.0.0.1); any but loopback needs a key"),
        CLI_TEXT("api-key-file", 0, &settings->key_file, "FILE",
                 "holds the key that callers must send; or set RIPOSTE_API_KEY"),
        CLI_TEXT("api-key", 0, &settings->key, "KEY",
                 "the key itself, which other users of this machine can then see"),
        CLI_FLAG("no-api-key", 0, &settings->keyless,
                 "let in anyone who can reach the address, with no key"),
        CLI_LIST("allow-origin", 0, &settings->origins, "ORIGIN",
                 "a site whose pages may call, such as https://shop.example, or *; repeatable"),
        CLI_LIST("allow-host", 0, &settings->hosts, "NAME",
                 "a host name by which callers reach the server, or *; repeatable"),
        CLI_INT("max-body", 0, &settings->most_body, 1, 1 << 30,
                "largest request, in bytes (default 1048576)"),
        CLI_FLOAT("timeout", 0, &settings->timeout, 0.001, 3600,
                  "seconds that a request may take to arrive and wait its turn (default 30)"),
        CLI_FLAG("verbose", 'v', &settings->verbose, "print each request's route, status and time"),
        {0}});
}

static void find_key(http_settings *settings) {
    if (settings->key && settings->key_file)
        cli_wrong_call("choose one of --api-key and --api-key-file");
    if (settings->keyless && (settings->key || settings->key_file))
        cli_wrong_call("choose either a key or --no-api-key");
    if (settings->key_file) {
        cli_list lines = cli_read_lines((cli_list){&settings->key_file, 1});
        if (lines.count != 1)
            cli_fail("%s: a key file holds one line, the key, but this has %zu", settings->key_file,
                     lines.count);
        settings->key = lines.items[0];
    }
    if (!settings->key && !settings->keyless) settings->key = getenv("RIPOSTE_API_KEY");
    if (!settings->key) return;
    if (!*settings->key) cli_wrong_call("the API key is empty; give one, or leave it unset");
    for (const unsigned char *at = (const unsigned char *)settings->key; *at; at++)
        if (*at <= ' ' || *at > '~')
            cli_wrong_call("the API key goes in a header, so write it in ASCII with no spaces");
}

/* As browsers send it: with no closing slash, and no port where that is the scheme's own. */
static const char *plain_origin(const char *origin) {
    if (strcmp(origin, "*") == 0) return origin;
    const char *host = strstr(origin, "://");
    const char *end = host ? strchrnul(host + 3, '/') : NULL;
    if (!host || end == host + 3 || (*end && end[1]) || strchr(origin, '*'))
        cli_wrong_call("--allow-origin needs a scheme and a host, such as https://shop.example, "
                       "not '%s'",
                       origin);
    const char *usual = strncasecmp(origin, "https:", 6) == 0 ? ":443" : ":80";
    if (strncmp(end - strlen(usual), usual, strlen(usual)) == 0) end -= strlen(usual);
    return cli_format("%.*s", (int)(end - origin), origin);
}

void http_settle(http_settings *settings) {
    find_key(settings);
    for (size_t i = 0; i < settings->origins.count; i++)
        settings->origins.items[i] = plain_origin(settings->origins.items[i]);
    for (size_t i = 0; i < settings->hosts.count; i++)
        if (strpbrk(settings->hosts.items[i], ":/, "))
            cli_wrong_call("--allow-host needs one bare name, such as bot.shop.example, not '%s'",
                           settings->hosts.items[i]);
}

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} address;

static socklen_t resolve(const http_settings *settings, address *place) {
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *found;
    int fault = getaddrinfo(settings->host, cli_format("%d", settings->port), &wanted, &found);
    if (fault)
        cli_wrong_call("--host %s: %s; give an address of this machine", settings->host,
                       gai_strerror(fault));
    socklen_t size = found->ai_addrlen;
    memcpy(place, found->ai_addr, size);
    freeaddrinfo(found);
    return size;
}

static bool is_loopback(const address *place) {
    if (place->any.sa_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&place->v6.sin6_addr);
    return ntohl(place->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

int http_listen(http_settings *settings) {
    address place = {0};
    socklen_t size = resolve(settings, &place);
    if (!is_loopback(&place) && !settings->key && !settings->keyless)
        cli_wrong_call("other machines can reach %s, so give a key with --api-key-file or "
                       "RIPOSTE_API_KEY, or waive it with --no-api-key",
                       settings->host);
    int on = 1;
    int listener = socket(place.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, &place.any, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, &place.any, &size) != 0)
        cli_fail("cannot listen on port %d of %s: %s; choose another --port or --host",
                 settings->port, settings->host, strerror(errno));
    settings->port =
        ntohs(place.any.sa_family == AF_INET6 ? place.v6.sin6_port : place.v4.sin_port);
    return listener;
}

const char *http_url(const http_settings *settings) {
    if (strchr(settings->host, ':'))
        return cli_format("http://[%s]:%d/", settings->host, settings->port);
    return cli_format("http://%s:%d/", settings->host, settings->port);
}
