#include "base/lexicon.h"

#include <string.h>

/* Two strings with one hash are told apart by moving the later one to the next key. */
static uint32_t find_key(const rp_lexicon *lexicon, const char *text, size_t length,
                         uint64_t *key) {
    for (*key = rp_hash(text, length);; ++*key) {
        uint32_t number = rp_numbering_find(&lexicon->hashes, *key);
        if (number == RP_ABSENT) return RP_ABSENT;
        const char *known = lexicon->texts.items[number];
        if (strncmp(known, text, length) == 0 && strnlen(known, length + 1) == length)
            return number;
    }
}

uint32_t rp_lexicon_find(const rp_lexicon *lexicon, const char *text, size_t length) {
    uint64_t key;
    return find_key(lexicon, text, length, &key);
}

riposte_status rp_lexicon_add(rp_pool *pool, rp_lexicon *lexicon, const char *text, size_t length,
                              uint32_t *number, riposte_error *error) {
    uint64_t key;
    *number = find_key(lexicon, text, length, &key);
    if (*number != RP_ABSENT) return RIPOSTE_OK;
    const char *copy = rp_pool_copy(pool, text, length);
    RP_NEED(copy);
    RP_RESERVE(pool, lexicon->texts, lexicon->texts.count + 1);
    RP_TRY(rp_numbering_add(pool, &lexicon->hashes, key, number, error));
    lexicon->texts.items[lexicon->texts.count++] = copy;
    return RIPOSTE_OK;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

riposte_status rp_split_on_spaces(rp_pool *pool, const char *text, rp_spans *words,
                                  riposte_error *error) {
    for (;;) {
        while (is_space(*text)) text++;
        if (!*text) return RIPOSTE_OK;
        const char *start = text;
        while (*text && !is_space(*text)) text++;
        RP_PUSH(pool, *words, (rp_span){start, (size_t)(text - start)});
    }
}
