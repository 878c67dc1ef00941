#include "text/letters.h"

#include <string.h>

size_t rp_count_characters(rp_span text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) count += !U8_IS_TRAIL(text.text[i]);
    return count;
}

rp_capitals rp_capitals_of(rp_span text) {
    size_t capitals = 0, small = 0;
    bool starts_small = false;
    for (const char *at = text.text; at < text.text + text.length;) {
        UChar32 c = rp_next_character(&at);
        if (c < 0x80 ? c >= 'a' && c <= 'z' : u_totitle(c) != c && u_islower(c)) {
            starts_small |= !capitals;
            small++;
        } else if (c < 0x80 ? c >= 'A' && c <= 'Z' : u_tolower(c) != c) {
            capitals++;
        }
    }
    if (!capitals) return small ? RP_LOWER_CASE : RP_CASELESS;
    if (starts_small) return RP_INNER_CAPITAL;
    return small || capitals == 1 ? RP_CAPITALISED : RP_UPPER_CASE;
}

static UChar32 lowered(UChar32 c) {
    if (c < 0x80) return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    return c == u'’' ? '\'' : u_tolower(c);
}

static UChar32 recased(UChar32 c, rp_recasing recasing, bool first) {
    if (recasing == RP_LOWER_ALL) return lowered(c);
    if (recasing == RP_RAISE_ALL) return u_toupper(c);
    return first ? u_totitle(c) : c;
}

/* Another case takes at most half as many bytes again. */
static size_t room_to_recase(rp_span text) {
    return text.length + text.length / 2 + U8_MAX_LENGTH;
}

static size_t recase(rp_span text, rp_recasing recasing, char *out) {
    size_t length = 0;
    for (const char *at = text.text; at < text.text + text.length;) {
        const char *start = at;
        UChar32 old = rp_next_character(&at);
        UChar32 c = recased(old, recasing, start == text.text);
        if (c != old) U8_APPEND_UNSAFE(out, length, c);
        else
            while (start < at) out[length++] = *start++;
    }
    out[length] = '\0';
    return length;
}

riposte_status rp_append_recased(rp_pool *pool, rp_buffer *buffer, rp_span text,
                                 rp_recasing recasing, riposte_error *error) {
    RP_RESERVE(pool, *buffer, buffer->count + room_to_recase(text));
    buffer->count += recase(text, recasing, buffer->items + buffer->count);
    return RIPOSTE_OK;
}

riposte_status rp_lower(rp_pool *pool, rp_span text, rp_span *lower, riposte_error *error) {
    *lower = text;
    for (const char *at = text.text; at < text.text + text.length;) {
        UChar32 c = rp_next_character(&at);
        if (lowered(c) == c) continue;
        char *copy;
        RP_NEW(pool, copy, room_to_recase(text));
        *lower = (rp_span){copy, recase(text, RP_LOWER_ALL, copy)};
        break;
    }
    return RIPOSTE_OK;
}
