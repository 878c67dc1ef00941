/*
 * A riposte_team on MPI_COMM_WORLD.
 *
 * Ranks meet before each reduction and say what they came for. One that fails comes to the next
 * meeting too, so the others learn of it and none waits for ever.
 */
#include "team.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_ELEMENTS_AT_ONCE = 1 << 26, POLLS_BEFORE_SLEEP = 200, LONGEST_SLEEP_NS = 2000000 };
enum { NOBODY = INT_MAX, LEAVING = -1 };

static int own_rank, first_failed = NOBODY;
static bool out_of_step;

/* MPI spins while it waits. That would take a core from the backward pass, or hold it for as long
 * as the first rank works alone. */
static void wait_gently(MPI_Request *request) {
    for (long polls = 0;; polls++) {
        int done;
        MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE);
        if (done) return;
        long nap = 100 * polls < LONGEST_SLEEP_NS ? 100 * polls : LONGEST_SLEEP_NS;
        if (polls < POLLS_BEFORE_SLEEP) sched_yield();
        else nanosleep(&(struct timespec){0, nap}, NULL);
    }
}

/* False once any rank has failed or come for something else. */
static bool meet(int64_t errand, bool failed) {
    if (first_failed != NOBODY) return false;
    int64_t least[] = {failed ? own_rank : NOBODY, errand, -errand};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, least, 3, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD, &request);
    wait_gently(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    out_of_step = least[0] == NOBODY && least[1] != -least[2];
    first_failed = out_of_step ? 0 : (int)least[0];
    return first_failed == NOBODY;
}

static riposte_status fail(riposte_error *error, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return error->status = RIPOSTE_FAILED;
}

static riposte_status reduce(void *user, riposte_reduction kind, void *data, size_t count,
                             riposte_error *error) {
    (void)user;
    if (!meet((int64_t)count * 4 + kind, false))
        return fail(error, out_of_step ? "the ranks are not doing the same work; give them all the "
                                         "same program, options and files"
                                       : "another rank has failed");
    MPI_Datatype type = kind == RIPOSTE_SUM_FLOATS    ? MPI_FLOAT
                        : kind == RIPOSTE_SUM_DOUBLES ? MPI_DOUBLE
                                                      : MPI_UINT8_T;
    int size;
    MPI_Type_size(type, &size);
    for (size_t first = 0; first < count; first += MOST_ELEMENTS_AT_ONCE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)data + first * (size_t)size,
                      count - first < MOST_ELEMENTS_AT_ONCE ? (int)(count - first)
                                                            : MOST_ELEMENTS_AT_ONCE,
                      type, kind == RIPOSTE_OR_BYTES ? MPI_BOR : MPI_SUM, MPI_COMM_WORLD);
    return RIPOSTE_OK;
}

static riposte_status join(riposte_team *team, riposte_error *error) {
    int threading;
    /* The thread that sends gradients may share its core with the backward pass. */
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", false);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED)
        return fail(error, "this MPI cannot be called from threads; use one that can");
    *team = (riposte_team){.reduce = reduce};
    MPI_Comm_rank(MPI_COMM_WORLD, &team->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team->size);
    own_rank = team->rank;
    return RIPOSTE_OK;
}

static int core_share(void) {
    cpu_set_t own;
    int users[CPU_SETSIZE];
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    for (int core = 0; core < CPU_SETSIZE; core++) users[core] = CPU_ISSET(core, &own) != 0;
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    MPI_Comm_free(&machine);
    double share = 1e-6;
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &own)) share += 1.0 / users[core];
    return share < 1 ? 1 : (int)share;
}

static int settle(bool failed) {
    return meet(LEAVING, failed) ? -1 : first_failed;
}

static void leave(void) {
    MPI_Finalize();
}

const mpi_module riposte_mpi_module = {join, core_share, settle, leave};
