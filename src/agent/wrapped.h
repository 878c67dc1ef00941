/* A generator held inside another system, in the section "generator". */
#ifndef RP_AGENT_WRAPPED_H
#define RP_AGENT_WRAPPED_H

#include "system/system.h"

/* The first member of a wrapper's model. The first member of its scratch is the generator's
 * scratch, a `void *`. */
typedef struct {
    const rp_system *system;
    const void *model;
} rp_wrapped;

/* Trains the generator that the options name, and loads it from `out`. One that is being wrapped
 * for the first time is kept as it is, unless the options ask for epochs or adversarial training.
 */
riposte_status rp_wrapped_train(const rp_training *training, const rp_section *out,
                                rp_wrapped *wrapped, riposte_error *error);

riposte_status rp_wrapped_load(const rp_section *in, const rp_style *style, rp_wrapped *wrapped,
                               riposte_error *error);

/* Whether a section was written by a wrapper, and not made up around a bare generator. */
bool rp_is_wrapper_section(const rp_section *section);

/* Calls of rp_system that a wrapper passes straight on. */
riposte_status rp_wrapped_likelihood(const void *model, void *scratch, rp_dialogs dialogs,
                                     double *loss, size_t *words, riposte_error *error);
riposte_status rp_wrapped_word_vectors(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                       riposte_error *error);

#endif
