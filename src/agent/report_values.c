#include "agent/report_values.h"

#include "base/json.h"
#include "text/letters.h"
#include "text/tokens.h"

static riposte_status add_words(rp_pool *pool, const char *text, rp_lexicon *values,
                                riposte_error *error) {
    rp_tokens tokens = {0};
    RP_TRY(rp_tokenize(pool, text, &tokens, error));
    for (size_t i = 0; i < tokens.count; i++) {
        const rp_token *token = &tokens.items[i];
        rp_span word;
        uint32_t number;
        if (token->kind == RP_TOKEN_MARK || token->kind == RP_TOKEN_ENDING) continue;
        RP_TRY(rp_lower(pool, (rp_span){token->text, token->length}, &word, error));
        RP_TRY(rp_lexicon_add(pool, values, word.text, word.length, &number, error));
    }
    return RIPOSTE_OK;
}

static riposte_status add_strings(rp_pool *pool, json_t *value, rp_lexicon *values,
                                  riposte_error *error) {
    const char *key;
    size_t index;
    json_t *part;
    json_object_foreach (value, key, part) RP_TRY(add_strings(pool, part, values, error));
    json_array_foreach (value, index, part) RP_TRY(add_strings(pool, part, values, error));
    return json_is_string(value) ? add_words(pool, json_string_value(value), values, error)
                                 : RIPOSTE_OK;
}

/* A result need not be JSON. */
static riposte_status add_values(rp_pool *pool, const char *text, rp_lexicon *values,
                                 riposte_error *error) {
    json_t *value = rp_json_keep(pool, json_loads(text, 0, NULL));
    return value ? add_strings(pool, value, values, error) : add_words(pool, text, values, error);
}

riposte_status rp_collect_values(rp_pool *pool, const riposte_dialog *dialog,
                                 const rp_lexicon **values, riposte_error *error) {
    rp_lexicon *found;
    RP_NEW(pool, found, 1);
    for (size_t t = 0; t < dialog->turn_count; t++) {
        const riposte_turn *turn = &dialog->turns[t];
        if (turn->role == RIPOSTE_TOOL) RP_TRY(add_values(pool, turn->text, found, error));
        for (size_t c = 0; c < turn->call_count; c++)
            RP_TRY(add_values(pool, turn->calls[c].arguments, found, error));
    }
    *values = found;
    return RIPOSTE_OK;
}

riposte_status rp_hide_values(rp_pool *pool, const rp_lexicon *values, const char **text,
                              riposte_error *error) {
    rp_tokens tokens = {0};
    rp_buffer shown = {0};
    bool hid_last = false;
    RP_TRY(rp_tokenize(pool, *text, &tokens, error));
    for (size_t i = 0; i < tokens.count; i++) {
        const rp_token *token = &tokens.items[i];
        rp_span word = {token->text, token->length}, lower;
        RP_TRY(rp_lower(pool, word, &lower, error));
        bool hide = token->kind == RP_TOKEN_NUMBER ||
                    rp_lexicon_find(values, lower.text, lower.length) != RP_ABSENT;
        if (hide) word = (rp_span){RP_PLACEHOLDER("value"), strlen(RP_PLACEHOLDER("value"))};
        if (!(hide && hid_last))
            RP_TRY(rp_buffer_format(pool, &shown, error, "%s%.*s", token->spaced ? " " : "",
                                    (int)word.length, word.text));
        hid_last = hide;
    }
    *text = shown.count ? shown.items : "";
    return RIPOSTE_OK;
}
