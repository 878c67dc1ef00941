/* Reading files whole, and writing them so that a failure never harms what was there. */
#ifndef RP_BASE_FILE_H
#define RP_BASE_FILE_H

#include "base/pool.h"

#include <stdio.h>

/* Reads a plain or gzip file, or standard input for "-". `content` ends with an uncounted NUL.
 * More than `most_bytes` after unpacking is refused, as is a line that never ends. */
riposte_status rp_file_read(rp_pool *pool, const char *path, size_t most_bytes, rp_buffer *content,
                            riposte_error *error);

/* A file under a temporary name. It is removed with its pool unless it was committed. If the
 * process is killed first, the next one that writes the same path removes it. */
typedef struct {
    FILE *stream; /* write errors are caught by the commit */
    const char *path;
    char *temporary;
} rp_new_file;

riposte_status rp_file_begin(rp_pool *pool, const char *path, rp_new_file **file,
                             riposte_error *error);

/* Syncs the file and gives it its name. */
riposte_status rp_file_commit(rp_new_file *file, riposte_error *error);

#endif
