/* A greeting, in any language, is an opening word that many different names follow. */
#include "text/privacy/evidence.h"

enum { OPENING_BYTES = 80, LEAST_NAMES = 3, LEAST_CASELESS_NAMES = 5, MOST_WORDS_BEFORE_NAME = 2 };

typedef struct {
    size_t uses, before_name, names;
    bool caseless;
} opener;

typedef struct {
    rp_pool *pool;
    rp_lexicon words;
    RP_ARRAY(opener) openers; /* by the number of the word */
    rp_numbering pairs;       /* of a word and a name */
} openings;

static riposte_status count_opener(openings *found, const rp_item *word, riposte_error *error) {
    uint32_t number, pair;
    RP_TRY(rp_lexicon_add(found->pool, &found->words, word->key.text, word->key.length, &number,
                          error));
    if (number == found->openers.count) RP_PUSH(found->pool, found->openers, (opener){0});
    opener *counts = &found->openers.items[number];
    counts->uses++;
    const rp_item *name = word + 1 + rp_is_comma(word + 1);
    if (!rp_is_word(name) || name->cues || name->token.runs_on || !rp_is_pause(name + 1))
        return RIPOSTE_OK;
    size_t known = found->pairs.keys.count;
    uint64_t key = rp_hash_pair(number, rp_hash(name->key.text, name->key.length));
    RP_TRY(rp_numbering_add(found->pool, &found->pairs, key, &pair, error));
    counts->before_name++;
    counts->names += pair == known;
    counts->caseless |= !rp_has_capital(name);
    return RIPOSTE_OK;
}

static riposte_status count_opening(openings *found, const rp_privacy *book,
                                    const riposte_dialog *dialog, riposte_error *error) {
    size_t t = 0;
    while (t < dialog->turn_count && dialog->turns[t].role != RIPOSTE_AGENT) t++;
    if (t == dialog->turn_count) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    const char *text = dialog->turns[t].text;
    RP_NEED(text = rp_pool_copy(&scratch, text, strnlen(text, OPENING_BYTES)));
    rp_reading row;
    RP_TRY(rp_read_words(book, &scratch, text, &row, error));
    const rp_item *first = row.items + (row.items->token.kind == RP_TOKEN_HANDLE);
    for (int i = 0; i < MOST_WORDS_BEFORE_NAME && rp_is_word(first + i); i++)
        RP_TRY(count_opener(found, first + i, error));
    return RIPOSTE_OK;
}

riposte_status rp_learn_greetings(rp_pool *pool, rp_privacy *book, const riposte_dialog *dialogs,
                                  size_t count, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    openings found = {.pool = &scratch};
    for (size_t d = 0; d < count; d++) RP_TRY(count_opening(&found, book, &dialogs[d], error));
    for (size_t i = 0; i < found.openers.count; i++) {
        const opener *word = &found.openers.items[i];
        if (word->names < (word->caseless ? LEAST_CASELESS_NAMES : LEAST_NAMES)) continue;
        if (word->before_name * 2 < word->uses || word->before_name * 100 < count) continue;
        RP_TRY(rp_wordbook_add(pool, book, rp_span_of(found.words.texts.items[i]),
                               (rp_entry){.standing = RP_PRECEDES_NAMES}, error));
    }
    return RIPOSTE_OK;
}
