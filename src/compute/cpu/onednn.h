/* Products on one thread by oneDNN, version 2 or 3, in f32 or bf16. */
#ifndef RP_COMPUTE_CPU_ONEDNN_H
#define RP_COMPUTE_CPU_ONEDNN_H

#include "compute/cpu/cpu.h"

/* Whether the CPU has bf16 instructions that oneDNN will use. */
bool rp_onednn_has_bf16(void);

/* Returns false, with the result unfinished, if oneDNN fails. */
bool rp_onednn_multiply(rp_worker *worker, rp_operand left, rp_operand right, rp_matrix result,
                        bool accumulate);

void rp_onednn_close(struct rp_onednn *onednn);

#endif
