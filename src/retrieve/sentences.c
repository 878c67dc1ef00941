#include "retrieve/sentences.h"

#include "text/letters.h"
#include "text/tokens.h"

static bool is_stop(const rp_token *token) {
    return token->kind != RP_TOKEN_LINE_BREAK && rp_token_ends_sentence(token);
}

/* An emoji, or a closing quote or bracket, stays with the stop before it. */
static bool trails(const rp_token *token) {
    return token->kind == RP_TOKEN_EMOJI || (token->kind == RP_TOKEN_MARK && !token->spaced);
}

static bool has_capitals(const rp_tokens *tokens) {
    for (size_t i = 0; i < tokens->count; i++)
        if (u_isupper(rp_first_character(tokens->items[i].text))) return true;
    return false;
}

static bool is_initial(const rp_token *token) {
    return token->kind == RP_TOKEN_WORD && token->length == 1;
}

static bool may_open(const rp_token *token, bool cased) {
    return (token->spaced || token->runs_on) && token->kind != RP_TOKEN_NUMBER &&
           token->kind != RP_TOKEN_LINK && !(cased && u_islower(rp_first_character(token->text)));
}

riposte_status rp_split_sentences(rp_pool *pool, const char *text, rp_sentence_texts *sentences,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_tokens tokens = {0};
    RP_TRY(rp_tokenize(&scratch, text, &tokens, error));
    bool cased = has_capitals(&tokens), stopped = false;
    for (size_t first = 0, i = 0; i < tokens.count; i++) {
        const rp_token *token = &tokens.items[i], *next = i + 1 < tokens.count ? token + 1 : NULL;
        if (is_stop(token)) stopped = i > first && !is_initial(token - 1);
        else stopped = stopped && trails(token);
        if (next && !(stopped && !is_stop(next) && !trails(next) && may_open(next, cased)))
            continue;
        const char *start = tokens.items[first].text;
        RP_PUSH(pool, *sentences,
                (rp_sentence_text){{start, (size_t)(rp_token_end(token) - start)}, stopped});
        first = i + 1;
        stopped = false;
    }
    return RIPOSTE_OK;
}

riposte_status rp_append_sentence(rp_pool *pool, rp_buffer *reply, const char *sentence,
                                  riposte_error *error) {
    if (reply->count) {
        const char *last = reply->items + reply->count - 1;
        while (last > reply->items && (*last & 0xC0) == 0x80) last--;
        UChar32 mark = rp_first_character(last);
        if (mark != u'。' && mark != u'！' && mark != u'？')
            RP_TRY(rp_buffer_append(pool, reply, " ", 1, error));
    }
    return rp_buffer_append(pool, reply, sentence, strlen(sentence), error);
}
