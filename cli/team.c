#include "team.h"

#include "mpi/team.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES_RELAYED_AT_ONCE = 1 << 20 };

static const mpi_module *module;
static riposte_team team;

const riposte_team *cli_team(void) {
    return module ? &team : NULL;
}

int cli_team_rank(void) {
    return team.rank;
}

static long ranks_started(void) {
    static const char *const names[] = {"RIPOSTE_RANKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value) return strtol(value, NULL, 10);
    }
    return 1;
}

/* It lies beside a program that is not installed. */
static const mpi_module *load_module(void) {
    const char *folder = dirname(cli_keep(realpath("/proc/self/exe", NULL), free));
    const char *path = cli_format("%s/riposte-mpi.so", folder);
    if (access(path, F_OK) != 0)
        path = cli_format("%s/" MODULES_FROM_PROGRAM "/riposte-mpi.so", folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL); /* MPI's own plug-ins need its symbols */
    const mpi_module *found = library ? dlsym(library, "riposte_mpi_module") : NULL;
    if (!found) cli_fail("several ranks need a build with MPI, and MPI installed: %s", dlerror());
    return found;
}

static void merge(void *data, size_t bytes) {
    if (module) CLI_TRY(team.reduce(team.user, RIPOSTE_OR_BYTES, data, bytes, &error));
}

static void check_same_call(int argc, const char **argv) {
    uint64_t hash = 0;
    for (int i = 0; i < argc; i++)
        for (const char *at = argv[i]; at == argv[i] || at[-1]; at++)
            hash = hash * 131 + (unsigned char)*at;
    uint64_t bits[] = {hash, ~hash};
    merge(bits, sizeof bits);
    if (bits[0] & bits[1])
        cli_wrong_call("the ranks were given different commands; give them all the same, or set "
                       "RIPOSTE_RANKS=1 to let each run by itself");
}

void cli_team_join(int argc, const char **argv) {
    long started = ranks_started();
    if (started < 2) return;
    const mpi_module *loaded = load_module();
    CLI_TRY(loaded->join(&team, &error));
    module = loaded;
    atexit(module->leave);
    if (team.size != started)
        cli_fail("%ld ranks were started, but MPI sees %d; use the mpirun of the MPI that this was "
                 "built with, or srun --mpi=pmix",
                 started, team.size);
    int cores = module->core_share();
    if (cores < omp_get_max_threads()) omp_set_num_threads(cores);
    if (team.rank) cli_need(freopen("/dev/null", "w", stdout));
    check_same_call(argc, argv);
}

static size_t sum_of_ranks(size_t count, int ranks) {
    size_t *counts = cli_take((size_t)team.size, sizeof *counts), sum = 0;
    counts[team.rank] = count;
    merge(counts, (size_t)team.size * sizeof *counts);
    for (int rank = 0; rank < ranks; rank++) sum += counts[rank];
    return sum;
}

size_t cli_team_total(size_t count) {
    return module ? sum_of_ranks(count, team.size) : count;
}

size_t cli_team_before(size_t count) {
    return module ? sum_of_ranks(count, team.rank) : 0;
}

void cli_team_hold_output(void) {
    if (!team.rank) return;
    int held = memfd_create("replies", MFD_CLOEXEC);
    if (held < 0 || dup2(held, STDOUT_FILENO) < 0)
        cli_fail("cannot keep the replies: %s", strerror(errno));
    close(held);
}

void cli_team_release_output(void) {
    if (!module) return;
    char *bytes = cli_take(BYTES_RELAYED_AT_ONCE, 1);
    cli_flush();
    for (int rank = 1; rank < team.size; rank++) {
        for (off_t at = 0;; at += BYTES_RELAYED_AT_ONCE) {
            memset(bytes, 0, BYTES_RELAYED_AT_ONCE);
            ssize_t count =
                rank == team.rank ? pread(STDOUT_FILENO, bytes, BYTES_RELAYED_AT_ONCE, at) : 0;
            if (count < 0) cli_fail("cannot read the replies back: %s", strerror(errno));
            merge(&count, sizeof count);
            if (!count) break;
            merge(bytes, (size_t)count);
            if (!team.rank) fwrite(bytes, 1, (size_t)count, stdout);
        }
    }
}

int cli_team_settle(bool failed) {
    return module ? module->settle(failed) : failed - 1;
}
