/* The options of every command that reads logs. */
#ifndef CLI_READ_OPTIONS_H
#define CLI_READ_OPTIONS_H

#include "cli.h"

/* A table for CLI_GROUP. */
const cli_option *cli_read_options(riposte_read_options *options);

/* Says on standard error what was guessed and what was dropped, in a line or two for each file. */
void cli_note_reading(const riposte_logs *logs);

#endif
