/* Comparing pieces of text. */
#ifndef RP_BASE_SPAN_H
#define RP_BASE_SPAN_H

#include "base/lexicon.h"

#include <string.h>

static inline rp_span rp_span_of(const char *text) {
    return (rp_span){text, strlen(text)};
}

static inline bool rp_same_span(rp_span first, rp_span second) {
    return first.length == second.length &&
           (!first.length || memcmp(first.text, second.text, first.length) == 0);
}

static inline bool rp_span_is(rp_span span, const char *text) {
    return rp_same_span(span, rp_span_of(text));
}

static inline bool rp_span_starts(rp_span span, const char *prefix) {
    return span.length >= strlen(prefix) && memcmp(span.text, prefix, strlen(prefix)) == 0;
}

static inline bool rp_span_ends(rp_span span, const char *suffix) {
    size_t length = strlen(suffix);
    return span.length >= length && memcmp(span.text + span.length - length, suffix, length) == 0;
}

#endif
