#include "base/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_BYTES = 1 << 18, MOST_PIECE_BYTES = 64 << 20 };

static void close_file(void *file) {
    gzclose(file);
}

static riposte_status unreadable(const char *path, riposte_error *error) {
    return RP_FAIL(RIPOSTE_IO, "%s: cannot read it: %s; check the path", path, strerror(errno));
}

static riposte_status read_more(rp_stream *stream, riposte_error *error) {
    rp_buffer *held = &stream->held;
    held->count -= stream->taken;
    memmove(held->items, held->items + stream->taken, held->count);
    stream->taken = 0;
    if (held->count > MOST_PIECE_BYTES)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s:%zu: a line of over %d MB; is this the right file?",
                       stream->path, stream->line + 1, MOST_PIECE_BYTES >> 20);
    size_t wanted = RP_MAX(held->count, (size_t)READ_BYTES);
    RP_RESERVE(stream->pool, *held, held->count + wanted + 1);
    int got = gzread(stream->file, held->items + held->count, (unsigned)wanted), cause;
    gzerror(stream->file, &cause);
    if (cause == Z_ERRNO) return unreadable(stream->path, error);
    RP_NEED(cause != Z_MEM_ERROR);
    if (cause != Z_OK)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: the gzip data is cut short or damaged; copy it again", stream->path);
    held->count += (size_t)got;
    held->items[held->count] = '\0';
    stream->ended = got == 0;
    return RIPOSTE_OK;
}

riposte_status rp_stream_open(rp_pool *pool, const char *path, rp_stream *stream,
                              riposte_error *error) {
    *stream = (rp_stream){.pool = pool, .path = path};
    stream->file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!stream->file) return unreadable(path, error);
    RP_NEED(rp_pool_defer(pool, close_file, stream->file));
    gzbuffer(stream->file, READ_BYTES / 4);
    RP_TRY(rp_buffer_append(pool, &stream->held, "", 0, error));
    RP_TRY(read_more(stream, error));
    if (strncmp(stream->held.items, "\xef\xbb\xbf", 3) == 0) stream->taken = 3;
    return RIPOSTE_OK;
}

riposte_status rp_stream_until(rp_stream *stream, char separator, rp_span *piece,
                               riposte_error *error) {
    for (;;) {
        const char *start = stream->held.items + stream->taken;
        size_t left = stream->held.count - stream->taken;
        const char *end = memchr(start, separator, left);
        if (end || stream->ended) {
            *piece = (rp_span){left ? start : NULL, end ? (size_t)(end - start) : left};
            stream->taken += piece->length + (end != NULL);
            stream->line += left > 0;
            return RIPOSTE_OK;
        }
        RP_TRY(read_more(stream, error));
    }
}

riposte_status rp_stream_bytes(rp_stream *stream, size_t count, rp_span *piece,
                               riposte_error *error) {
    while (stream->held.count - stream->taken < count && !stream->ended)
        RP_TRY(read_more(stream, error));
    *piece = (rp_span){stream->held.items + stream->taken,
                       RP_MIN(count, stream->held.count - stream->taken)};
    stream->taken += piece->length;
    return RIPOSTE_OK;
}
