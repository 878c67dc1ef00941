/* Reading lines from a person, with editing and history, or from a pipe. */
#ifndef CLI_PROMPT_H
#define CLI_PROMPT_H

#include "cli.h"

bool cli_is_interactive(void);

/* The line without its end, or NULL when input has ended. It lasts until exit. `prompt` is shown
 * only to a person. */
const char *cli_prompt(const char *prompt);

#endif
