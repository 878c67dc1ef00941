/* The conversations of Rasa's protocol, within limits on their number, size and age. */
#ifndef SERVER_CHAT_SENDERS_H
#define SERVER_CHAT_SENDERS_H

#include "server/chat/job.h"

typedef struct sender {
    const char *name;
    json_t *messages; /* an array, which is replaced but never changed */
    size_t bytes;
    double last_heard;
    bool busy;         /* one of its messages is with the workers, so it is not forgotten */
    job_queue waiting; /* its later messages */
    TAILQ_ENTRY(sender) link;
} sender;

typedef struct {
    size_t most;
    double lifetime; /* idle seconds */
    void *tree;
    TAILQ_HEAD(sender_list, sender) by_age; /* the longest idle first */
    size_t count, bytes;
} senders;

void senders_open(senders *all, size_t most, double lifetime);
void senders_close(senders *all);

/* Finds a sender, or adds one with no messages. */
sender *senders_find(senders *all, const char *name);

/* Replaces a sender's history with as many of the newest messages as fit. */
void senders_remember(senders *all, sender *one, const json_t *messages);

/* Forgets the longest idle senders, while any is too old or there are too many. */
void senders_prune(senders *all);

#endif
