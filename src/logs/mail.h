/* What mail programs add to a message: the mail that it answers, and a signature. */
#ifndef RP_LOGS_MAIL_H
#define RP_LOGS_MAIL_H

#include "logs/source.h"

/* Both work on a message's lines, and remove some. Lines are whole, with their indentation. */
void rp_drop_quoted_mail(rp_spans *lines);

/* `signer` gets the name that was signed, if there is one. `author` may be empty. */
void rp_drop_signature(rp_spans *lines, rp_span author, rp_span *signer);

/* The text before a quotation whose line breaks were lost in the export; all if there is none. */
rp_span rp_before_inline_quote(rp_span text);

/* Whether the text starts with one of the phrases, between bars, in either case. */
bool rp_starts_with_any(rp_span text, const char *phrases);

static inline rp_span rp_line_at(const rp_spans *lines, size_t index) {
    return index < lines->count ? rp_span_trim(lines->items[index]) : (rp_span){"", 0};
}

#endif
