/* The half of `inspect` that shows what was understood of logs. */
#ifndef CLI_INSPECT_LOGS_H
#define CLI_INSPECT_LOGS_H

#include "cli.h"

void cli_inspect_logs(const riposte_logs *logs, bool json);

/* Prints every dialog as a line of chat JSON, which reads back as the same dialogs. */
void cli_export_logs(const riposte_logs *logs);

#endif
