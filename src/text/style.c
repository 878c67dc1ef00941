#include "text/style.h"

#include "base/span.h"
#include "text/layout.h"
#include "text/letters.h"

const rp_style *rp_style_pretokenized(void) {
    static const rp_style style = {.pretokenized = true};
    return &style;
}

riposte_status rp_style_load(const rp_section *in, const rp_style **style, riposte_error *error) {
    rp_style *loaded;
    RP_NEW(in->store->pool, loaded, 1);
    size_t count;
    RP_TRY(rp_section_get_lexicon(in, "words", &loaded->words, error));
    RP_TRY(rp_section_get_strings(in, "spellings", &loaded->spellings, &count, error));
    if (count != loaded->words.texts.count) return RP_DAMAGED(in, "spellings");
    RP_TRY(rp_rules_load(in, &loaded->rules, error));
    *style = loaded;
    return RIPOSTE_OK;
}

/* A generator's marker loses its brackets, so that text cannot pose as one. */
static void disarm_marker(rp_span *token) {
    static const char markers[][6] = {"<unk>", "<eos>", "<U>", "<S>"};
    if (token->text[0] != '<') return;
    for (size_t i = 0; i < RP_COUNT(markers); i++)
        if (strlen(markers[i]) == token->length && !memcmp(markers[i], token->text, token->length))
            *token = (rp_span){token->text + 1, token->length - 2};
}

riposte_status rp_style_split(const rp_style *style, rp_pool *pool, const char *text,
                              rp_spans *tokens, riposte_error *error) {
    if (style->pretokenized) {
        size_t first = tokens->count;
        RP_TRY(rp_split_on_spaces(pool, text, tokens, error));
        for (size_t i = first; i < tokens->count; i++) disarm_marker(&tokens->items[i]);
        return RIPOSTE_OK;
    }
    RP_SCOPED_POOL(scratch);
    rp_tokens written = {0};
    RP_TRY(rp_tokenize(&scratch, text, &written, error));
    RP_RESERVE(pool, *tokens, tokens->count + written.count);
    for (size_t i = 0; i < written.count; i++)
        RP_TRY(rp_layout_word(pool, &written.items[i], &tokens->items[tokens->count++], error));
    return RIPOSTE_OK;
}

static uint8_t answer(const rp_style *style, rp_layout_question question, const rp_glyph *glyph) {
    uint8_t outcome = rp_layout_default(question, glyph);
    for (int level = 0; level < RP_LAYOUT_LEVELS; level++)
        outcome =
            rp_rules_choose(&style->rules, rp_layout_context(question, level, glyph), outcome);
    return outcome;
}

static riposte_status write_token(const rp_style *style, rp_pool *pool, const rp_token *token,
                                  const rp_glyph *glyph, rp_buffer *text, riposte_error *error) {
    if (text->count && answer(style, RP_ASK_SPACE, glyph))
        RP_TRY(rp_buffer_append(pool, text, " ", 1, error));
    rp_span lower = rp_span_of(token->text);
    uint32_t word = rp_lexicon_find(&style->words, lower.text, lower.length);
    rp_span usual = word == RP_ABSENT ? lower : rp_span_of(style->spellings[word]);
    rp_writing writing =
        rp_has_one_spelling(token) ? RP_WRITE_USUAL : answer(style, RP_ASK_CAPITALS, glyph);
    return rp_append_written(pool, text, lower, usual, writing, error);
}

static riposte_status write_in_style(const rp_style *style, rp_pool *pool, const char *const *words,
                                     size_t count, rp_buffer *text, riposte_error *error) {
    rp_token *tokens;
    rp_glyph *glyphs;
    RP_NEW(pool, tokens, count);
    RP_NEW(pool, glyphs, RP_GLYPHS_BEFORE + count + RP_GLYPHS_AFTER);
    glyphs += RP_GLYPHS_BEFORE;
    rp_layout layout = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!*words[i]) continue;
        tokens[kept] = rp_first_token(strcmp(words[i], RP_LINE_BREAK_TOKEN) ? words[i] : "\n");
        glyphs[kept] = rp_next_glyph(&layout, &tokens[kept], rp_span_of(words[i]));
        kept++;
    }
    rp_close_glyphs(glyphs, kept);
    for (size_t i = 0; i < kept; i++)
        RP_TRY(write_token(style, pool, &tokens[i], &glyphs[i], text, error));
    return RIPOSTE_OK;
}

riposte_status rp_style_join(const rp_style *style, rp_pool *pool, const char *const *tokens,
                             size_t count, const char **text, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer joined = {0};
    if (style->pretokenized)
        for (size_t i = 0; i < count; i++)
            RP_TRY(rp_buffer_format(&scratch, &joined, error, i ? " %s" : "%s", tokens[i]));
    else RP_TRY(write_in_style(style, &scratch, tokens, count, &joined, error));
    RP_NEED(*text = rp_pool_string(pool, joined.count ? joined.items : ""));
    return RIPOSTE_OK;
}
