#include "agent/blocklist.h"

#include "agent/wording.h"

#include <string.h>

static riposte_status add_pattern(rp_blocklist *list, const riposte_model *model, const char *text,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    riposte_turn turn = {RIPOSTE_AGENT, text};
    riposte_dialog dialog = {&turn, 1};
    rp_dialogs masked;
    const char *pattern;
    uint32_t number;
    RP_TRY(rp_model_mask(model, &scratch, (rp_dialogs){&dialog, 1}, &masked, error));
    RP_TRY(rp_wording(&scratch, masked.items[0].turns[0].text, &pattern, error));
    if (!pattern[1]) return RIPOSTE_OK;
    return rp_lexicon_add(&list->pool, &list->patterns, pattern, strlen(pattern), &number, error);
}

static riposte_status add(rp_blocklist *list, const riposte_model *const *models,
                          size_t model_count, const char *text, riposte_error *error) {
    const char *wording;
    RP_TRY(rp_wording(&list->pool, text, &wording, error));
    if (wording[1]) {
        RP_PUSH(&list->pool, list->phrases, wording);
        for (size_t i = 0; i < model_count; i++) RP_TRY(add_pattern(list, models[i], text, error));
    } else if (text[strspn(text, " \t\r\n")]) {
        RP_NEED(text = rp_pool_string(&list->pool, text));
        RP_PUSH(&list->pool, list->marks, text);
    }
    return RIPOSTE_OK;
}

riposte_status rp_blocklist_update(rp_blocklist *list, const riposte_model *const *models,
                                   size_t model_count, const riposte_reply_options *options,
                                   riposte_error *error) {
    uint64_t hash = 1;
    for (size_t i = 0; i < options->blocked_count; i++)
        hash = rp_hash_pair(hash, rp_hash(options->blocked[i], strlen(options->blocked[i])));
    if (hash == list->hash) return RIPOSTE_OK;
    rp_pool_free(&list->pool);
    *list = (rp_blocklist){0};
    for (size_t i = 0; i < options->blocked_count; i++)
        RP_TRY(add(list, models, model_count, options->blocked[i], error));
    list->hash = hash;
    return RIPOSTE_OK;
}

bool rp_blocklist_holds(const rp_blocklist *list, const char *text, const char *wording,
                        const char *pattern) {
    for (size_t i = 0; i < list->phrases.count; i++)
        if (strstr(wording, list->phrases.items[i]) || strstr(pattern, list->phrases.items[i]))
            return true;
    for (size_t i = 0; i < list->marks.count; i++)
        if (strstr(text, list->marks.items[i])) return true;
    return rp_lexicon_find(&list->patterns, pattern, strlen(pattern)) != RP_ABSENT;
}
