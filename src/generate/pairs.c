#include "generate/pairs.h"

#include <string.h>

static riposte_status add_words(rp_pool *pool, const rp_coder *coder, const char *text,
                                rp_sequences *turns, riposte_error *error) {
    rp_spans tokens = {0};
    RP_TRY(rp_style_split(coder->style, pool, text, &tokens, error));
    for (size_t i = 0; i < tokens.count; i++) {
        int word = rp_vocabulary_find(coder->vocabulary, tokens.items[i]);
        RP_TRY(rp_sequences_extend(pool, turns, (rp_phrase){&word, 1}, error));
    }
    return RIPOSTE_OK;
}

/* Makes a sequence of each turn, its marker first. */
static riposte_status add_turns(rp_pool *pool, const rp_coder *coder, const riposte_turn *turns,
                                size_t count, rp_sequences *coded, riposte_error *error) {
    for (size_t t = 0; t < count; t++) {
        int mark = turns[t].role == RIPOSTE_AGENT ? RP_AGENT_MARK : RP_USER_MARK;
        RP_TRY(rp_sequences_add(pool, coded, mark, &(rp_phrase){0}, 1, error));
        RP_TRY(add_words(pool, coder, turns[t].text, coded, error));
    }
    return RIPOSTE_OK;
}

/* Codes turns into `pool`, with nothing to spare; `starts` lives in `scratch`. */
static riposte_status code_turns(rp_pool *pool, rp_pool *scratch, const rp_coder *coder,
                                 const riposte_turn *turns, size_t count, rp_phrase *all,
                                 const int **starts, riposte_error *error) {
    rp_sequences coded = {0};
    RP_TRY(add_turns(scratch, coder, turns, count, &coded, error));
    int *words;
    RP_NEW(pool, words, coded.words.count);
    if (coded.words.items) memcpy(words, coded.words.items, coded.words.count * sizeof *words);
    *all = (rp_phrase){words, (int)coded.words.count};
    *starts = coded.starts.items;
    return RIPOSTE_OK;
}

static rp_phrase context_before(const rp_coder *coder, const int *words, int end) {
    int count = RP_MIN(end, coder->context_words);
    return (rp_phrase){words + end - count, count};
}

static rp_phrase reply_between(const int *words, int mark, int end) {
    return (rp_phrase){words + mark + 1, RP_MIN(end - mark - 1, (int)RP_MOST_REPLY_WORDS)};
}

static riposte_status add_pairs(rp_pool *pool, const rp_coder *coder, const riposte_dialog *dialog,
                                rp_pairs *pairs, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_phrase all;
    const int *starts;
    RP_TRY(
        code_turns(pool, &scratch, coder, dialog->turns, dialog->turn_count, &all, &starts, error));
    for (size_t t = 0; t < dialog->turn_count; t++) {
        if (!rp_is_example(&dialog->turns[t]) || starts[t + 1] == starts[t] + 1) continue;
        pairs->contexts[pairs->count] = context_before(coder, all.words, starts[t]);
        pairs->replies[pairs->count++] = reply_between(all.words, starts[t], starts[t + 1]);
    }
    return RIPOSTE_OK;
}

riposte_status rp_code_pairs(rp_pool *pool, const rp_coder *coder, rp_dialogs dialogs,
                             rp_pairs *pairs, riposte_error *error) {
    size_t most = 0;
    for (size_t d = 0; d < dialogs.count; d++)
        for (size_t t = 0; t < dialogs.items[d].turn_count; t++)
            most += rp_is_example(&dialogs.items[d].turns[t]);
    *pairs = (rp_pairs){0};
    RP_NEW(pool, pairs->contexts, most);
    RP_NEW(pool, pairs->replies, most);
    for (size_t d = 0; d < dialogs.count; d++)
        RP_TRY(add_pairs(pool, coder, &dialogs.items[d], pairs, error));
    return RIPOSTE_OK;
}

riposte_status rp_code_context(rp_pool *pool, const rp_coder *coder, const riposte_dialog *dialog,
                               rp_phrase *context, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = RP_MIN(dialog->turn_count, (size_t)coder->context_words); /* each has a marker */
    const riposte_turn *turns = count ? dialog->turns + dialog->turn_count - count : NULL;
    const int *starts;
    RP_TRY(code_turns(pool, &scratch, coder, turns, count, context, &starts, error));
    *context = context_before(coder, context->words, context->count);
    return RIPOSTE_OK;
}

riposte_status rp_code_reply(rp_pool *pool, const rp_coder *coder, const char *text,
                             rp_phrase *reply, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const int *starts;
    RP_TRY(code_turns(pool, &scratch, coder, &(riposte_turn){RIPOSTE_AGENT, text}, 1, reply,
                      &starts, error));
    *reply = reply_between(reply->words, 0, reply->count);
    return RIPOSTE_OK;
}

riposte_status rp_decode_reply(rp_pool *pool, const rp_coder *coder, rp_phrase reply,
                               const char **text, riposte_error *error) {
    const char **tokens;
    RP_NEW(pool, tokens, reply.count);
    for (int i = 0; i < reply.count; i++)
        tokens[i] = coder->vocabulary->words.texts.items[reply.words[i]];
    return rp_style_join(coder->style, pool, tokens, (size_t)reply.count, text, error);
}

riposte_status rp_pairs_pick(rp_pool *pool, rp_pairs pairs, const uint32_t *indices, size_t count,
                             rp_pairs *picked, riposte_error *error) {
    picked->count = count;
    RP_NEW(pool, picked->contexts, count);
    RP_NEW(pool, picked->replies, count);
    for (size_t i = 0; i < count; i++) {
        picked->contexts[i] = pairs.contexts[indices[i]];
        picked->replies[i] = pairs.replies[indices[i]];
    }
    return RIPOSTE_OK;
}

size_t rp_pairs_words(rp_pairs pairs) {
    size_t words = 0;
    for (size_t i = 0; i < pairs.count; i++)
        words += (size_t)(pairs.contexts[i].count + pairs.replies[i].count + 1);
    return words;
}
