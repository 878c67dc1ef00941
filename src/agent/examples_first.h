/* Figure 2 of the MERL paper: the nearest example answers if its context is similar enough, and a
 * generator otherwise. */
#ifndef RP_AGENT_EXAMPLES_FIRST_H
#define RP_AGENT_EXAMPLES_FIRST_H

#include "system/system.h"

/* Candidates are scored by the generator alone. */
extern const rp_system rp_examples_first_system;

#endif
