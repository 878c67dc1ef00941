/* The rating page and its calls. They name no system until a rater has rated everything. */
#ifndef SERVER_RATING_BOOTH_H
#define SERVER_RATING_BOOTH_H

#include "server/http/request.h"

/* Their state is the ledger. */
extern const http_route booth_routes[];

#endif
