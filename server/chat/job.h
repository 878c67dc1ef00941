/* A request on its way from the event loop to a worker and back. One thread has it at a time. */
#ifndef SERVER_CHAT_JOB_H
#define SERVER_CHAT_JOB_H

#include "server/http/request.h"

#include <sys/queue.h>

typedef struct job job;

/* What a protocol does with its jobs. All but `end` run on a worker. */
typedef struct {
    /* Fills `messages` and `options`; or responds, and returns false. */
    bool (*start)(job *work);
    /* Responds; or adds to `messages`, and returns true to have the agent speak again. */
    bool (*take)(job *work, riposte_agent *agent, const riposte_answer *answer);
    /* Responds. */
    void (*fail)(job *work, const riposte_error *error);
    /* Frees the job. */
    void (*end)(job *work);
    /* Optional. Frees what `start` made, once there is a response: that is much slower from another
     * thread. */
    void (*tidy)(job *work);
} protocol;

/* The first member of a protocol's own record. */
struct job {
    const protocol *steps;
    struct service *service;
    http_request *request;
    json_t *messages; /* in OpenAI's form */
    riposte_reply_options options;
    bool any_seed; /* the worker draws one */
    bool handed_off;
    STAILQ_ENTRY(job) link;
};

typedef STAILQ_HEAD(job_queue, job) job_queue;

/* Takes the oldest job off a queue, or gives NULL. */
static inline job *job_pop(job_queue *queue) {
    job *first = STAILQ_FIRST(queue);
    if (first) STAILQ_REMOVE_HEAD(queue, link);
    return first;
}

#endif
