/* The threads that answer. Each takes whatever waits as one batch, and never waits for more. */
#ifndef SERVER_CHAT_WORKERS_H
#define SERVER_CHAT_WORKERS_H

#include "server/chat/job.h"
#include "server/chat/shelf.h"

typedef struct workers workers;

workers *workers_start(shelf *models, int count, FILE *log);
void workers_stop(workers *all);

void workers_add(workers *all, job *work);

/* A job that has its response, or NULL. */
job *workers_next_finished(workers *all);

/* A descriptor that can be read while there are finished jobs. */
int workers_wake(const workers *all);

#endif
