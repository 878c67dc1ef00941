/* Choosing among the copies of a kernels/table.c, which is compiled for each instruction set. */
#ifndef RP_COMPUTE_CPU_ISA_H
#define RP_COMPUTE_CPU_ISA_H

#include "base/error.h"

typedef enum { RP_ISA_PORTABLE, RP_ISA_AVX2, RP_ISA_AVX512, RP_ISA_COUNT } rp_isa;

/* The best set that this CPU runs, or the one that RIPOSTE_ISA names. */
riposte_status rp_isa_choose(rp_isa *isa, riposte_error *error);

/* Declares a table's copies: `extern const table_type RP_ISA_COPIES(name);` */
#define RP_ISA_COPIES(name) name##_portable, name##_avx2, name##_avx512

/* The address of one set's copy. */
#ifdef __x86_64__
#define RP_ISA_COPY(name, isa)                                                                     \
    ((isa) == RP_ISA_AVX512 ? &name##_avx512                                                       \
     : (isa) == RP_ISA_AVX2 ? &name##_avx2                                                         \
                            : &name##_portable)
#else
#define RP_ISA_COPY(name, isa) ((void)(isa), &name##_portable)
#endif

/* In a table.c, the name of the copy being compiled. */
#define RP_THIS_COPY(name) RP_COPY_OF(name, RP_KERNEL_SET)
#define RP_COPY_OF(name, set) RP_JOIN_NAMES(name, set)
#define RP_JOIN_NAMES(name, set) name##_##set

#endif
