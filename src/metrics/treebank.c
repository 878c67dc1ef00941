#include "metrics/treebank.h"

#include "metrics/abbreviations.h"

#include <strings.h>

static bool ends_with(rp_span word, const char *ending) {
    size_t length = strlen(ending);
    return word.length > length &&
           strncasecmp(word.text + word.length - length, ending, length) == 0;
}

/* The length of a last part that is a token of its own, such as the n't of don't, or 0. */
static size_t clitic_length(rp_span word) {
    static const char *const clitics[] = {"'s", "'m", "'d", "'ll", "'re", "'ve", "n't", "'"};
    static const char *const fused[] = {"cannot", "gimme", "gonna", "gotta", "lemme", "wanna"};
    for (size_t i = 0; i < RP_COUNT(clitics); i++)
        if (ends_with(word, clitics[i])) return strlen(clitics[i]);
    for (size_t i = 0; i < RP_COUNT(fused); i++)
        if (word.length == strlen(fused[i]) && strncasecmp(word.text, fused[i], word.length) == 0)
            return word.length - 3;
    return 0;
}

static riposte_status add_word(rp_pool *pool, rp_span word, rp_spans *words, riposte_error *error) {
    size_t clitic = clitic_length(word);
    if (word.length) RP_PUSH(pool, *words, (rp_span){word.text, word.length - clitic});
    if (clitic) RP_PUSH(pool, *words, (rp_span){word.text + word.length - clitic, clitic});
    return RIPOSTE_OK;
}

static bool ends_sentence(rp_span word, const char *stop, bool last_piece) {
    const char *after = stop + 1 + strspn(stop + 1, ")]}>\"'");
    if (*after && !strchr(" \t", *after)) return false;
    return last_piece || !(memchr(word.text, '.', word.length) || rp_is_abbreviation(word));
}

/* The length of the mark at `at` that is split from `word`, which comes before it, or 0. */
static size_t mark_length(rp_span word, const char *at, bool last_piece) {
    static const char *const long_marks[] = {"--", "''", "``", "“", "”", "‘", "’", "«", "»", "„"};
    if (strchr("\"`;@#$%&?!*()[]{}<>", *at) && strncmp(at, "``", 2) != 0) return 1;
    if (*at == ',' || *at == ':') return at[1] < '0' || at[1] > '9';
    if (*at == '.') return at[1] == '.' ? strspn(at, ".") : ends_sentence(word, at, last_piece);
    for (size_t i = 0; i < RP_COUNT(long_marks); i++)
        if (*at == *long_marks[i] && strncmp(at, long_marks[i], strlen(long_marks[i])) == 0)
            return strlen(long_marks[i]);
    return 0;
}

static riposte_status split_piece(rp_pool *pool, rp_span piece, bool last, rp_spans *words,
                                  riposte_error *error) {
    rp_span word = {piece.text, 0};
    for (const char *at = piece.text; at < piece.text + piece.length;) {
        rp_span mark = {at, mark_length(word, at, last)};
        if (!mark.length) {
            at++, word.length++;
            continue;
        }
        bool opens = at == piece.text || strchr("([{<", at[-1]);
        at += mark.length;
        if (*mark.text == '"' || *mark.text == '\'') mark = (rp_span){opens ? "``" : "''", 2};
        RP_TRY(add_word(pool, word, words, error));
        RP_PUSH(pool, *words, mark);
        word = (rp_span){at, 0};
    }
    return add_word(pool, word, words, error);
}

riposte_status rp_split_as_treebank(rp_pool *pool, const char *text, rp_spans *words,
                                    riposte_error *error) {
    rp_spans pieces = {0};
    RP_TRY(rp_split_on_white_space(pool, text, &pieces, error));
    for (size_t i = 0; i < pieces.count; i++)
        RP_TRY(split_piece(pool, pieces.items[i], i + 1 == pieces.count, words, error));
    return RIPOSTE_OK;
}
