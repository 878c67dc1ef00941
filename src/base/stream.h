/* Reading a plain or gzip file piece by piece, for files too large to hold whole. */
#ifndef RP_BASE_STREAM_H
#define RP_BASE_STREAM_H

#include "base/input.h"
#include "base/lexicon.h"

typedef struct {
    rp_pool *pool;
    const char *path;
    rp_input input;
    rp_buffer held; /* always followed by a NUL */
    size_t taken;   /* of the bytes held */
    size_t line;    /* pieces taken so far */
} rp_stream;

/* "-" is standard input. A byte order mark is skipped. The file is closed with the pool. */
riposte_status rp_stream_open(rp_pool *pool, const char *path, rp_stream *stream,
                              riposte_error *error);

/* Takes the bytes before the next `separator`, and skips that. At the end of the file the text is
 * NULL. A piece lasts until the next call; one of over 64 MB is refused. */
riposte_status rp_stream_until(rp_stream *stream, char separator, rp_span *piece,
                               riposte_error *error);

/* Takes `count` bytes, or as many as are left. */
riposte_status rp_stream_bytes(rp_stream *stream, size_t count, rp_span *piece,
                               riposte_error *error);

#endif
