/* What learning a style and writing in it share: how a token and its neighbours are looked at. */
#ifndef RP_TEXT_LAYOUT_H
#define RP_TEXT_LAYOUT_H

#include "text/rules.h"
#include "text/tokens.h"

struct rp_style {
    bool pretokenized;
    rp_lexicon words;       /* those not usually written in lower case */
    const char **spellings; /* by the number of the word */
    rp_rules rules;
};

/* The token for a line break, which may hold no white space. */
#define RP_LINE_BREAK_TOKEN "␤"

/* The token as systems see it. It points into the token's text or `pool`. */
riposte_status rp_layout_word(rp_pool *pool, const rp_token *token, rp_span *word,
                              riposte_error *error);

/* A token in its place. A row has two zeroed glyphs before it and one after. */
typedef struct {
    uint32_t word;  /* a hash of the lower-case token */
    uint32_t row;   /* a hash of all the row's tokens and this one's place */
    uint16_t shape; /* its kind; for a mark, which one */
    bool opens;     /* it starts a sentence */
    uint8_t clings; /* to which neighbours, unless the team writes otherwise */
} rp_glyph;

enum { RP_GLYPHS_BEFORE = 2, RP_GLYPHS_AFTER = 1 };

/* Where a row stands. Zeroed it is at the start. */
typedef struct {
    bool in_sentence, after_s, in_quotes[2];
} rp_layout;

rp_glyph rp_next_glyph(rp_layout *layout, const rp_token *token, rp_span lower);

/* Sets `row`, once all the glyphs are there. */
void rp_close_glyphs(rp_glyph *glyphs, size_t count);

typedef enum { RP_ASK_SPACE, RP_ASK_CAPITALS, RP_QUESTION_COUNT } rp_layout_question;

typedef enum {
    RP_WRITE_USUAL,
    RP_WRITE_OPENING, /* the usual spelling, with a capital unless it has one */
    RP_WRITE_LOWER,
    RP_WRITE_TITLE,
    RP_WRITE_UPPER,
    RP_WRITING_COUNT
} rp_writing;

/* The last two look at the tokens all around, and at the very reply. */
enum { RP_LAYOUT_SURROUNDINGS = 4, RP_LAYOUT_WHOLE_ROW, RP_LAYOUT_LEVELS };

/* The answer without any rule: whether a space comes first, or an rp_writing. */
uint8_t rp_layout_default(rp_layout_question question, const rp_glyph *glyph);

uint64_t rp_layout_context(rp_layout_question question, int level, const rp_glyph *glyph);

riposte_status rp_append_written(rp_pool *pool, rp_buffer *buffer, rp_span lower, rp_span usual,
                                 rp_writing writing, riposte_error *error);

/* Links and the like are written one way wherever they stand. */
static inline bool rp_has_one_spelling(const rp_token *token) {
    return token->kind != RP_TOKEN_WORD && token->kind != RP_TOKEN_NUMBER &&
           token->kind != RP_TOKEN_HASHTAG;
}

#endif
