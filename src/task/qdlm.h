/*
 * The task engine: a language model over quantized dialogs (Gunasekara et al., DSTC6), with the
 * slots, tools, state tracking and replies all learned from the logs.
 */
#ifndef RP_TASK_QDLM_H
#define RP_TASK_QDLM_H

#include "system/system.h"

extern const rp_system rp_qdlm_system;

/* Whether the logs show a task: calls or their results, in at least one dialog of ten. */
riposte_status rp_is_task(rp_dialogs dialogs, bool *task, riposte_error *error);

/* Runs a call against `knowledge`, or if that is empty against the facts stored in the model.
 * `result` is the text of the tool turn, empty where nothing matches, or NULL where the knowledge
 * base cannot answer this call. */
riposte_status rp_qdlm_run_call(const void *loaded, const rp_facts *knowledge, rp_pool *pool,
                                const riposte_call *call, const char **result,
                                riposte_error *error);

/* Whether the users in the logs stay silent after this reply, so that the agent speaks again. A
 * silent turn is an empty user turn, or none at all. */
bool rp_qdlm_keeps_turn(const void *loaded, const char *reply);

#endif
