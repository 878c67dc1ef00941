#include "text/layout.h"

#include "text/letters.h"

enum { CLINGS_LEFT = 1, CLINGS_RIGHT = 2, RUNS_ON = 4 };
enum { RUNNING_SHAPE = 16, FIRST_MARK_SHAPE = 32, MARK_SHAPES = 30000 };

riposte_status rp_layout_word(rp_pool *pool, const rp_token *token, rp_span *word,
                              riposte_error *error) {
    if (token->kind != RP_TOKEN_LINE_BREAK)
        return rp_lower(pool, (rp_span){token->text, token->length}, word, error);
    *word = (rp_span){RP_LINE_BREAK_TOKEN, strlen(RP_LINE_BREAK_TOKEN)};
    return RIPOSTE_OK;
}

static uint8_t clinging_of_mark(const rp_token *token) {
    UChar32 c = rp_first_character(token->text);
    if (token->runs_on || c == '/') return CLINGS_LEFT | CLINGS_RIGHT;
    if (c == '#' || c == u'¿' || c == u'¡') return CLINGS_RIGHT;
    if (c == ':' || c == ';' || c == '%' || rp_token_is_comma(token) ||
        rp_token_ends_sentence(token))
        return CLINGS_LEFT;
    uint32_t category = U_GET_GC_MASK(c);
    if (category & (U_GC_PS_MASK | U_GC_PI_MASK | U_GC_SC_MASK)) return CLINGS_RIGHT;
    return category & (U_GC_PE_MASK | U_GC_PF_MASK) ? CLINGS_LEFT : 0;
}

static void describe_mark(rp_layout *layout, const rp_token *token, rp_span lower,
                          rp_glyph *glyph) {
    glyph->clings = clinging_of_mark(token);
    if (lower.text[0] == '"' || lower.text[0] == '\'') {
        bool *quoted = &layout->in_quotes[lower.text[0] == '"'];
        bool closes = *quoted || (lower.text[0] == '\'' && layout->after_s); /* customers' */
        glyph->clings = closes ? CLINGS_LEFT : CLINGS_RIGHT;
        glyph->word += closes;
        *quoted = !closes;
    }
    glyph->shape = FIRST_MARK_SHAPE + glyph->word % MARK_SHAPES;
}

rp_glyph rp_next_glyph(rp_layout *layout, const rp_token *token, rp_span lower) {
    rp_glyph glyph = {.word = (uint32_t)rp_hash(lower.text, lower.length),
                      .shape = token->runs_on ? RUNNING_SHAPE : token->kind + 1,
                      .opens = !layout->in_sentence,
                      .clings = token->runs_on ? RUNS_ON : 0};
    if (token->kind == RP_TOKEN_MARK) describe_mark(layout, token, lower, &glyph);
    if (token->kind == RP_TOKEN_ENDING) glyph.clings = CLINGS_LEFT;
    if (token->kind == RP_TOKEN_LINE_BREAK) glyph.clings = CLINGS_LEFT | CLINGS_RIGHT;
    layout->after_s = lower.text[lower.length - 1] == 's';
    layout->in_sentence = !rp_sentence_opens_after(token, glyph.opens);
    return glyph;
}

void rp_close_glyphs(rp_glyph *glyphs, size_t count) {
    uint64_t row = 0;
    for (size_t i = 0; i < count; i++) row = rp_hash_mix(row + glyphs[i].word);
    for (size_t i = 0; i < count; i++) glyphs[i].row = (uint32_t)(row + i);
}

uint8_t rp_layout_default(rp_layout_question question, const rp_glyph *glyph) {
    if (question == RP_ASK_CAPITALS) return glyph->opens ? RP_WRITE_OPENING : RP_WRITE_USUAL;
    return !(glyph->clings & CLINGS_LEFT) && !(glyph[-1].clings & CLINGS_RIGHT) &&
           !(glyph->clings & glyph[-1].clings & RUNS_ON);
}

static uint64_t pair(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

static uint64_t space_context(int level, const rp_glyph *glyph) {
    switch (level) {
    case 0: return pair(glyph[-1].shape, glyph->shape);
    case 1: return pair(glyph[-1].word, glyph->shape);
    case 2: return pair(glyph[-1].shape, glyph->word);
    default: /* after a mark, the level before has seen the pair */
        return pair(glyph[-1].word,
                    glyph[-1].shape >= FIRST_MARK_SHAPE ? glyph[-2].word : glyph->word);
    }
}

static uint64_t capitals_context(int level, const rp_glyph *glyph) {
    switch (level) {
    case 0: return pair(glyph[-1].shape, glyph->shape * 2 + glyph->opens);
    case 1: return pair(glyph[-1].shape * 2 + glyph->opens, glyph->word);
    case 2: return pair(glyph->word + glyph->opens, glyph[1].word);
    default: return pair(glyph[-1].word, glyph->word);
    }
}

uint64_t rp_layout_context(rp_layout_question question, int level, const rp_glyph *glyph) {
    uint64_t context =
        question == RP_ASK_SPACE ? space_context(level, glyph) : capitals_context(level, glyph);
    if (level == RP_LAYOUT_WHOLE_ROW) context = pair(glyph->row, glyph->word);
    if (level == RP_LAYOUT_SURROUNDINGS)
        context =
            rp_hash_mix(pair(glyph[-1].word, glyph->word)) + pair(glyph[-2].word, glyph[1].word);
    return context + (uint64_t)(level * RP_QUESTION_COUNT + question) * 0x9e3779b97f4a7c15U;
}

riposte_status rp_append_written(rp_pool *pool, rp_buffer *buffer, rp_span lower, rp_span usual,
                                 rp_writing writing, riposte_error *error) {
    if (writing == RP_WRITE_TITLE ||
        (writing == RP_WRITE_OPENING && rp_capitals_of(usual) == RP_LOWER_CASE))
        return rp_append_recased(pool, buffer, lower, RP_RAISE_FIRST, error);
    if (writing == RP_WRITE_UPPER)
        return rp_append_recased(pool, buffer, lower, RP_RAISE_ALL, error);
    rp_span text = writing == RP_WRITE_LOWER ? lower : usual;
    return rp_buffer_append(pool, buffer, text.text, text.length, error);
}
