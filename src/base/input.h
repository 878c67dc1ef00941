/* The bytes of a plain or gzip file, or of standard input for "-". */
#ifndef RP_BASE_INPUT_H
#define RP_BASE_INPUT_H

#include "base/pool.h"

typedef struct {
    const char *path;
    struct gzFile_s *file;
    size_t plain_bytes; /* the size of a regular file that is not packed; else 0 */
    size_t given;
    bool ended;
} rp_input;

/* The file is closed with the pool. */
riposte_status rp_input_open(rp_pool *pool, const char *path, rp_input *input,
                             riposte_error *error);

/* Appends until `bytes`, which lives in `pool`, holds `wanted` or the input has ended, and puts an
 * uncounted NUL after them. Memory grows with what arrives. A gzip bomb is refused. */
riposte_status rp_input_fill(rp_input *input, rp_pool *pool, rp_buffer *bytes, size_t wanted,
                             riposte_error *error);

#endif
