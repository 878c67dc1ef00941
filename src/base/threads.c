#include "base/threads.h"

#include "base/pool.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* A container may see every core of its host, yet be allowed the time of only a few. */
static long cores_in_quota(void) {
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file) return 0;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    long quota = strtol(line, &rest, 10), period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

int riposte_core_count(void) {
    long cores = omp_get_max_threads(), quota = cores_in_quota();
    return (int)(quota ? RP_MIN(cores, quota) : cores);
}

riposte_status rp_share_work(rp_work work, void *job, size_t count, size_t most_at_once,
                             int threads, riposte_error *error) {
    if (threads == 1 || count < 2) {
        for (size_t first = 0; first < count; first += most_at_once)
            RP_TRY(work(job, 0, first, RP_MIN(first + most_at_once, count), error));
        return RIPOSTE_OK;
    }
    size_t at_once = RP_MIN(most_at_once, (count + (size_t)threads - 1) / (size_t)threads);
    atomic_size_t failed_at = SIZE_MAX;
    riposte_status status = RIPOSTE_OK;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t first = 0; first < count; first += at_once) {
        if (first > failed_at) continue;
        riposte_error own;
        riposte_status result =
            work(job, omp_get_thread_num(), first, RP_MIN(first + at_once, count), &own);
        if (result == RIPOSTE_OK) continue;
#pragma omp critical(rp_share_work)
        if (first < failed_at) {
            failed_at = first;
            status = RP_FAIL(result, "%s", own.message);
        }
    }
    return status;
}
