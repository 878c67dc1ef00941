/* HTML's character references, which tweets and many exports have even in plain text. */
#include "logs/html.h"

#include <stdlib.h>
#include <unicode/utf8.h>

enum { MOST_ENTITY_BYTES = 10, FIRST_LATIN = 0xA0 };

static const struct {
    const char *name;
    UChar32 character;
} named[] = {{"apos", 0x27},     {"nbsp", 0x20},    {"amp", 0x26},      {"lt", 0x3C},
             {"gt", 0x3E},       {"quot", 0x22},    {"OElig", 0x152},   {"oelig", 0x153},
             {"Scaron", 0x160},  {"scaron", 0x161}, {"ensp", 0x2002},   {"emsp", 0x2003},
             {"thinsp", 0x2009}, {"zwnj", 0x200C},  {"zwj", 0x200D},    {"lrm", 0x200E},
             {"rlm", 0x200F},    {"ndash", 0x2013}, {"mdash", 0x2014},  {"lsquo", 0x2018},
             {"rsquo", 0x2019},  {"sbquo", 0x201A}, {"ldquo", 0x201C},  {"rdquo", 0x201D},
             {"bdquo", 0x201E},  {"bull", 0x2022},  {"hellip", 0x2026}, {"lsaquo", 0x2039},
             {"rsaquo", 0x203A}, {"euro", 0x20AC},  {"trade", 0x2122},  {"larr", 0x2190},
             {"rarr", 0x2192},   {"minus", 0x2212}, {"le", 0x2264},     {"ge", 0x2265},
             {"ne", 0x2260},     {"hearts", 0x2665}};

static const char *const latin[] = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};

/* 0 if the text between & and ; stands for no character. */
static UChar32 character_named(rp_span name) {
    if (rp_span_starts(name, "#")) {
        bool hex = (name.text[1] | 32) == 'x';
        char *end;
        long number = strtol(name.text + 1 + hex, &end, hex ? 16 : 10);
        if (*end != ';' || (number < ' ' && number != '\n' && number != '\t')) return 0;
        if (number == FIRST_LATIN) return ' ';
        return number <= 0x10FFFF && !U_IS_SURROGATE(number) ? (UChar32)number : 0;
    }
    for (size_t i = 0; i < RP_COUNT(named); i++)
        if (rp_span_is(name, named[i].name)) return named[i].character;
    for (size_t i = 0; i < RP_COUNT(latin); i++)
        if (rp_span_is(name, latin[i])) return FIRST_LATIN + (UChar32)i;
    return 0;
}

/* No character is longer than its reference. */
void rp_decode_entities(rp_buffer *text) {
    char *bytes = text->items;
    size_t kept = 0;
    for (size_t at = 0; at < text->count;) {
        const char *end = bytes[at] == '&'
                              ? memchr(bytes + at, ';', RP_MIN(text->count - at, MOST_ENTITY_BYTES))
                              : NULL;
        UChar32 character =
            end ? character_named((rp_span){bytes + at + 1, (size_t)(end - bytes) - at - 1}) : 0;
        if (character) {
            U8_APPEND_UNSAFE(bytes, kept, character);
            at = (size_t)(end - bytes) + 1;
        } else bytes[kept++] = bytes[at++];
    }
    bytes[text->count = kept] = '\0';
}
