/* A model that gives fixed replies, for testing the agent apart from any real system. */
#ifndef TESTS_AGENT_SCRIPTED_H
#define TESTS_AGENT_SCRIPTED_H

#include "agent/model.h"

typedef enum { SCRIPT_RETRIEVES, SCRIPT_GENERATES, SCRIPT_TASK } script_kind;

/* `replies` ends with one whose text is NULL. Each answer's explanation is the context's turn count
 * and last text. A candidate's score is its length times the first reply's score. */
const riposte_model *scripted_model(script_kind kind, const riposte_reply *replies);

/* It lasts until the program ends. */
riposte_agent *agent_over(const riposte_model *const *models, size_t count);

#endif
