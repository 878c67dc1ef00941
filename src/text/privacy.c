#include "text/privacy.h"

#include "text/letters.h"

struct rp_privacy {
    rp_lexicon shared;
};

enum { LEAST_CONVERSATIONS = 3 };

static bool may_be_detail(const rp_token *token, const rp_token *previous) {
    if (token->kind != RP_TOKEN_WORD)
        return token->kind < RP_TOKEN_HASHTAG && token->kind != RP_TOKEN_ENDING;
    return previous && !rp_token_ends_sentence(previous) &&
           rp_capitals_of((rp_span){token->text, token->length}) == RP_CAPITALISED;
}

static bool is_addressed(const rp_tokens *tokens, size_t i) {
    const rp_token *token = &tokens->items[i];
    return i && i + 1 < tokens->count && token->kind == RP_TOKEN_WORD &&
           may_be_detail(token, token - 1) && (i == 1 || rp_token_is_comma(token - 1)) &&
           token[1].kind == RP_TOKEN_MARK;
}

riposte_status rp_privacy_learn(const riposte_dialog *dialogs, size_t count, const rp_section *out,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_lexicon seen = {0};
    RP_ARRAY(size_t) last = {0}, uses = {0};
    RP_ARRAY(const char *) shared = {0};
    rp_tokens tokens = {0};
    for (size_t d = 0; d < count; d++)
        for (size_t t = 0; t < dialogs[d].turn_count; t++) {
            tokens.count = 0;
            RP_TRY(rp_tokenize(&pool, dialogs[d].turns[t].text, &tokens, error));
            for (size_t i = 0; i < tokens.count; i++) {
                const rp_token *token = &tokens.items[i];
                if (is_addressed(&tokens, i)) continue;
                uint32_t n;
                RP_TRY(rp_lexicon_add(&pool, &seen, token->text, token->length, &n, error));
                if (n == last.count) {
                    RP_PUSH(&pool, last, SIZE_MAX);
                    RP_PUSH(&pool, uses, 0);
                }
                if (last.items[n] != d && ++uses.items[n] == LEAST_CONVERSATIONS)
                    RP_PUSH(&pool, shared, seen.texts.items[n]);
                last.items[n] = d;
            }
        }
    return rp_section_put_strings(out, "shared", shared.items, shared.count, error);
}

riposte_status rp_privacy_load(const rp_section *in, const rp_privacy **privacy,
                               riposte_error *error) {
    rp_privacy *loaded;
    RP_NEW(in->store->pool, loaded, 1);
    *privacy = loaded;
    return rp_section_get_lexicon(in, "shared", &loaded->shared, error);
}

static riposte_status mask_text(const rp_privacy *privacy, rp_pool *pool, riposte_turn *turn,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_tokens tokens = {0};
    rp_buffer text = {0};
    RP_TRY(rp_tokenize(&scratch, turn->text, &tokens, error));
    for (size_t i = 0; i < tokens.count; i++) {
        rp_token token = tokens.items[i];
        if (turn->role == RIPOSTE_AGENT && i + 4 >= tokens.count && strchr("*^", *token.text))
            break;
        const char *instead = NULL;
        if (is_addressed(&tokens, i)) instead = RP_PLACEHOLDER("name");
        else if (may_be_detail(&token, i ? &tokens.items[i - 1] : NULL) &&
                 rp_lexicon_find(&privacy->shared, token.text, token.length) == RP_ABSENT)
            instead = RP_PLACEHOLDER("word");
        RP_TRY(rp_buffer_append(&scratch, &text, " ", token.spaced && i, error));
        RP_TRY(rp_buffer_append(&scratch, &text, instead ? instead : token.text,
                                instead ? strlen(instead) : token.length, error));
    }
    turn->author = NULL;
    RP_NEED(turn->text = rp_pool_string(pool, text.count ? text.items : ""));
    return RIPOSTE_OK;
}

riposte_status rp_privacy_mask(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *dialog, riposte_dialog *masked,
                               riposte_error *error) {
    riposte_turn *turns;
    RP_NEW(pool, turns, dialog->turn_count);
    for (size_t t = 0; t < dialog->turn_count; t++) {
        turns[t] = dialog->turns[t];
        RP_TRY(mask_text(privacy, pool, &turns[t], error));
    }
    *masked = *dialog;
    masked->turns = turns;
    return RIPOSTE_OK;
}

riposte_status rp_privacy_mask_context(const rp_privacy *privacy, rp_pool *pool,
                                       const riposte_dialog *dialog, riposte_dialog *masked,
                                       riposte_error *error) {
    return rp_privacy_mask(privacy, pool, dialog, masked, error);
}

riposte_status rp_privacy_always_finishes(const char *reply, bool *finishes, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_TRY(rp_privacy_fill(NULL, &pool, NULL, NULL, 0, &reply, 1, error));
    *finishes = reply != NULL;
    return RIPOSTE_OK;
}

riposte_status rp_privacy_fill(const rp_privacy *privacy, rp_pool *pool,
                               const riposte_dialog *context, const riposte_setting *variables,
                               size_t variable_count, const char **replies, size_t reply_count,
                               riposte_error *error) {
    (void)privacy, (void)context, (void)variables, (void)variable_count;
    for (size_t i = 0; i < reply_count; i++) {
        const char *name;
        while (replies[i] && (name = strstr(replies[i], RP_PLACEHOLDER("name")))) {
            int kept = (int)(name - replies[i]);
            while (kept && strchr(", ", replies[i][kept - 1])) kept--;
            RP_NEED(replies[i] = rp_pool_format(pool, "%.*s%s", kept, replies[i],
                                                name + strlen(RP_PLACEHOLDER("name"))));
        }
        if (replies[i] && strstr(replies[i], RP_PLACEHOLDER_OPEN)) replies[i] = NULL;
    }
    return RIPOSTE_OK;
}
