/* Keeping the values of customers out of a task model, however often the logs have them. */
#ifndef RP_TASK_PERSONAL_H
#define RP_TASK_PERSONAL_H

#include "base/lexicon.h"

/* Whether a field's name says that it holds a person, or a way to reach or identify one. */
bool rp_is_personal_field(rp_span name, bool numeric);

/*
 * A value that is kept at all is sealed: the model holds its key and its outline, which is the
 * value with an x or X for each letter. It can be recognised and spelled once somebody has typed
 * it, but not read from the file. The outline is NULL for a value that it would not bring back
 * exactly.
 */
riposte_status rp_outline(rp_pool *pool, const char *value, const char **outline,
                          riposte_error *error);

/* The outline with the typed letters in it. */
riposte_status rp_fill_outline(rp_pool *pool, const char *outline, rp_span typed, rp_span *value,
                               riposte_error *error);

#endif
