/* Answers several requests together, so that they share the models' matrix products. */
#ifndef SERVER_CHAT_BATCH_H
#define SERVER_CHAT_BATCH_H

#include "server/chat/job.h"
#include "server/chat/shelf.h"

enum { MOST_IN_BATCH = 64 };

/* Leaves a response in each job's request. `log`, if not NULL, gets a line for each answer. */
void batch_answer(const edition *loaded, int worker, FILE *log, job *const *jobs, size_t count);

#endif
