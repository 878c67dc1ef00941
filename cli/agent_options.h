/* The options of every command that answers with models. */
#ifndef CLI_AGENT_OPTIONS_H
#define CLI_AGENT_OPTIONS_H

#include "cli.h"

typedef struct {
    cli_list model_paths;
    riposte_reply_options reply; /* whole after cli_settle_agent_options */
    cli_list variables, block_files, required;
} cli_agent_options;

#define CLI_AGENT_DEFAULTS                                                                         \
    { .reply = RIPOSTE_REPLY_DEFAULTS }

/* Tables for CLI_GROUP: -m, --require, --threads; and how replies are searched for and finished.
 * `-n` and `--explain` are left to the commands that have them. */
const cli_option *cli_model_options(cli_agent_options *options);
const cli_option *cli_reply_options(cli_agent_options *options);

/* Call it after cli_parse. Insists on a model, and reads the lists into `options->reply`. */
void cli_settle_agent_options(cli_agent_options *options);

/* What these give lasts until exit. */
const riposte_model *cli_open_model(const char *path);
const riposte_model *const *cli_open_models(cli_list paths);
riposte_agent *cli_open_agent(const riposte_model *const *models, size_t count);

#endif
