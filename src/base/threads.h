/* Sharing a run of independent items between threads. */
#ifndef RP_BASE_THREADS_H
#define RP_BASE_THREADS_H

#include "base/error.h"

static inline int rp_thread_count(int wanted) {
    return wanted > 0 ? wanted : riposte_core_count();
}

/* Does the items from `first` up to `end`. No two running calls have the same `thread`. */
typedef riposte_status (*rp_work)(void *job, int thread, size_t first, size_t end,
                                  riposte_error *error);

/* Deals `count` items to threads, at most `most_at_once` to a call, and reports the failure of the
 * earliest items. With one thread or one item, it all runs on the caller's thread, without OpenMP.
 */
riposte_status rp_share_work(rp_work work, void *job, size_t count, size_t most_at_once,
                             int threads, riposte_error *error);

#endif
