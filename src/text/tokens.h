/* Cutting text into words, numbers, links, emoji and marks, in any script, in linear time. */
#ifndef RP_TEXT_TOKENS_H
#define RP_TEXT_TOKENS_H

#include "base/lexicon.h"

#include <string.h>

/* A placeholder is a name of a-z, 0-9 and _ in these brackets. Masking turns the ones that people
 * type into square ones. */
#define RP_PLACEHOLDER_OPEN "⟦"
#define RP_PLACEHOLDER_CLOSE "⟧"
#define RP_PLACEHOLDER(name) RP_PLACEHOLDER_OPEN name RP_PLACEHOLDER_CLOSE
enum { RP_BRACKET_BYTES = sizeof RP_PLACEHOLDER_OPEN - 1 };

typedef enum {
    RP_TOKEN_WORD,   /* self-service */
    RP_TOKEN_NUMBER, /* holds a digit: 24/7, 1:30, DL2465 */
    RP_TOKEN_ENDING, /* 't, 's, 'll */
    RP_TOKEN_LINK,
    RP_TOKEN_EMAIL,
    RP_TOKEN_HANDLE,
    RP_TOKEN_HASHTAG,
    RP_TOKEN_EMOJI,
    RP_TOKEN_MARK,
    RP_TOKEN_LINE_BREAK,
    RP_TOKEN_PLACEHOLDER
} rp_token_kind;

typedef struct {
    const char *text; /* as written; not NUL-terminated */
    uint32_t length;
    uint8_t kind;
    bool spaced;  /* white space comes before it */
    bool runs_on; /* of a script that is written without spaces */
} rp_token;

typedef RP_ARRAY(rp_token) rp_tokens;

/* Appends the tokens of `text`, which they point into. */
riposte_status rp_tokenize(rp_pool *pool, const char *text, rp_tokens *tokens,
                           riposte_error *error);

/* The token at the very start of `text`, which must not be empty. A stretch of a script without
 * spaces comes whole. */
rp_token rp_first_token(const char *text);

static inline bool rp_token_is(const rp_token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline const char *rp_token_end(const rp_token *token) {
    return token->text + token->length;
}

/* A full stop, question mark, line break or the like. */
bool rp_token_ends_sentence(const rp_token *token);
bool rp_token_is_comma(const rp_token *token);

/* Whether a capital is expected of a token, given the one before it and whether it was of that. */
bool rp_sentence_opens_after(const rp_token *token, bool opened);

#endif
