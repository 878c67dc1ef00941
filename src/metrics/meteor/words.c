#include "metrics/meteor/words.h"

#include "base/span.h"

#include "metrics/abbreviations.h"
#include "text/letters.h"

bool rp_is_function_word(const char *word) {
    return rp_is_listed(
        " a about after all also an and are as at be been but by can could first for from had has "
        "have he her his i if in into is it its last more new no not of on one or other out over "
        "people s said she so some than that the their there they this time to two up was we were "
        "what when which who will with would year years you 's 't , . : ? ( ) -lrb- -rrb- $ - -- — "
        "\" “ ” ' ’ ",
        rp_span_of(word));
}

/* A full stop in a run of them, which the rules leave alone. */
enum { ELLIPSIS_DOT = 0x110000 };

enum { LETTER = 1, DIGIT = 2, STOP = 4, SMALL_S = 8, OTHER = 16, NO_LETTER = ~(LETTER | SMALL_S) };

/* METEOR's letters are the Latin and Cyrillic ones. Any other is a word by itself. */
static int class_of(UChar32 c) {
    if (c >= 0x80)
        return (c >= 0xc0 && c <= 0x17e && c != 0xd7 && c != 0xf7) || (c >= 0x400 && c <= 0x527)
                   ? LETTER
                   : OTHER;
    if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') return c == 's' ? SMALL_S : LETTER;
    if (rp_is_digit(c)) return DIGIT;
    return c == '.' ? STOP : OTHER;
}

/* A mark between two classes of character is rewritten. Rules apply in turn, and two uses of one
 * rule never share a character. */
typedef struct {
    int before;
    char mark;
    int after;
    const char *becomes;
} rule;

static const rule rules[] = {
    {~DIGIT, ',', ~DIGIT, " , "},         {DIGIT, ',', ~DIGIT, " , "},
    {~DIGIT, ',', DIGIT, " , "},          {~OTHER, '-', ~(OTHER | STOP), " "},
    {NO_LETTER, '\'', NO_LETTER, " ' "},  {OTHER | STOP, '\'', ~NO_LETTER, " ' "},
    {~NO_LETTER, '\'', NO_LETTER, " ' "}, {~NO_LETTER, '\'', ~NO_LETTER, " '"},
    {DIGIT, '\'', SMALL_S, " '"},
};

typedef struct {
    UChar32 *items;
    size_t count;
} characters;

static void put(characters *line, const char *ascii) {
    while (*ascii) line->items[line->count++] = (unsigned char)*ascii++;
}

static void apply(const rule *change, const characters *from, characters *to) {
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        const UChar32 *at = from->items + i;
        to->items[to->count++] = *at;
        if (i + 2 >= from->count || at[1] != change->mark || !(class_of(at[0]) & change->before) ||
            !(class_of(at[2]) & change->after))
            continue;
        put(to, change->becomes);
        to->items[to->count++] = at[2];
        i += 2;
    }
}

/* Reads a character, with the kinds of quote, dash and space made one. */
static UChar32 take_character(const char **text) {
    UChar32 c = rp_next_character(text);
    if (c == '`' || c == 0x2018 || c == 0x2019) return '\'';
    if (c == 0x201c || c == 0x201d) return '"';
    return c <= ' ' || (c >= 0x80 && u_isUWhiteSpace(c)) ? ' ' : c;
}

/* Sets symbols and runs of dots apart. */
static void space_out(const char *text, characters *line) {
    put(line, " ");
    while (*text) {
        if (*text == '|' && strncmp(text, "|||", 3) == 0) {
            text += 3;
            continue;
        }
        UChar32 c = take_character(&text);
        const char *after = text;
        bool doubled = *text && (c == '.' || c == '-' || c == '\'') && take_character(&after) == c;
        if (doubled && c != '.') {
            put(line, c == '-' ? "-" : " \" ");
            text = after;
        } else if (doubled) {
            put(line, " ");
            for (text--; *text == '.'; text++) line->items[line->count++] = ELLIPSIS_DOT;
            put(line, " ");
        } else if (class_of(c) != OTHER || c == ' ' || c == '\'' || c == ',' || c == '-') {
            line->items[line->count++] = c;
        } else {
            put(line, " ");
            line->items[line->count++] = c == 0x2013 ? '-' : c;
            put(line, " ");
        }
    }
    put(line, " ");
}

static size_t encode(const UChar32 *word, size_t count, bool lower, bool stops, char *text) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        UChar32 c = word[i] == ELLIPSIS_DOT ? '.' : word[i];
        if (lower && (c >= 0x80 || (c >= 'A' && c <= 'Z'))) c = u_tolower(c);
        if (stops || c != '.') U8_APPEND_UNSAFE(text, length, c);
    }
    return length;
}

typedef enum { KEEP_STOP, SPLIT_STOP, DROP_STOPS } stop_rule;

/* `next` is the first character of the following word. `room` can hold the word. */
static stop_rule judge_stop(const UChar32 *word, size_t count, UChar32 next, char *room) {
    if (count < 2 || word[count - 1] != '.') return KEEP_STOP;
    int classes = 0;
    for (size_t i = 0; i + 1 < count; i++) classes |= class_of(word[i]);
    if ((classes & STOP) && (classes & ~NO_LETTER)) return DROP_STOPS;
    rp_span stem = {room, encode(word, count - 1, false, true, room)};
    bool kept = (next >= 'a' && next <= 'z') || rp_is_abbreviation(stem) ||
                (class_of(next) == DIGIT && rp_is_listed(" No Art pp ", stem));
    return kept ? KEEP_STOP : SPLIT_STOP;
}

static riposte_status cut_words(rp_pool *pool, const characters *line, char *room, rp_spans *words,
                                riposte_error *error) {
    const UChar32 *at = line->items, *end = at + line->count;
    while (at < end) {
        const UChar32 *word = at;
        while (*at != ' ') at++; /* the line ends with a space */
        size_t count = (size_t)(at - word);
        while (at < end && *at == ' ') at++;
        if (!count) continue;
        stop_rule stop = judge_stop(word, count, at < end ? *at : ' ', room);
        size_t length = encode(word, count - (stop == SPLIT_STOP), true, stop != DROP_STOPS, room);
        RP_PUSH(pool, *words, (rp_span){room, length});
        if (stop == SPLIT_STOP) RP_PUSH(pool, *words, (rp_span){".", 1});
        room += length;
    }
    return RIPOSTE_OK;
}

riposte_status rp_split_for_meteor(rp_pool *pool, const char *text, rp_spans *words,
                                   riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t bytes = strlen(text);
    size_t most = 9 * bytes + 2; /* a mark gains two spaces from each of up to four rules */
    UChar32 *memory = rp_pool_resize(&scratch, NULL, 2 * most, sizeof *memory);
    char *room = rp_pool_take(pool, 3 * bytes + 1, 1);
    RP_NEED(memory && room);
    characters line = {memory}, spare = {memory + most};
    space_out(text, &line);
    bool present[128] = {0};
    for (size_t i = 0; i < line.count; i++) present[RP_MIN(line.items[i], 127)] = true;
    for (size_t r = 0; r < RP_COUNT(rules); r++) {
        if (!present[(int)rules[r].mark]) continue;
        characters before = line;
        apply(&rules[r], &before, &spare);
        line = spare;
        spare = before;
    }
    return cut_words(pool, &line, room, words, error);
}
