/* The generators of the MERL paper, and the organisers' baseline. */
#ifndef RP_GENERATE_GENERATOR_H
#define RP_GENERATE_GENERATOR_H

#include "system/system.h"

/* `score` gives log P(candidate | context). A reply's `score` adds the word bonus to that. */
extern const rp_system rp_lstm_system, rp_blstm_system, rp_hred_system, rp_baseline_system;

#endif
