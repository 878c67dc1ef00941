/* Shows training as it goes, and turns Ctrl-C into a clean stop. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli.h"

typedef struct {
    bool json;  /* a line for each epoch on standard output */
    bool quiet; /* only notices */

    bool terminal, bar_shown;
    size_t epochs_ended;
    double shown_at;
    char stage[64];
    int epoch;
    double epoch_began_at, epoch_began_with; /* the time and fraction of its first report */
} cli_progress;

/* From now on SIGINT and SIGTERM ask training to stop, and a second one ends the program. */
void cli_progress_begin(cli_progress *progress);

/* A riposte_progress_fn, whose `user` is the cli_progress. */
bool cli_progress_show(const riposte_progress *report, void *user);

/* Clears the bar. Gives whether a signal asked to stop. */
bool cli_progress_end(cli_progress *progress);

double cli_seconds(void);

/* Such as "4.2 s" or "1 h 05 min". */
typedef struct {
    char text[32];
} cli_duration;

cli_duration cli_format_duration(double seconds);

#endif
