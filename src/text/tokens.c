#include "text/tokens.h"

#include "text/letters.h"

#include <strings.h>
#include <unicode/ubrk.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

/* Looking ahead is bounded, which keeps the time linear. */
enum { MOST_MAILBOX_BYTES = 64, MOST_HOST_BYTES = 128, MOST_PLACEHOLDER_BYTES = 48 };
enum { ZERO_WIDTH_SPACE = 0x200b, NON_JOINER = 0x200c, JOINER = 0x200d, BYTE_ORDER_MARK = 0xfeff };

static bool is_small_letter(int c) {
    return c >= 'a' && c <= 'z';
}

static bool is_ascii_word(int c) {
    return is_small_letter(c | 0x20) || (c >= '0' && c <= '9') || c == '_';
}

static bool is_space(UChar32 c) {
    if (c < 0x80) return (c && c <= ' ' && c != '\n') || c == 0x7f;
    return u_isUWhiteSpace(c) || c == ZERO_WIDTH_SPACE || c == BYTE_ORDER_MARK;
}

static bool runs_on(UChar32 c) {
    if (c < 0xe00) return false;
    return uscript_hasScript(c, USCRIPT_HAN) || uscript_hasScript(c, USCRIPT_HIRAGANA) ||
           uscript_hasScript(c, USCRIPT_KATAKANA) || (c >= 0xff01 && c <= 0xff65 && u_ispunct(c)) ||
           u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

static bool is_letter_or_accent(UChar32 c) {
    return U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK);
}

/* Of the scripts that have spaces. */
static bool is_word_character(UChar32 c) {
    if (c < 0x80) return is_ascii_word(c);
    return u_isdigit(c) || c == NON_JOINER || (is_letter_or_accent(c) && !runs_on(c));
}

static const char *skip_word_characters(const char *at) {
    for (;;) {
        while (is_ascii_word((unsigned char)*at)) at++;
        const char *next = at;
        if ((unsigned char)*at < 0x80 || !is_word_character(rp_next_character(&next))) return at;
        at = next;
    }
}

/* Hyphens join words; stops, commas, colons and slashes join digits. */
static const char *skip_word(const char *at) {
    for (;; at++) {
        at = skip_word_characters(at);
        if (*at == '-' && is_word_character(rp_first_character(at + 1))) continue;
        if (!rp_is_digit((unsigned char)at[-1]) || !*at || !strchr(".,:/", *at)) return at;
        if (!rp_is_digit(rp_first_character(at + 1))) return at;
    }
}

static bool holds_digit(const char *at, const char *end) {
    while (at < end)
        if (rp_is_digit(rp_next_character(&at))) return true;
    return false;
}

/* The end of a name with dots in it, or NULL. `last` gets its last part. */
static const char *skip_host(const char *start, const char **last) {
    const char *at = skip_word(start);
    *last = NULL;
    while (*at == '.' && is_ascii_word((unsigned char)at[1]) && at - start < MOST_HOST_BYTES) {
        *last = at + 1;
        at = skip_word(*last);
    }
    return *last ? at : NULL;
}

static const char *skip_email(const char *start) {
    const char *at = start, *last;
    while (*at != '@') {
        UChar32 c = rp_next_character(&at);
        if (at - start > MOST_MAILBOX_BYTES) return NULL;
        if (!is_word_character(c) && c != '.' && c != '+' && c != '-' && c != '%') return NULL;
    }
    return is_word_character(rp_first_character(at + 1)) ? skip_host(at + 1, &last) : NULL;
}

/* Leaves out the punctuation of the sentence around the link. */
static const char *skip_rest_of_link(const char *at) {
    const char *end = at;
    for (int depth = 0;;) {
        UChar32 c = rp_next_character(&at);
        if (c < 0x80 ? c <= ' ' || strchr("<>\"[]^\x7f", c) : !is_word_character(c)) return end;
        depth += (c == '(') - (c == ')');
        if (depth < 0) return end;
        if (c >= 0x80 || !strchr(".,;:!?'*(", c)) end = at;
    }
}

/* Endings that are also words, such as .it, need a path: people leave out the space after a stop.
 */
static bool is_usual_domain(const char *text, size_t length) {
    static const char usual[][5] = {"com", "org", "net", "edu", "gov", "io", "co",  "uk",  "de",
                                    "fr",  "nl",  "ca",  "au",  "eu",  "ch", "jp",  "cn",  "br",
                                    "ru",  "pl",  "nz",  "mx",  "kr",  "ai", "dev", "info"};
    for (size_t i = 0; i < RP_COUNT(usual); i++)
        if (strlen(usual[i]) == length && strncasecmp(usual[i], text, length) == 0) return true;
    return false;
}

static const char *skip_link(const char *start, const char *word_end) {
    if (strncmp(word_end, "://", 3) == 0) return skip_rest_of_link(word_end);
    const char *last, *end = skip_host(start, &last);
    if (!end) return NULL;
    bool has_path = (*end == '/' || *end == '?') && is_ascii_word((unsigned char)end[1]);
    if (strncasecmp(start, "www.", 4) == 0 || is_usual_domain(last, (size_t)(end - last)))
        return has_path || *end == '/' ? skip_rest_of_link(end) : end;
    return has_path && *end == '/' && is_small_letter(*last) && end - last > 1
               ? skip_rest_of_link(end)
               : NULL;
}

static rp_token token_of(const char *start, const char *end, rp_token_kind kind) {
    return (rp_token){.text = start, .length = (uint32_t)(end - start), .kind = kind};
}

static rp_token read_word(const char *start) {
    const char *end = skip_word(start), *longer;
    if ((unsigned char)*end > ' ' && (unsigned char)end[1] > ' ') {
        if ((longer = skip_email(start))) return token_of(start, longer, RP_TOKEN_EMAIL);
        if ((longer = skip_link(start, end))) return token_of(start, longer, RP_TOKEN_LINK);
    }
    return token_of(start, end, holds_digit(start, end) ? RP_TOKEN_NUMBER : RP_TOKEN_WORD);
}

static const char *skip_placeholder(const char *name) {
    const char *at = name;
    while (is_ascii_word((unsigned char)*at) && at - name < MOST_PLACEHOLDER_BYTES) at++;
    bool closed = at > name && strncmp(at, RP_PLACEHOLDER_CLOSE, RP_BRACKET_BYTES) == 0;
    return closed ? at + RP_BRACKET_BYTES : NULL;
}

static bool is_flag_half(UChar32 c) {
    return c >= 0x1f1e6 && c <= 0x1f1ff;
}

static bool is_picture(UChar32 c) {
    return c >= 0x80 && (u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) || is_flag_half(c));
}

/* Skin tones, variation selectors, tags, and the pictures that joiners tie on. */
static const char *skip_rest_of_picture(UChar32 first, const char *end) {
    bool wants_half = is_flag_half(first);
    for (UChar32 previous = first;; wants_half = false) {
        const char *next = end;
        UChar32 c = rp_next_character(&next);
        if (c != JOINER && !(previous == JOINER && is_picture(c)) &&
            !(wants_half && is_flag_half(c)) && !u_hasBinaryProperty(c, UCHAR_EMOJI_MODIFIER) &&
            !u_hasBinaryProperty(c, UCHAR_GRAPHEME_EXTEND))
            return end;
        previous = c;
        end = next;
    }
}

/* :) ;-) :( */
static const char *skip_smiley(const char *eyes) {
    const char *mouth = eyes + 1 + (eyes[1] == '-');
    bool is_smiley = (*mouth == ')' || *mouth == '(') && !is_ascii_word((unsigned char)mouth[1]);
    return is_smiley ? mouth + 1 : NULL;
}

static rp_token read_running_text(const char *start) {
    const char *end = start;
    for (const char *next = end;; end = next) {
        UChar32 c = rp_next_character(&next);
        if (!runs_on(c) || !(is_letter_or_accent(c) || c == u'〇')) break;
    }
    rp_token token = token_of(start, end, RP_TOKEN_WORD);
    if (end == start) {
        rp_next_character(&end);
        token = token_of(start, end, RP_TOKEN_MARK);
    }
    token.runs_on = true;
    return token;
}

static rp_token read_token(const char *start, bool follows_word) {
    const char *next = start, *end;
    UChar32 c = rp_next_character(&next);
    if (is_word_character(c)) return read_word(start);
    if (c == '\n') return token_of(start, next, RP_TOKEN_LINE_BREAK);
    if (is_picture(c)) return token_of(start, skip_rest_of_picture(c, next), RP_TOKEN_EMOJI);
    if (runs_on(c)) return read_running_text(start);
    if (c == '.') return token_of(start, start + strspn(start, "."), RP_TOKEN_MARK);
    if ((c == ':' || c == ';') && (end = skip_smiley(start)))
        return token_of(start, end, RP_TOKEN_EMOJI);
    if (c == u'⟦' && (end = skip_placeholder(next)))
        return token_of(start, end, RP_TOKEN_PLACEHOLDER);
    if (is_word_character(rp_first_character(next))) {
        if (c == '@') return token_of(start, skip_word(next), RP_TOKEN_HANDLE);
        if (c == '#' && !holds_digit(next, end = skip_word(next)))
            return token_of(start, end, RP_TOKEN_HASHTAG);
        if ((c == '\'' || c == u'’') && follows_word &&
            (end = skip_word_characters(next)) - next <= 2 && !holds_digit(next, end))
            return token_of(start, end, RP_TOKEN_ENDING);
    }
    return token_of(start, next, RP_TOKEN_MARK);
}

rp_token rp_first_token(const char *text) {
    return read_token(text, true);
}

static void close_breaks(UBreakIterator **breaks) {
    if (*breaks) ubrk_close(*breaks);
}

/* ICU's dictionaries find the words. `breaks` is opened on first use. */
static riposte_status push_running_words(rp_pool *pool, rp_token stretch, UBreakIterator **breaks,
                                         rp_tokens *tokens, riposte_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    if (!*breaks) *breaks = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, stretch.text, stretch.length, &status);
    if (U_SUCCESS(status)) ubrk_setUText(*breaks, &text, &status);
    utext_close(&text);
    if (U_FAILURE(status))
        return RP_FAIL(RIPOSTE_FAILED, "ICU cannot find word breaks: %s", u_errorName(status));
    for (int32_t start = 0, end; (end = ubrk_next(*breaks)) != UBRK_DONE; start = end) {
        rp_token word = token_of(stretch.text + start, stretch.text + end, RP_TOKEN_WORD);
        word.spaced = stretch.spaced && start == 0;
        word.runs_on = true;
        RP_PUSH(pool, *tokens, word);
    }
    return RIPOSTE_OK;
}

riposte_status rp_tokenize(rp_pool *pool, const char *text, rp_tokens *tokens,
                           riposte_error *error) {
    __attribute__((cleanup(close_breaks))) UBreakIterator *breaks = NULL;
    for (bool after_word = false;;) {
        const char *start = text;
        for (const char *next = start; is_space(rp_next_character(&next));) start = next;
        if (!*start) return RIPOSTE_OK;
        rp_token token = read_token(start, after_word && start == text);
        token.spaced = start != text;
        if (token.runs_on && token.kind == RP_TOKEN_WORD)
            RP_TRY(push_running_words(pool, token, &breaks, tokens, error));
        else RP_PUSH(pool, *tokens, token);
        after_word = token.kind != RP_TOKEN_MARK && token.kind != RP_TOKEN_LINE_BREAK;
        text = rp_token_end(&token);
    }
}

bool rp_token_ends_sentence(const rp_token *token) {
    if (token->kind != RP_TOKEN_MARK) return token->kind == RP_TOKEN_LINE_BREAK;
    UChar32 c = rp_first_character(token->text);
    if (c < 0x80) return c == '.' || c == '!' || c == '?';
    return c == u'…' || u_hasBinaryProperty(c, UCHAR_S_TERM);
}

bool rp_token_is_comma(const rp_token *token) {
    if (token->kind != RP_TOKEN_MARK) return false;
    UChar32 c = rp_first_character(token->text);
    return c == ',' || c == u'，' || c == u'、' || c == u'،';
}

bool rp_sentence_opens_after(const rp_token *token, bool opened) {
    switch (token->kind) {
    case RP_TOKEN_MARK:
        return rp_token_ends_sentence(token) || (opened && !rp_token_is_comma(token));
    case RP_TOKEN_LINE_BREAK: return true;
    case RP_TOKEN_EMOJI:
    case RP_TOKEN_HANDLE: return opened;
    default: return false;
    }
}
