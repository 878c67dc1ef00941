#include "compute/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

static const char *name_of(rp_isa isa) {
    static const char *const names[RP_ISA_COUNT] = {"portable", "avx2", "avx512"};
    return names[isa];
}

static rp_isa best_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return RP_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return RP_ISA_AVX2;
#endif
    return RP_ISA_PORTABLE;
}

riposte_status rp_isa_choose(rp_isa *isa, riposte_error *error) {
    rp_isa best = *isa = best_isa();
    const char *forced = getenv("RIPOSTE_ISA");
    if (!forced || !*forced) return RIPOSTE_OK;
    for (*isa = RP_ISA_PORTABLE; *isa <= best; ++*isa)
        if (strcmp(forced, name_of(*isa)) == 0) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_CALL, "RIPOSTE_ISA=%s: this CPU cannot run it; unset it, or use %s",
                   forced, name_of(best));
}

riposte_status rp_kernels_choose(const rp_kernels **kernels, riposte_error *error) {
    rp_isa isa;
    RP_TRY(rp_isa_choose(&isa, error));
    *kernels = RP_ISA_COPY(rp_kernels, isa);
    return RIPOSTE_OK;
}
