/* What `riposte serve` offers over HTTP. Workers read `settings`; the rest is the event loop's. */
#ifndef SERVER_CHAT_SERVICE_H
#define SERVER_CHAT_SERVICE_H

#include "server/chat/senders.h"
#include "server/chat/workers.h"
#include "server/http/loop.h"

typedef struct {
    shelf_settings models;
    const char *name, *handoff_message;
    int most_jobs, most_senders;
    float sender_minutes;
    FILE *log; /* of conversations, or NULL */
} service_settings;

typedef struct service {
    const service_settings *settings;
    http_site site;
    shelf *models;
    workers *workers;
    senders senders;
    size_t jobs, handoffs;
    struct tally *tallies; /* one for each route, then one for unknown paths */
} service;

/* Ends the program if the models cannot be loaded. */
service *service_open(const service_settings *settings);
void service_close(service *all);

/* A zeroed record of `size` bytes that starts with a job. Where the queue is full it responds, and
 * gives NULL. A job that does not go to the workers is ended by its maker. */
job *service_new_job(service *all, http_request *request, const protocol *steps, size_t size);
void service_end_job(job *work);

/* The handlers of its routes. */
http_outcome openai_completions(void *state, http_request *request);
http_outcome openai_models(void *state, http_request *request);
http_outcome openai_model(void *state, http_request *request);
http_outcome plain_replies(void *state, http_request *request);
http_outcome rasa_webhook(void *state, http_request *request);

#endif
