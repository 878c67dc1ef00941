#include "server/chat/tokens.h"

#include <stdbool.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

enum { ZERO_WIDTH_JOINER = 0x200d };

static bool stands_alone(UChar32 letter) {
    if (letter < 0x80 || u_hasBinaryProperty(letter, UCHAR_GRAPHEME_EXTEND)) return false;
    int kind = u_getIntPropertyValue(letter, UCHAR_LINE_BREAK);
    return kind == U_LB_IDEOGRAPHIC || kind == U_LB_CONDITIONAL_JAPANESE_STARTER ||
           kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_E_BASE;
}

size_t token_end(const char *text, size_t length, size_t at) {
    bool begun = false;
    for (UChar32 letter, before = 0; at < length; before = letter) {
        size_t start = at;
        U8_NEXT_OR_FFFD((const uint8_t *)text, at, length, letter);
        bool space = (letter <= ' ' || letter >= 0x80) && u_isWhitespace(letter);
        if (begun && (space || (stands_alone(letter) && before != ZERO_WIDTH_JOINER))) return start;
        begun = !space;
    }
    return at;
}

size_t token_count(const char *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; at = token_end(text, length, at)) count++;
    return count;
}
