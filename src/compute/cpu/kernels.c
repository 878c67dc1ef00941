#include "compute/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

riposte_status rp_kernels_choose(const rp_kernels **kernels, riposte_error *error) {
    const rp_kernels *usable[3] = {&rp_kernels_portable};
    size_t count = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &rp_kernels_avx2;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        usable[count++] = &rp_kernels_avx512;
#endif
    const char *forced = getenv("RIPOSTE_ISA");
    for (size_t i = count; i--;) {
        *kernels = usable[i];
        if (!forced || !*forced || strcmp(forced, usable[i]->name) == 0) return RIPOSTE_OK;
    }
    return RP_FAIL(RIPOSTE_BAD_CALL,
                   "RIPOSTE_ISA=%s: this CPU cannot run it; unset it, or use %s or portable",
                   forced, usable[count - 1]->name);
}
