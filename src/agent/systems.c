#include "agent/systems.h"

#include "agent/desk.h"
#include "agent/examples_first.h"
#include "agent/steered.h"
#include "generate/generator.h"
#include "retrieve/examples.h"
#include "task/neural/baselines.h"
#include "task/qdlm.h"

#include <string.h>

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

static const rp_system *const others[] = {&rp_examples_first_system, &rp_steered_system,
                                          &rp_text_qdlm_system};

const rp_system *rp_system_of(riposte_system system) {
    return (size_t)system < RP_COUNT(choices) ? choices[system] : NULL;
}

const rp_system *rp_system_for(riposte_system system, bool task) {
    return system == RIPOSTE_SYSTEM_QDLM && !task ? &rp_text_qdlm_system : rp_system_of(system);
}

static bool is_named(const rp_system *system, const char *name) {
    return strcmp(system->name, name) == 0;
}

bool rp_system_choice(const char *name, riposte_system *system) {
    for (*system = RIPOSTE_SYSTEM_AUTO; *system < RP_COUNT(choices); ++*system)
        if (is_named(rp_system_for(*system, true), name) ||
            is_named(rp_system_for(*system, false), name))
            return true;
    return false;
}

const rp_system *rp_system_named(const char *name) {
    for (size_t i = 0; i < RP_COUNT(choices); i++)
        if (is_named(choices[i], name)) return choices[i];
    for (size_t i = 0; i < RP_COUNT(others); i++)
        if (is_named(others[i], name)) return others[i];
    return NULL;
}

const rp_system *rp_wrapper_for(const riposte_train_options *options) {
    return options->examples_first ? &rp_examples_first_system
           : options->steer        ? &rp_steered_system
                                   : NULL;
}

rp_teamwork rp_teamwork_of(const rp_system *system) {
    riposte_system choice;
    if (!rp_system_choice(system->name, &choice) || choice == RIPOSTE_SYSTEM_AUTO)
        return RP_FIRST_NEEDS_ALL;
    if (rp_is_generator(choice)) return RP_SHARES_SUFFICE;
    bool neural = choice == RIPOSTE_SYSTEM_FFNN || choice == RIPOSTE_SYSTEM_MEMNET;
    return neural ? RP_EACH_NEEDS_ALL : RP_FIRST_WORKS_ALONE;
}
