/* Gathers what raters will see. */
#ifndef SERVER_RATING_STUDY_H
#define SERVER_RATING_STUDY_H

#include "agent_options.h"

typedef struct {
    cli_agent_options agent; /* each model is a system */
    cli_list reply_files;    /* and so is each of these */
    bool combined, reference;
    int items;
    riposte_read_options read;
} study_plan;

/* Draws dialogs from the logs and gets every system's reply to each. Gives a ledger's study. */
json_t *make_study(study_plan *plan, cli_list log_paths);

#endif
