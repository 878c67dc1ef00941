#include "logs/source.h"

#include <errno.h>
#include <iconv.h>
#include <sys/mman.h>
#include <unicode/utf8.h>

enum { RELEASE_BYTES = 1 << 21 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static uint32_t count_newlines(const char *text, size_t length) {
    uint32_t count = 0;
    for (const char *end = text + length; (text = memchr(text, '\n', end - text)); text++) count++;
    return count;
}

static riposte_status not_text(const rp_buffer *good, const char *encoding, bool nul,
                               rp_source *source, riposte_error *error) {
    if (rp_span_starts((rp_span){good->items, good->count}, "PK\3\4"))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this is a workbook or a zip archive; save the sheet as "
                                          "CSV, or unpack the archive");
    source->place = 1 + count_newlines(good->items, good->count);
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "this is not %s text%s; save it as UTF-8, or name the logs' encoding, as in "
                   "--encoding windows-1252 or --encoding utf-16",
                   encoding, nul ? " (it has a NUL byte)" : "");
}

static void close_converter(void *converter) {
    iconv_close(converter);
}

static riposte_status convert(rp_pool *pool, rp_buffer *content, const char *encoding,
                              rp_source *source, riposte_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return RP_FAIL(RIPOSTE_BAD_CALL, "--encoding %s is unknown; `iconv -l` lists the names",
                       encoding);
    RP_NEED(rp_pool_defer(pool, close_converter, converter));
    rp_buffer text = {0};
    char *in = content->items;
    for (size_t left = content->count; left;) {
        RP_RESERVE(pool, text, text.count + left + 16);
        char *out = text.items + text.count;
        size_t room = text.capacity - text.count - 1;
        bool failed = iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno != E2BIG;
        text.count = (size_t)(out - text.items);
        if (failed) return not_text(&text, encoding, false, source, error);
    }
    RP_NEED(rp_pool_resize(pool, content->items, 1, 1));
    *content = text;
    return rp_buffer_append(pool, content, "", 0, error);
}

static size_t valid_bytes(const char *text, size_t length) {
    length = strnlen(text, length);
    for (size_t at = 0; at < length;) {
        uint64_t eight = UINT64_MAX;
        if (length - at >= sizeof eight) memcpy(&eight, text + at, sizeof eight);
        if (!(eight & 0x8080808080808080U)) {
            at += sizeof eight;
            continue;
        }
        size_t start = at;
        UChar32 character;
        U8_NEXT(text, at, length, character);
        if (character < 0) return start;
    }
    return length;
}

/* CRLF becomes LF, as do the lone CR of old Macs and the CRCRLF of Python's csv on Windows. */
static void plain_newlines(rp_buffer *text) {
    char *out = memchr(text->items, '\r', text->count);
    if (!out) return;
    for (const char *in = out, *end = text->items + text->count; in < end; in++) {
        if (*in != '\r') *out++ = *in;
        else if (in[1] != '\n' && !(in[1] == '\r' && in[2] == '\n')) *out++ = '\n';
    }
    *out = '\0';
    text->count = (size_t)(out - text->items);
}

/* Text that was copied out of a chat or a wiki comes between two lines of backquotes. */
static void remove_fence(rp_source *source) {
    rp_span all = rp_span_trim((rp_span){source->at, (size_t)(source->end - source->at)});
    if (!rp_span_starts(all, "```") || !rp_span_ends(all, "\n```")) return;
    source->end = (char *)all.text + all.length - strlen("```");
    *source->end = '\0';
    rp_source_skip(source, (size_t)(strchr(all.text, '\n') + 1 - source->at));
}

riposte_status rp_source_open(rp_pool *pool, rp_buffer content, const char *encoding,
                              rp_source *source, riposte_error *error) {
    *source = (rp_source){.line = 1};
    if (encoding) RP_TRY(convert(pool, &content, encoding, source, error));
    size_t valid = valid_bytes(content.items, content.count);
    if (valid < content.count)
        return not_text(&(rp_buffer){content.items, valid}, encoding ? encoding : "UTF-8",
                        !content.items[valid], source, error);
    plain_newlines(&content);
    source->at = source->released = content.items;
    source->end = content.items + content.count;
    while (strncmp(source->at, byte_order_mark, 3) == 0) source->at += 3;
    remove_fence(source);
    if (!source->at[strspn(source->at, " \t\n")])
        return RP_FAIL(RIPOSTE_BAD_INPUT, "it is empty; check the export that made it");
    return RIPOSTE_OK;
}

void rp_source_plain_spaces(rp_source *source) {
    char *out = strstr(source->at, "\xC2\xA0");
    if (!out) return;
    for (const char *in = out; in < source->end; in++) {
        bool unbroken = in[0] == '\xC2' && in[1] == '\xA0';
        *out++ = unbroken ? ' ' : *in;
        in += unbroken;
    }
    *(source->end = out) = '\0';
}

bool rp_source_line(rp_source *source, rp_span *line) {
    if (source->at == source->end) return false;
    rp_span rest = {source->at, (size_t)(source->end - source->at)};
    *line = rp_span_cut(&rest, '\n');
    source->at = source->end - rest.length;
    source->place = source->line++;
    return true;
}

bool rp_source_filled_line(rp_source *source, rp_span *line) {
    while (rp_source_line(source, line))
        if ((*line = rp_span_trim(*line)).length) return true;
    return false;
}

void rp_source_skip(rp_source *source, size_t bytes) {
    source->line += count_newlines(source->at, bytes);
    source->at += bytes;
}

void rp_source_release(rp_source *source) {
    if (source->at - source->released < 2L * RELEASE_BYTES) return;
    char *start = source->released + (-(uintptr_t)source->released & (RELEASE_BYTES - 1));
    source->released = source->at - ((uintptr_t)source->at & (RELEASE_BYTES - 1));
    madvise(start, (size_t)(source->released - start), MADV_DONTNEED);
}

riposte_status rp_source_locate(const rp_source *source, const char *path, riposte_status status,
                                riposte_error *error) {
    if (!path || status == RIPOSTE_OK || status == RIPOSTE_BAD_CALL) return status;
    if (source->place) rp_error_locate(error, "%s:%u", path, source->place);
    else rp_error_locate(error, "%s", path);
    return status;
}

riposte_status rp_check_record_size(size_t bytes, riposte_error *error) {
    if (bytes <= RP_MOST_RECORD_BYTES) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "this record is larger than the limit of %d MB; shorten or remove it",
                   RP_MOST_RECORD_MB);
}

/* The length of the blank character that `span` starts or ends with, or 0. */
static size_t blank_at(rp_span span, bool end) {
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\x8B", byte_order_mark};
    if (!span.length) return 0;
    char outer = span.text[end ? span.length - 1 : 0];
    if (!(outer & 0x80)) return rp_is_blank(outer);
    for (size_t i = 0; i < RP_COUNT(wide); i++) {
        if ((end ? rp_span_ends : rp_span_starts)(span, wide[i])) return strlen(wide[i]);
    }
    return 0;
}

rp_span rp_span_trim(rp_span span) {
    for (size_t blank; (blank = blank_at(span, false));) span = rp_span_from(span, blank);
    for (size_t blank; (blank = blank_at(span, true));) span.length -= blank;
    return span;
}

rp_span rp_span_cut(rp_span *rest, char separator) {
    const char *found = memchr(rest->text, separator, rest->length);
    rp_span first = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    *rest = rp_span_from(*rest, first.length + (found != NULL));
    return first;
}
