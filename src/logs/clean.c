#include "logs/clean.h"

#include "logs/html.h"
#include "logs/mail.h"

struct rp_cleaner {
    rp_buffer plain, joined;
    rp_spans lines;
};

static rp_span span_in(const rp_buffer *buffer) {
    return rp_span_trim((rp_span){buffer->items, buffer->count});
}

static riposte_status set_text(rp_pool *pool, rp_buffer *buffer, rp_span text,
                               riposte_error *error) {
    buffer->count = 0;
    return rp_buffer_append(pool, buffer, text.text, text.length, error);
}

static riposte_status remove_markup(rp_reader *reader, rp_span *text, riposte_error *error) {
    rp_buffer *plain = &reader->cleaner->plain, *unescaped = &reader->cleaner->joined;
    /* Some exports escape the whole of the HTML. */
    if (rp_starts_with_any(*text, "&lt;p&gt;|&lt;p |&lt;div")) {
        RP_TRY(set_text(reader->scratch, unescaped, *text, error));
        rp_decode_entities(unescaped);
        *text = span_in(unescaped);
    }
    if (rp_is_html(*text)) {
        rp_reader_note(reader, RP_CHANGED_HTML);
        RP_TRY(rp_html_to_text(reader->scratch, *text, plain, error));
    } else if (memchr(text->text, '&', text->length))
        RP_TRY(set_text(reader->scratch, plain, *text, error));
    else return RIPOSTE_OK;
    rp_decode_entities(plain);
    *text = span_in(plain);
    return RIPOSTE_OK;
}

static riposte_status split_lines(rp_pool *pool, rp_span text, rp_spans *lines,
                                  riposte_error *error) {
    for (lines->count = 0; text.length;) {
        rp_span line = rp_span_cut(&text, '\n');
        while (line.length && line.text[line.length - 1] == '\r') line.length--;
        RP_PUSH(pool, *lines, line);
    }
    return RIPOSTE_OK;
}

static riposte_status remove_mail(rp_reader *reader, rp_span *text, rp_span *author,
                                  riposte_error *error) {
    rp_spans *lines = &reader->cleaner->lines;
    rp_buffer *joined = &reader->cleaner->joined;
    size_t length = text->length;
    *text = rp_before_inline_quote(*text);
    RP_TRY(split_lines(reader->scratch, *text, lines, error));
    size_t count = lines->count;
    if (count > 1) rp_drop_quoted_mail(lines);
    if (lines->count < count || text->length < length) rp_reader_note(reader, RP_CHANGED_QUOTE);
    if (count < 2) return RIPOSTE_OK;
    count = lines->count;
    rp_span signer = {"", 0};
    rp_drop_signature(lines, *author, &signer);
    if (lines->count < count) rp_reader_note(reader, RP_CHANGED_SIGNATURE);
    if (!author->length) *author = rp_span_trim(rp_span_cut(&signer, ','));
    joined->count = 0;
    for (size_t i = 0; i < lines->count; i++) {
        RP_TRY(rp_buffer_append(reader->scratch, joined, lines->items[i].text,
                                lines->items[i].length, error));
        RP_TRY(rp_buffer_append(reader->scratch, joined, "\n", 1, error));
    }
    *text = span_in(joined);
    return RIPOSTE_OK;
}

/* A reasoning model's logs hold what it thought before what it said. */
static rp_span after_reasoning(rp_span text) {
    static const char *const tags[][2] = {{"<think>", "</think>"}, {"<thinking>", "</thinking>"}};
    for (size_t i = 0; i < RP_COUNT(tags); i++) {
        if (!rp_span_starts(text, tags[i][0])) continue;
        size_t closing = strlen(tags[i][1]);
        const char *end = memmem(text.text, text.length, tags[i][1], closing);
        size_t thought = end ? (size_t)(end - text.text) + closing : text.length;
        return rp_span_trim(rp_span_from(text, thought));
    }
    return text;
}

riposte_status rp_clean_message(rp_reader *reader, rp_span text, rp_span author,
                                rp_speaker *speaker, riposte_turn *turn, riposte_error *error) {
    text = rp_span_trim(text);
    if (!reader->options->verbatim) {
        if (!reader->cleaner) RP_NEW(reader->scratch, reader->cleaner, 1);
        if (*speaker != RP_CUSTOMER) text = after_reasoning(text);
        RP_TRY(remove_markup(reader, &text, error));
        RP_TRY(remove_mail(reader, &text, &author, error));
    }
    if (*speaker != RP_CUSTOMER && !turn->call_count && rp_is_marked_as_note(text))
        *speaker = RP_NOTE;
    if (author.length) RP_TRY(rp_reader_share(reader, author, &turn->author, error));
    return rp_reader_copy(reader, text, &turn->text, error);
}
