/* A file's text: valid UTF-8 with plain newlines, no byte-order mark and no NUL but the last. */
#ifndef RP_LOGS_SOURCE_H
#define RP_LOGS_SOURCE_H

#include "base/span.h"

#define RP_MOST_FILE_BYTES ((size_t)4000 << 20)
enum { RP_MOST_RECORD_MB = 32, RP_MOST_RECORD_BYTES = RP_MOST_RECORD_MB << 20 };

typedef struct {
    char *at, *end; /* what is left to read */
    uint32_t line;  /* of `at` */
    uint32_t place; /* the line that a message would be about, or 0 for the whole file */
    char *released; /* the memory before this was handed back */
} rp_source;

/* Takes over `content`, which is from `pool`. `encoding` may be NULL, for UTF-8. */
riposte_status rp_source_open(rp_pool *pool, rp_buffer content, const char *encoding,
                              rp_source *source, riposte_error *error);

/* For formats whose tokens lie between spaces: makes no-break spaces ordinary ones. */
void rp_source_plain_spaces(rp_source *source);

/* Gives the next line, without its newline, and makes it the place. False at the end. */
bool rp_source_line(rp_source *source, rp_span *line);

/* Like the above, for the next line that is not blank, trimmed. */
bool rp_source_filled_line(rp_source *source, rp_span *line);

void rp_source_skip(rp_source *source, size_t bytes);

/* Hands the memory of what has been read back to the system, so that a large file and its
 * dialogs are never both held whole. */
void rp_source_release(rp_source *source);

/* Puts the path and the place in front of the message, if `status` is a failure. */
riposte_status rp_source_locate(const rp_source *source, const char *path, riposte_status status,
                                riposte_error *error);

/* Refuses a line, row or JSON record that is past the limit. */
riposte_status rp_check_record_size(size_t bytes, riposte_error *error);

static inline rp_span rp_span_from(rp_span span, size_t start) {
    return (rp_span){span.text + start, span.length - start};
}

static inline bool rp_is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool rp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool rp_is_letter(char c) {
    return (c | 32) >= 'a' && (c | 32) <= 'z';
}

/* Without the white space, no-break spaces and byte-order marks at its ends. */
rp_span rp_span_trim(rp_span span);

/* Gives what comes before the first `separator`, or all, and leaves what follows it in `rest`. */
rp_span rp_span_cut(rp_span *rest, char separator);

/* The arguments of a "%.*s" that quotes the start of a span in a message. */
#define RP_QUOTE(span) (int)RP_MIN((span).length, 40), (span).text

#endif
