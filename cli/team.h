/* Running as one of the ranks that mpirun or srun started. */
#ifndef CLI_TEAM_H
#define CLI_TEAM_H

#include "cli.h"

/* Joins the other ranks, if there are any. All but the first then print nothing of their own. */
void cli_team_join(int argc, const char **argv);

/* NULL where the program runs alone. */
const riposte_team *cli_team(void);
int cli_team_rank(void);

/* The sum of `count` over all ranks, and over the ranks before this one. */
size_t cli_team_total(size_t count);
size_t cli_team_before(size_t count);

/* Between these, what each rank prints is kept, to come out after what the rank before printed. */
void cli_team_hold_output(void);
void cli_team_release_output(void);

/* Ends this rank's part, and gives the lowest rank that failed, or -1. Alone, that rank is 0. */
int cli_team_settle(bool failed);

#endif
