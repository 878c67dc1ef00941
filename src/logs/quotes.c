#include "logs/mail.h"

#include <strings.h>

enum { MOST_ATTRIBUTION_BYTES = 250, HEADER_LINES = 4 };

static const char openings[] = "On |Am |Le |El |Em |Il |Op ";

/* "On Monday you wrote:" is prose. */
static const char own_words[] = " you| I | we ";

bool rp_starts_with_any(rp_span text, const char *phrases) {
    for (rp_span rest = rp_span_of(phrases); rest.length;) {
        rp_span phrase = rp_span_cut(&rest, '|');
        if (phrase.length <= text.length && strncasecmp(text.text, phrase.text, phrase.length) == 0)
            return true;
    }
    return false;
}

static bool has_any(rp_span text, const char *phrases) {
    for (rp_span rest = rp_span_of(phrases); rest.length;) {
        rp_span phrase = rp_span_cut(&rest, '|');
        if (memmem(text.text, text.length, phrase.text, phrase.length)) return true;
    }
    return false;
}

static bool is_quoted(rp_span line) {
    return rp_span_starts(line, ">") && !rp_starts_with_any(line, ">:|>.<|>_|>=");
}

/* A mail program gives an address, a time or a year. */
static bool has_stamp(rp_span text) {
    for (size_t at = 1; at + 2 < text.length; at++) {
        const char *c = text.text + at;
        if (*c == '@') return true;
        if (rp_is_digit(c[-1]) && rp_is_digit(c[1]) && rp_is_digit(c[2]) &&
            (rp_is_digit(*c) || *c == ':' || *c == '/'))
            return true;
    }
    return false;
}

static bool is_attribution(rp_span text) {
    if (!text.length || text.length > MOST_ATTRIBUTION_BYTES) return false;
    bool colon = rp_span_ends(text, ":") || rp_span_ends(text, "：");
    return colon &&
           has_any(text, " wrote|\nwrote|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|"
                         "написал|写道|のメール");
}

/* The number of lines from `index` that say who wrote the mail below, or 0. */
static size_t attribution_lines(const rp_spans *lines, size_t index) {
    rp_span first = rp_line_at(lines, index), second = rp_line_at(lines, index + 1);
    bool opens = rp_starts_with_any(first, openings);
    if (is_attribution(first))
        return has_stamp(first) || (opens && !has_any(first, own_words)) ||
               is_quoted(second.length ? second : rp_line_at(lines, index + 2));
    if (!second.length || !opens) return 0;
    rp_span wrapped = {first.text, (size_t)(second.text - first.text) + second.length};
    return is_attribution(wrapped) && has_stamp(first) && !rp_starts_with_any(second, openings) ? 2
                                                                                                : 0;
}

static rp_span without_rule(rp_span line) {
    size_t at = 0;
    while (at < line.length && strchr("-_=#* ", line.text[at])) at++;
    return rp_span_from(line, at);
}

/* Whether all from this line on is an older mail. */
static bool starts_older_mail(const rp_spans *lines, size_t index) {
    rp_span line = rp_line_at(lines, index), words = without_rule(line);
    if (words.length < line.length &&
        rp_starts_with_any(words,
                           "original message|forwarded message|reply above this line|"
                           "please type your reply above|please reply above|write above this "
                           "line|ursprüngliche nachricht|message d'origine|mensaje original"))
        return true;
    if (rp_starts_with_any(line, "begin forwarded message")) return true;
    if (!rp_starts_with_any(words, "from:|von:|de:|de :|van:|发件人")) return false;
    /* "From: Oslo, To: Rome, Date: Friday" is a journey. */
    bool mail = has_any(line, "@"), headers = false;
    for (size_t i = index + 1; i <= index + HEADER_LINES; i++) {
        rp_span next = without_rule(rp_line_at(lines, i));
        mail |=
            rp_starts_with_any(next, "subject:|betreff:|objet|asunto:|assunto:|onderwerp:|主题");
        headers |= rp_starts_with_any(next, "sent:|date:|to:|gesendet:|datum:|envoyé|enviado|"
                                            "verzonden:|发送时间");
    }
    return mail && headers;
}

static size_t next_filled(const rp_spans *lines, size_t index) {
    while (index < lines->count && !rp_line_at(lines, index).length) index++;
    return index;
}

/* Where quoted lines end the message, the first of them; else the count. A quotation that a colon
 * brings in, as after "The error says:", is part of what is said. */
static size_t closing_quote(const rp_spans *lines) {
    size_t start = lines->count;
    rp_span above = {"", 0};
    for (size_t i = lines->count; i-- > 0 && !above.length;) {
        if (is_quoted(rp_line_at(lines, i))) start = i;
        else above = rp_line_at(lines, i);
    }
    return above.length && !rp_span_ends(above, ":") ? start : lines->count;
}

void rp_drop_quoted_mail(rp_spans *lines) {
    size_t kept = 0, said = 0;
    for (size_t i = 0; i < lines->count; i++)
        said += rp_line_at(lines, i).length && !is_quoted(rp_line_at(lines, i));
    if (!said) return;
    said = 0;
    bool quoting = is_quoted(rp_line_at(lines, 0));
    for (size_t i = 0; i < lines->count; i++) {
        size_t attribution = attribution_lines(lines, i);
        bool marked =
            attribution && is_quoted(rp_line_at(lines, next_filled(lines, i + attribution)));
        if (marked) {
            quoting = true;
            i += attribution - 1;
        } else if (attribution || starts_older_mail(lines, i)) {
            /* A customer may forward a mail and add nothing. */
            if (said) break;
        } else if (!quoting || !is_quoted(rp_line_at(lines, i))) {
            said += without_rule(rp_line_at(lines, i)).length > 0;
            if (said) lines->items[kept++] = lines->items[i];
        }
    }
    if (!said) return;
    lines->count = kept;
    lines->count = closing_quote(lines);
    while (!without_rule(rp_line_at(lines, lines->count - 1)).length && lines->count > 1)
        lines->count--;
}

static const char *find(rp_span text, const char *phrase) {
    return memmem(text.text, text.length, phrase, strlen(phrase));
}

rp_span rp_before_inline_quote(rp_span text) {
    const char *mark = find(text, "--Original Message--");
    while (mark && mark > text.text && mark[-1] == '-') mark--;
    const char *wrote = mark ? NULL : find(text, " wrote:");
    for (const char *at = wrote; at && at > text.text && *at != '\n'; at--) {
        rp_span attribution = {at, (size_t)(wrote - at)};
        if (attribution.length > MOST_ATTRIBUTION_BYTES) break;
        if (!rp_span_starts(attribution, " On ") || !has_stamp(attribution)) continue;
        /* "On 12/10 the agent wrote: ..." is the customer's own account. */
        rp_span quoted =
            rp_span_trim(rp_span_from(text, (size_t)(wrote - text.text) + strlen(" wrote:")));
        bool formal = has_any(attribution, ",") && has_any(attribution, " at ");
        if (is_quoted(quoted) || has_any(attribution, "@") ||
            (formal && !has_any(attribution, own_words)))
            mark = at;
        break;
    }
    if (!mark || mark == text.text || mark[-1] == '\n') return text;
    return rp_span_trim((rp_span){text.text, (size_t)(mark - text.text)});
}
