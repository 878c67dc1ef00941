/* Where a server listens, whom it lets in, and its limits. */
#ifndef SERVER_HTTP_SETTINGS_H
#define SERVER_HTTP_SETTINGS_H

#include "cli.h"

typedef struct {
    const char *host;
    int port;
    const char *key, *key_file;
    bool keyless;
    cli_list origins, hosts;
    int most_body; /* bytes */
    float timeout; /* seconds */
    bool verbose;
} http_settings;

#define HTTP_DEFAULTS(default_port)                                                                \
    { .host = "127.0.0.1", .port = (default_port), .most_body = 1 << 20, .timeout = 30 }

/* A table for CLI_GROUP. */
const cli_option *http_options(http_settings *settings);

/* Call it after cli_parse. Finds the key, and checks the allow-lists. */
void http_settle(http_settings *settings);

/* Gives a listening socket, and puts its port in `settings`. Fails for an address that other
 * machines can reach, unless there is a key or it is waived. */
int http_listen(http_settings *settings);

/* The address for a browser. */
const char *http_url(const http_settings *settings);

#endif
