#include "agent/systems.h"

#include <string.h>

extern const rp_system rp_desk_system, rp_lstm_system, rp_blstm_system, rp_hred_system,
    rp_baseline_system, rp_examples_system, rp_qdlm_system, rp_ffnn_system, rp_memnet_system,
    rp_examples_first_system, rp_steered_system;
#pragma weak rp_desk_system
#pragma weak rp_examples_system
#pragma weak rp_qdlm_system
#pragma weak rp_ffnn_system
#pragma weak rp_memnet_system
#pragma weak rp_examples_first_system
#pragma weak rp_steered_system

static const rp_system *const choices[] = {
    [RIPOSTE_SYSTEM_AUTO] = &rp_desk_system,
    [RIPOSTE_SYSTEM_LSTM] = &rp_lstm_system,
    [RIPOSTE_SYSTEM_BLSTM] = &rp_blstm_system,
    [RIPOSTE_SYSTEM_HRED] = &rp_hred_system,
    [RIPOSTE_SYSTEM_BASELINE] = &rp_baseline_system,
    [RIPOSTE_SYSTEM_EXAMPLES] = &rp_examples_system,
    [RIPOSTE_SYSTEM_QDLM] = &rp_qdlm_system,
    [RIPOSTE_SYSTEM_FFNN] = &rp_ffnn_system,
    [RIPOSTE_SYSTEM_MEMNET] = &rp_memnet_system,
};

static const rp_system *const wrappers[] = {&rp_examples_first_system, &rp_steered_system};

const rp_system *rp_system_of(riposte_system system) {
    return (size_t)system < RP_COUNT(choices) ? choices[system] : NULL;
}

/* The system's place in the list, or `count`. */
static size_t find(const rp_system *const *systems, size_t count, const char *name) {
    size_t place = 0;
    while (place < count && !(systems[place] && strcmp(systems[place]->name, name) == 0)) place++;
    return place;
}

bool rp_system_choice(const char *name, riposte_system *system) {
    size_t place = find(choices, RP_COUNT(choices), name);
    *system = (riposte_system)place;
    return place < RP_COUNT(choices);
}

const rp_system *rp_system_named(const char *name) {
    riposte_system system;
    if (rp_system_choice(name, &system)) return choices[system];
    size_t place = find(wrappers, RP_COUNT(wrappers), name);
    return place < RP_COUNT(wrappers) ? wrappers[place] : NULL;
}

const rp_system *rp_wrapper_for(const riposte_train_options *options) {
    return options->examples_first ? wrappers[0] : options->steer ? wrappers[1] : NULL;
}
