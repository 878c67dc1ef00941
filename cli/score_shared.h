/* What `score`, `combine` and `eval` share: options, files of replies, and printing results. */
#ifndef CLI_SCORE_SHARED_H
#define CLI_SCORE_SHARED_H

#include "cli.h"

/* A table for CLI_GROUP: which measures, and their files. */
const cli_option *cli_measure_options(riposte_score_options *options);

#define CLI_REPLY_ENCODING(target)                                                                 \
    CLI_TEXT("encoding", 0, target, "NAME", "the files' encoding (default UTF-8)")

typedef struct {
    const char *path;
    riposte_reply_file *file;
} cli_reply_file;

/* Reads files that last until exit. Each must have as many items as `like`, or else the
 * shortest, but for empty lines at its end. */
const cli_reply_file *cli_read_reply_files(cli_list paths, const char *encoding,
                                           const cli_reply_file *like);

/* Keeps the results until exit, and prints their notes. */
void cli_take_results(riposte_results *results);

/* One system gives "name: value" lines; several, or `intervals`, give a table for each measure. */
void cli_put_results(const riposte_results *results, const char *const *names, bool intervals);

/* One system's measures are the object's own keys; several are listed under "systems". */
json_t *cli_results_json(const riposte_results *results, const char *const *names);

#endif
