#include "base/stream.h"

#include <string.h>

enum { READ_BYTES = 1 << 18, MOST_PIECE_BYTES = 64 << 20 };

static riposte_status read_more(rp_stream *stream, riposte_error *error) {
    rp_buffer *held = &stream->held;
    held->count -= stream->taken;
    memmove(held->items, held->items + stream->taken, held->count);
    stream->taken = 0;
    if (held->count > MOST_PIECE_BYTES)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s:%zu: a line of over %d MB; is this the right file?",
                       stream->path, stream->line + 1, MOST_PIECE_BYTES >> 20);
    size_t wanted = RP_MAX(held->count, (size_t)READ_BYTES);
    return rp_input_fill(&stream->input, stream->pool, held, held->count + wanted, error);
}

riposte_status rp_stream_open(rp_pool *pool, const char *path, rp_stream *stream,
                              riposte_error *error) {
    *stream = (rp_stream){.pool = pool, .path = path};
    RP_TRY(rp_input_open(pool, path, &stream->input, error));
    RP_TRY(rp_input_fill(&stream->input, pool, &stream->held, READ_BYTES, error));
    if (strncmp(stream->held.items, "\xef\xbb\xbf", 3) == 0) stream->taken = 3;
    return RIPOSTE_OK;
}

riposte_status rp_stream_until(rp_stream *stream, char separator, rp_span *piece,
                               riposte_error *error) {
    for (;;) {
        const char *start = stream->held.items + stream->taken;
        size_t left = stream->held.count - stream->taken;
        const char *end = memchr(start, separator, left);
        if (end || stream->input.ended) {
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
    while (stream->held.count - stream->taken < count && !stream->input.ended)
        RP_TRY(read_more(stream, error));
    *piece = (rp_span){stream->held.items + stream->taken,
                       RP_MIN(count, stream->held.count - stream->taken)};
    stream->taken += piece->length;
    return RIPOSTE_OK;
}
