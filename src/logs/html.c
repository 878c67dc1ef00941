#include "logs/html.h"

#include "logs/names.h"

enum { MOST_NAME_BYTES = 16 };

static const char paragraphs[] = "p h1 h2 h3 h4 h5 h6 ul ol dl table pre hr";
static const char lines[] = "div li tr dt dd section article header footer address center body";
static const char inline_tags[] = "a b i u s em strong span font code sub sup small big strike "
                                  "mark img td th html meta link tbody thead label figure wbr";
static const char hidden[] = "head style script title blockquote";

typedef struct {
    rp_name name;
    rp_span attributes;
    bool closing;
    size_t length; /* 0 if this is no tag */
} tag;

static bool is_known(const rp_name *name) {
    return rp_name_rank(name, paragraphs) || rp_name_rank(name, lines) ||
           rp_name_rank(name, inline_tags) || rp_name_rank(name, hidden) ||
           rp_name_rank(name, "br");
}

/* `text` starts with '<'. A tag never holds another, so no byte is scanned twice. */
static tag parse_tag(rp_span text) {
    tag found = {.closing = rp_span_starts(text, "</")};
    size_t start = 1 + found.closing, at = start;
    if (at == text.length || !rp_is_letter(text.text[at])) return found;
    while (at < RP_MIN(text.length, MOST_NAME_BYTES) &&
           (rp_is_letter(text.text[at]) || rp_is_digit(text.text[at]) || text.text[at] == ':'))
        at++;
    if (at == text.length || !(rp_is_blank(text.text[at]) || strchr("/>", text.text[at])) ||
        text.text[at - 1] == ':')
        return found;
    found.name = rp_name_of((rp_span){text.text + start, at - start});
    size_t end = at;
    while (end < text.length && text.text[end] != '>' && text.text[end] != '<') end++;
    if (end == text.length || text.text[end] == '<') return found;
    found.attributes = (rp_span){text.text + at, end - at};
    /* Word's own tags have a colon. Any other unknown one is a placeholder, such as <order id>. */
    if (is_known(&found.name) || found.closing || memchr(text.text, ':', at) ||
        memchr(found.attributes.text, '=', found.attributes.length))
        found.length = end + 1;
    return found;
}

bool rp_is_html(rp_span text) {
    if (!memchr(text.text, '<', text.length)) return false;
    bool in_code = false;
    for (size_t at = 0; at < text.length; at++) {
        if (text.text[at] == '`') in_code = !in_code;
        if (in_code || text.text[at] != '<') continue;
        tag found = parse_tag(rp_span_from(text, at));
        if (!found.length || !is_known(&found.name)) continue;
        if (found.closing ? !rp_name_rank(&found.name, "s")
                          : rp_name_rank(&found.name, at ? "br" : "br p div html") ||
                                (rp_name_rank(&found.name, "img") && found.attributes.length))
            return true;
    }
    return false;
}

static bool mentions(rp_span attributes, const char *word) {
    return memmem(attributes.text, attributes.length, word, strlen(word));
}

static bool hides_content(const tag *found) {
    static const char *const marks[] = {"gmail_quote",  "gmail_attr",   "yahoo_quoted",
                                        "moz-cite",     "signature",    "\"Signature\"",
                                        "display:none", "display: none"};
    if (rp_name_rank(&found->name, "a img br hr meta link")) return false;
    for (size_t i = 0; i < RP_COUNT(marks); i++)
        if (mentions(found->attributes, marks[i])) return true;
    return rp_name_rank(&found->name, hidden);
}

static rp_span link_target(rp_span attributes) {
    const char *href = memmem(attributes.text, attributes.length, "href=", 5);
    if (!href) return rp_span_of("");
    rp_span rest = rp_span_from(attributes, (size_t)(href + 5 - attributes.text));
    bool quoted = rest.length && (*rest.text == '"' || *rest.text == '\'');
    char end = quoted ? *rest.text : ' ';
    rest = rp_span_from(rest, quoted);
    return rp_span_starts(rest, "http") ? rp_span_cut(&rest, end) : rp_span_of("");
}

typedef struct {
    rp_pool *pool;
    rp_buffer *text;
    size_t newlines; /* owed before the next character */
    bool space;
    bool bulleted;  /* an item was just begun, and its text stays on that line */
    bool flowing;   /* newlines in the source mean nothing */
    rp_name hiding; /* the element whose content is being skipped */
    size_t depth;   /* of such elements */
    rp_span link;   /* the target of the open link */
    size_t link_start;
    size_t item; /* the number of the next item of an ordered list, or 0 */
} writer;

static riposte_status put(writer *out, rp_span piece, riposte_error *error) {
    if (out->bulleted) out->newlines = out->bulleted = 0;
    size_t gap = out->newlines ? RP_MIN(out->newlines, 2) : out->space;
    if (out->text->count)
        RP_TRY(rp_buffer_append(out->pool, out->text, out->newlines ? "\n\n" : " ", gap, error));
    out->newlines = out->space = 0;
    return rp_buffer_append(out->pool, out->text, piece.text, piece.length, error);
}

/* A reply that says "see here" is of no use without the address. */
static riposte_status end_link(writer *out, riposte_error *error) {
    rp_span link = out->link;
    out->link.length = 0;
    rp_span label = rp_span_trim(
        (rp_span){out->text->items + out->link_start, out->text->count - out->link_start});
    if (!link.length || !label.length) return RIPOSTE_OK;
    if (memchr(label.text, '.', label.length) && label.length <= link.length &&
        memmem(link.text, link.length, label.text, label.length))
        return RIPOSTE_OK;
    return rp_buffer_format(out->pool, out->text, error, " (%.*s)", (int)link.length, link.text);
}

static riposte_status start_item(writer *out, riposte_error *error) {
    RP_TRY(put(out, rp_span_of(out->item ? "" : "-"), error));
    out->space = out->bulleted = true;
    return out->item ? rp_buffer_format(out->pool, out->text, error, "%zu.", out->item++)
                     : RIPOSTE_OK;
}

static riposte_status apply_tag(writer *out, const tag *found, riposte_error *error) {
    const rp_name *name = &found->name;
    if (out->depth) {
        if (strcmp(name->text, out->hiding.text) == 0) out->depth += found->closing ? -1 : 1;
        return RIPOSTE_OK;
    }
    if (!found->closing && hides_content(found)) {
        out->hiding = *name;
        out->depth = 1;
    }
    if (rp_name_rank(name, "br")) out->newlines++;
    else if (rp_name_rank(name, paragraphs)) out->newlines = 2;
    else if (rp_name_rank(name, lines) || rp_name_rank(name, hidden))
        out->newlines = RP_MAX(out->newlines, 1);
    else if (rp_name_rank(name, "td th")) out->space = true;
    if (rp_name_rank(name, "ol ul")) out->item = !found->closing && *name->text == 'o';
    if (rp_name_rank(name, "li") && !found->closing) return start_item(out, error);
    if (!rp_name_rank(name, "a")) return RIPOSTE_OK;
    if (found->closing) return end_link(out, error);
    out->link = link_target(found->attributes);
    out->link_start = out->text->count;
    return RIPOSTE_OK;
}

/* The length of the comment or declaration that `html` starts with, or 0. */
static size_t comment_length(rp_span html) {
    if (!rp_span_starts(html, "<!") && !rp_span_starts(html, "<?")) return 0;
    const char *mark = rp_span_starts(html, "<!--") ? "-->" : ">";
    const char *end = memmem(html.text, html.length, mark, strlen(mark));
    return end ? (size_t)(end - html.text) + strlen(mark) : html.length;
}

static size_t blank_length(rp_span html) {
    static const char *const blanks[] = {"&nbsp;", "&#160;", "\xC2\xA0"};
    for (size_t i = 0; i < RP_COUNT(blanks); i++)
        if (*html.text == *blanks[i] && rp_span_starts(html, blanks[i])) return strlen(blanks[i]);
    return rp_is_blank(*html.text);
}

static bool lays_out_lines(rp_span html) {
    return mentions(html, "<br") || mentions(html, "<BR") || mentions(html, "</p>") ||
           mentions(html, "</P>") || mentions(html, "</div>") || mentions(html, "</DIV>");
}

riposte_status rp_html_to_text(rp_pool *pool, rp_span html, rp_buffer *text, riposte_error *error) {
    writer out = {pool, text, .flowing = lays_out_lines(html)};
    text->count = 0;
    RP_TRY(rp_buffer_append(pool, text, "", 0, error));
    for (size_t length; html.length; html = rp_span_from(html, length)) {
        if (*html.text == '<') {
            if ((length = comment_length(html))) continue;
            tag found = parse_tag(html);
            if (found.length) RP_TRY(apply_tag(&out, &found, error));
            if ((length = found.length)) continue;
        }
        if ((length = blank_length(html))) {
            out.space = true;
            out.newlines += *html.text == '\n' && !out.flowing;
            continue;
        }
        length = 1;
        while (length < html.length && html.text[length] != '<' &&
               !blank_length(rp_span_from(html, length)))
            length++;
        if (!out.depth) RP_TRY(put(&out, (rp_span){html.text, length}, error));
    }
    return RIPOSTE_OK;
}
