/* The two neural systems that Gunasekara et al. (DSTC6) set against QDLM. Both score candidates. */
#ifndef RP_TASK_NEURAL_BASELINES_H
#define RP_TASK_NEURAL_BASELINES_H

#include "system/system.h"

extern const rp_system rp_ffnn_system, rp_memnet_system;

#endif
