#include "text/privacy/reading.h"

enum { LONGEST_ACRONYM = 4 };

const char *const rp_value_names[RP_VALUE_KINDS] = {
    "word", "number", "reference", "amount", "time",   "date", "phone",
    "card", "email",  "address",   "link",   "handle", "word"};

static void fill_margin(rp_item *items) {
    for (int i = 0; i < RP_ROW_MARGIN; i++)
        items[i] = (rp_item){.token = {"", 0, RP_TOKEN_LINE_BREAK}, .key = {"", 0}};
}

void rp_end_row(rp_reading *row, const rp_item *end) {
    row->count = (size_t)(end - row->items);
    fill_margin(row->items + row->count);
}

static void look_up(const rp_privacy *book, rp_item *item) {
    if (!book) return;
    rp_entry entry = rp_wordbook_find(book, item->key);
    item->cues = entry.cues;
    item->standing = entry.standing;
}

static riposte_status describe(const rp_privacy *book, rp_pool *pool, rp_item *item,
                               riposte_error *error) {
    item->key = (rp_span){item->token.text, item->token.length};
    item->capitals = rp_capitals_of(item->key);
    if (rp_has_capital(item) || item->token.kind == RP_TOKEN_ENDING)
        RP_TRY(rp_lower(pool, item->key, &item->key, error));
    if (item->value) RP_TRY(rp_key_value(pool, item, error));
    look_up(book, item);
    return RIPOSTE_OK;
}

riposte_status rp_read_words(const rp_privacy *book, rp_pool *pool, const char *text,
                             rp_reading *row, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_tokens tokens = {0};
    RP_RESERVE(&scratch, tokens, strlen(text) / 4);
    RP_TRY(rp_tokenize(&scratch, text, &tokens, error));
    *row = (rp_reading){0};
    RP_NEW(pool, row->items, tokens.count + (size_t)2 * RP_ROW_MARGIN);
    fill_margin(row->items);
    row->items += RP_ROW_MARGIN;
    rp_end_row(row, row->items + tokens.count);
    bool opens = true;
    for (size_t i = 0; i < tokens.count; i++) {
        rp_item *item = &row->items[i];
        item->token = tokens.items[i];
        item->opens = opens;
        RP_TRY(describe(book, pool, item, error));
        if (rp_key_is(item, "tag") && rp_key_is(item - 1, "guten"))
            item->cues |= RP_CUE_GREETING | RP_CUE_NOT_NAME;
        row->has_capitals |= rp_has_capital(item);
        opens = rp_sentence_opens_after(&item->token, opens);
    }
    return RIPOSTE_OK;
}

/* O'Brien and D'Souza are one word. */
static void join_apostrophes(rp_reading *row) {
    for (rp_item *item = row->items; !rp_is_margin(item); item++)
        if (item->token.length == 1 && strchr("OD", item->token.text[0]) && !item->joins &&
            (rp_is_mark(item + 1, "'") || rp_token_is(&item[1].token, "’")) &&
            !item[1].token.spaced && !item[2].token.spaced && rp_is_word(item + 2))
            item->joins = 2;
}

static riposte_status merge_items(const rp_privacy *book, rp_pool *pool, rp_reading *row,
                                  riposte_error *error) {
    rp_item *kept = row->items;
    for (size_t i = 0; i < row->count; kept++) {
        const rp_item *first = &row->items[i], *last = first + first->joins;
        i += first->joins + 1U;
        if (kept != first) *kept = *first;
        if (!kept->value && !kept->joins) continue;
        kept->token.length = (uint32_t)(rp_token_end(&last->token) - kept->token.text);
        if (kept->value) kept->token.kind = RP_TOKEN_NUMBER;
        RP_TRY(describe(book, pool, kept, error));
    }
    rp_end_row(row, kept);
    return RIPOSTE_OK;
}

static bool capital_is_expected(const rp_item *item) {
    const rp_item *before = item - (rp_is_mark(item - 1, "\"'") ? 2 : 1);
    bool acronym = item->token.length <= (item->capitals == RP_UPPER_CASE ? LONGEST_ACRONYM : 1);
    bool names_thing = (item[1].plain && item[1].value == RP_VALUE_NUMBER) ||
                       item[1].cues & RP_CUE_THING ||
                       (rp_is_mark(item + 1, "+") && !item[1].token.spaced);
    return acronym || names_thing || item->capitals == RP_INNER_CAPITAL ||
           item->cues & (RP_CUE_NOT_NAME | RP_CUE_CALENDAR) || before->cues & RP_CUE_MENU ||
           (item[1].cues & RP_CUE_MENU && item[1].token.kind == RP_TOKEN_MARK);
}

static void judge_capitals(rp_reading *row) {
    size_t german = 0;
    for (size_t i = 0; i < row->count; i++) german += (row->items[i].cues & RP_CUE_GERMAN) != 0;
    if (german * 25 > row->count) return;
    for (rp_item *item = row->items; !rp_is_margin(item); item++)
        item->proper = rp_is_word(item) && rp_has_capital(item) && !item->opens &&
                       !rp_is_mark(item - 1, ":") && !capital_is_expected(item);
}

/* Brackets that somebody typed must not make a placeholder. */
static riposte_status disarm(rp_pool *pool, const char **text, riposte_error *error) {
    if (!strstr(*text, RP_PLACEHOLDER_OPEN) && !strstr(*text, RP_PLACEHOLDER_CLOSE))
        return RIPOSTE_OK;
    char *copy;
    RP_NEW(pool, copy, strlen(*text) + 1);
    size_t length = 0;
    for (const char *at = *text; *at;) {
        bool opens = strncmp(at, RP_PLACEHOLDER_OPEN, RP_BRACKET_BYTES) == 0;
        bool closes = strncmp(at, RP_PLACEHOLDER_CLOSE, RP_BRACKET_BYTES) == 0;
        copy[length++] = opens ? '(' : closes ? ')' : *at;
        at += opens || closes ? RP_BRACKET_BYTES : 1;
    }
    *text = copy;
    return RIPOSTE_OK;
}

riposte_status rp_read_turn(const rp_privacy *book, rp_pool *pool, const riposte_turn *turn,
                            rp_reading *row, riposte_error *error) {
    const char *text = turn->text;
    RP_TRY(disarm(pool, &text, error));
    RP_TRY(rp_read_words(book, pool, text, row, error));
    row->by_agent = turn->role == RIPOSTE_AGENT;
    rp_drop_sign_off(book, row);
    rp_find_spelled_contacts(row);
    rp_find_addresses(row);
    rp_find_values(row);
    join_apostrophes(row);
    RP_TRY(merge_items(book, pool, row, error));
    judge_capitals(row);
    rp_find_names(row);
    return RIPOSTE_OK;
}

riposte_status rp_read_author(const rp_privacy *book, rp_pool *pool, const char *author,
                              rp_reading *row, riposte_error *error) {
    char *words =
        rp_pool_copy(pool, author, strcspn(author + (*author == '@'), "@") + (*author == '@'));
    RP_NEED(words);
    for (char *at = words; (at = strpbrk(at, "@._0123456789"));) *at = ' ';
    RP_TRY(rp_read_words(book, pool, words, row, error));
    for (rp_item *item = row->items; !rp_is_margin(item); item++)
        if (rp_is_word(item) && !(item->cues & ~RP_CUE_SURNAME & ~RP_CUE_CALENDAR) &&
            !(item->standing & RP_KEPT))
            item->naming = RP_LIKELY_NAME;
    return RIPOSTE_OK;
}

const rp_item *rp_label_of(const rp_item *item) {
    for (const rp_item *at = item - 1; item - at < RP_ROW_MARGIN; at--) {
        bool filler = at->cues & (RP_CUE_IS | RP_CUE_NUMBER) || rp_is_mark(at, "#(\"") ||
                      rp_key_is(at, "№") || (rp_is_mark(at, ".") && at[-1].cues & RP_CUE_NUMBER) ||
                      (rp_key_is(at, "in") && rp_key_is(at - 1, "ending"));
        if (!filler) return rp_is_word(at) ? at : NULL;
    }
    return NULL;
}
