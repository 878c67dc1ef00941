/* Counts and times for Prometheus. No label comes from a request, so their number is bounded. */
#ifndef SERVER_CHAT_METRICS_H
#define SERVER_CHAT_METRICS_H

#include "server/http/request.h"

struct tally *metrics_open(size_t route_count);

/* `state` is the service. */
void metrics_count(void *state, const http_request *request);
http_outcome metrics_report(void *state, http_request *request);

#endif
