/* The list of systems. */
#ifndef RP_AGENT_SYSTEMS_H
#define RP_AGENT_SYSTEMS_H

#include "system/system.h"

/* The system itself, with no wrapper; RIPOSTE_SYSTEM_AUTO gives the help desk. NULL if unknown. */
const rp_system *rp_system_of(riposte_system system);

/* The same, but QDLM has another form for logs that are no task. */
const rp_system *rp_system_for(riposte_system system, bool task);

/* Any system, wrappers too, by the name that a model file holds. NULL if unknown. */
const rp_system *rp_system_named(const char *name);

/* The reverse of rp_system_for, by name. False for a wrapper or an unknown name. */
bool rp_system_choice(const char *name, riposte_system *system);

static inline bool rp_is_generator(riposte_system system) {
    return system >= RIPOSTE_SYSTEM_LSTM && system <= RIPOSTE_SYSTEM_BASELINE;
}

/* The wrapper that `examples_first` or `steer` asks for, or NULL. */
const rp_system *rp_wrapper_for(const riposte_train_options *options);

/* Which ranks of a team need which dialogs. The first one alone trains what is no network. */
typedef enum {
    RP_SHARES_SUFFICE,  /* a generator */
    RP_FIRST_NEEDS_ALL, /* the model holds every reply; the others help with their shares */
    RP_EACH_NEEDS_ALL,  /* the network's inputs depend on the whole */
    RP_FIRST_WORKS_ALONE
} rp_teamwork;

rp_teamwork rp_teamwork_of(const rp_system *system);

#endif
