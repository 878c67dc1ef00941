/* One rank's share of some files: a run of their dialogs, as large as the others' by bytes. */
#ifndef RP_LOGS_SHARE_H
#define RP_LOGS_SHARE_H

#include "logs/reader.h"

/* Of one file, from 0 to 1. */
typedef struct {
    double from, to;
} rp_portion;

/* Fills a portion for each path. Where one is a stream, the first rank takes everything. */
void rp_portion_out(const riposte_team *team, const char *const *paths, size_t count,
                    rp_portion *portions);

/* Adds copies of a portion of the file's dialogs to `list`. `file` is then made to last as long as
 * `pool`, and to describe the copies. */
riposte_status rp_keep_portion(rp_pool *pool, const riposte_dialog *dialogs, rp_portion portion,
                               riposte_log_file *file, rp_dialog_list *list, riposte_error *error);

#endif
