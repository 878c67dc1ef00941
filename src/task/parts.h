/*
 * Going on from a task model. It keeps no dialogs, and its slots and acts are fixed by the logs
 * that it saw, so new logs give a new part beside the old ones. Each turn goes to the part whose
 * logs had the most of its words.
 *
 * These calls make a system of one whose model starts with an rp_schema.
 */
#ifndef RP_TASK_PARTS_H
#define RP_TASK_PARTS_H

#include "system/system.h"

enum { RP_MOST_PARTS = 10 };

typedef struct {
    const rp_system *system;
    const void *models[RP_MOST_PARTS]; /* newest first */
    size_t count;
} rp_parts;

riposte_status rp_parts_train(const rp_system *system, const rp_training *training,
                              const rp_section *out, riposte_error *error);

/* `model` is an rp_parts, as in the calls below. */
riposte_status rp_parts_load(const rp_system *system, const rp_section *in, const void **model,
                             riposte_error *error);

riposte_status rp_parts_open_scratch(const void *model, rp_pool *pool, void **scratch,
                                     riposte_error *error);
riposte_status rp_parts_propose(const void *model, void *scratch, const rp_request *request,
                                riposte_answer *answers, riposte_error *error);
riposte_status rp_parts_score(const void *model, void *scratch, const rp_request *request,
                              double *scores, riposte_error *error);
riposte_status rp_parts_describe(const void *model, json_t *description, riposte_error *error);

#define RP_PARTS_CALLS                                                                             \
    .open_scratch = rp_parts_open_scratch, .propose = rp_parts_propose, .score = rp_parts_score,   \
    .describe = rp_parts_describe

#endif
