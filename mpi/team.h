/* What the MPI module offers the program, which loads it only under mpirun or srun. */
#ifndef MPI_TEAM_H
#define MPI_TEAM_H

#include "riposte.h"

typedef struct {
    riposte_status (*join)(riposte_team *team, riposte_error *error);

    /* This rank's fair part of its cores, where others on the machine may use them too. */
    int (*core_share)(void);

    /* Each rank calls this once, when it has finished or failed. It gives the lowest rank that
     * failed first, or -1. The others' calls of `reduce` fail from then on. */
    int (*settle)(bool failed);

    void (*leave)(void);
} mpi_module;

RIPOSTE_API extern const mpi_module riposte_mpi_module;

#endif
