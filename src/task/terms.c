#include "task/terms.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

typedef enum { SPACE, MARK, SIGN, SMALL, CAPITAL, DIGIT } character_class;

static const uint64_t FNV_START = 0xcbf29ce484222325U;

static uint64_t absorb(uint64_t hash, uint32_t character) {
    return (hash ^ character) * 0x100000001b3U;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* A SIGN is a word by itself, as in scripts without spaces. */
static character_class read_wide(rp_span text, size_t *at, uint32_t *folded) {
    int32_t length = 0, left = (int32_t)RP_MIN(text.length - *at, (size_t)4);
    UChar32 character;
    U8_NEXT_OR_FFFD((const uint8_t *)text.text + *at, length, left, character);
    *at += (size_t)length;
    *folded = character == 0x2019 ? '\'' : (uint32_t)u_foldCase(character, U_FOLD_CASE_DEFAULT);
    if (u_isUWhiteSpace(character) || u_charType(character) == U_FORMAT_CHAR) return SPACE;
    if (!(U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK))) return MARK;
    int breaks = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
    if (breaks == U_LB_IDEOGRAPHIC || breaks == U_LB_COMPLEX_CONTEXT) return SIGN;
    return u_isupper(character) ? CAPITAL : SMALL;
}

static inline character_class read_character(rp_span text, size_t *at, uint32_t *folded) {
    unsigned char c = (unsigned char)text.text[*at];
    if (c >= 0x80) return read_wide(text, at, folded);
    ++*at;
    *folded = c;
    if ((c >= 'a' && c <= 'z') || c == '_') return SMALL;
    if (c <= ' ') return SPACE;
    if (is_digit((char)c)) return DIGIT;
    if (c < 'A' || c > 'Z') return MARK;
    *folded = c + ('a' - 'A');
    return CAPITAL;
}

static bool digit_at(rp_span text, size_t at) {
    return at < text.length && is_digit(text.text[at]);
}

bool rp_plain_figure(rp_span figure, char plain[RP_FIGURE_BYTES]) {
    if (figure.length >= RP_FIGURE_BYTES) return false;
    const char *comma = memrchr(figure.text, ',', figure.length);
    const char *point = memrchr(figure.text, '.', figure.length);
    bool decimal_comma = false;
    if (comma && point) decimal_comma = comma > point;
    else if (comma) {
        size_t at = (size_t)(comma - figure.text);
        decimal_comma =
            !digit_at(figure, at + 2) || !digit_at(figure, at + 3) || digit_at(figure, at + 4);
    }
    for (size_t i = 0; i < figure.length; i++) {
        char c = figure.text[i];
        if (c != (decimal_comma ? '.' : ',')) *plain++ = c == ',' ? '.' : c;
    }
    *plain = '\0';
    return true;
}

/* 1,290.50 and 1290.5 hash alike. */
static void hash_figure(rp_span figure, uint64_t *hash) {
    char plain[RP_FIGURE_BYTES] = "";
    if (!rp_plain_figure(figure, plain)) return;
    size_t length = strlen(plain);
    if (strspn(plain, "-0123456789.") < length) return;
    const char *point = strchr(plain, '.');
    if (point && point == strrchr(plain, '.')) {
        while (plain[length - 1] == '0') length--;
        if (plain[length - 1] == '.') length--;
    }
    *hash = FNV_START;
    for (size_t i = 0; i < length; i++) *hash = absorb(*hash, (unsigned char)plain[i]);
}

static void read_rest_of_word(rp_span text, size_t *at, rp_term *term) {
    bool punctuated = false;
    while (*at < text.length) {
        size_t next = *at;
        uint32_t folded;
        character_class class = read_character(text, &next, &folded);
        if (class < SMALL) {
            bool inside_figure = term->shape == RP_TERM_FIGURE && folded && folded < 0x80 &&
                                 strchr(",.:-/", (int)folded) && digit_at(text, *at - 1) &&
                                 digit_at(text, next);
            if (!inside_figure) break;
            punctuated = true;
        }
        if (class == DIGIT && term->shape != RP_TERM_FIGURE) term->shape = RP_TERM_MIXED;
        term->hash = absorb(term->hash, folded);
        *at = next;
    }
    if (punctuated) hash_figure((rp_span){text.text + term->start, *at - term->start}, &term->hash);
}

bool rp_next_term(rp_span text, size_t *at, rp_term *term) {
    while (*at < text.length) {
        size_t start = *at;
        uint32_t folded;
        character_class class = read_character(text, at, &folded);
        if (class == SPACE) continue;
        if (folded == '-' && digit_at(text, *at) && (!start || text.text[start - 1] == ' '))
            class = DIGIT;
        static const uint8_t shapes[] = {[MARK] = RP_TERM_MARK,
                                         [SIGN] = RP_TERM_LOWER,
                                         [SMALL] = RP_TERM_LOWER,
                                         [CAPITAL] = RP_TERM_CAPITAL,
                                         [DIGIT] = RP_TERM_FIGURE};
        *term = (rp_term){absorb(FNV_START, folded), (uint32_t)start, 0, shapes[class], false};
        if (class >= SMALL) read_rest_of_word(text, at, term);
        term->end = (uint32_t)*at;
        return true;
    }
    return false;
}

rp_value rp_value_of(rp_span text) {
    rp_value value = {.text = text};
    rp_term term;
    for (size_t at = 0; rp_next_term(text, &at, &term);)
        if (term.shape != RP_TERM_MARK) value.key = rp_join(value.key, term.hash);
    return value;
}

bool rp_has_terms(rp_span text, const rp_term *terms, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool found = terms[i].shape == RP_TERM_MARK;
        rp_term term;
        for (size_t at = 0; !found && rp_next_term(text, &at, &term);)
            found = term.hash == terms[i].hash;
        if (!found) return false;
    }
    return true;
}

size_t rp_word_distance(const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                        size_t *row) {
    for (size_t j = 0; j <= b_count; j++) row[j] = j;
    for (size_t i = 0; i < a_count; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_count; j++) {
            size_t replaced = diagonal + (a[i] != b[j]), gapped = RP_MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = RP_MIN(replaced, gapped);
        }
    }
    return row[b_count];
}
