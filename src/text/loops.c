#include "text/loops.h"

#include "text/letters.h"
#include "text/tokens.h"

enum { LONGEST_PHRASE = 24, MOST_WORDS_RUNNING = 2, MOST_TOKENS_RUNNING = 5, ECHO_LENGTH = 4 };

/* Each token is a hash whose lowest bit tells a word. */
static uint64_t summarise(rp_span lower, rp_token_kind kind) {
    return rp_hash(lower.text, lower.length) << 1 | (kind == RP_TOKEN_WORD);
}

static bool repeats_with_period(const uint64_t *row, size_t count, size_t period) {
    size_t run = 0, words = 0; /* of tokens that equal the one a period earlier */
    for (size_t i = period; i < count; i++) {
        if (row[i] != row[i - period]) {
            run = words = 0;
            continue;
        }
        run++;
        words += row[i] & 1;
        if (run >= period && words >= MOST_WORDS_RUNNING) return true;
        if (run >= period * MOST_TOKENS_RUNNING) return true;
    }
    return false;
}

static riposte_status row_loops(rp_pool *pool, const uint64_t *row, size_t count, bool *loops,
                                riposte_error *error) {
    *loops = true;
    for (size_t period = 1; period <= LONGEST_PHRASE && period * 2 <= count; period++)
        if (repeats_with_period(row, count, period)) return RIPOSTE_OK;
    rp_numbering seen = {0};
    size_t repeated = 0, counted_to = 0;
    for (size_t end = ECHO_LENGTH; end <= count; end++) {
        size_t known = seen.keys.count;
        uint32_t number;
        uint64_t key = rp_hash(row + end - ECHO_LENGTH, ECHO_LENGTH * sizeof *row);
        RP_TRY(rp_numbering_add(pool, &seen, key, &number, error));
        if (number == known) continue;
        repeated += RP_MIN(end - counted_to, (size_t)ECHO_LENGTH);
        counted_to = end;
    }
    *loops = repeated * 5 > count;
    return RIPOSTE_OK;
}

static riposte_status summarise_text(rp_pool *pool, const char *text, rp_tokens *tokens,
                                     uint64_t **row, riposte_error *error) {
    RP_TRY(rp_tokenize(pool, text, tokens, error));
    RP_NEW(pool, *row, tokens->count);
    for (size_t i = 0; i < tokens->count; i++) {
        const rp_token *token = &tokens->items[i];
        rp_span lower;
        RP_TRY(rp_lower(pool, (rp_span){token->text, token->length}, &lower, error));
        (*row)[i] = summarise(lower, token->kind);
    }
    return RIPOSTE_OK;
}

riposte_status rp_text_loops(const char *text, bool *loops, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_tokens tokens = {0};
    uint64_t *row;
    RP_TRY(summarise_text(&pool, text, &tokens, &row, error));
    return row_loops(&pool, row, tokens.count, loops, error);
}

riposte_status rp_text_before_loop(const char *text, size_t *length, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_tokens tokens = {0};
    uint64_t *row;
    RP_TRY(summarise_text(&pool, text, &tokens, &row, error));
    size_t sound = 0, looping = tokens.count + 1;
    while (looping - sound > 1) {
        size_t middle = (sound + looping) / 2;
        bool loops;
        RP_TRY(row_loops(&pool, row, middle, &loops, error));
        *(loops ? &looping : &sound) = middle;
    }
    *length = sound ? (size_t)(rp_token_end(&tokens.items[sound - 1]) - text) : 0;
    return RIPOSTE_OK;
}
