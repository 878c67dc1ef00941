/*
 * Between text and tokens. Tokens are lower case and hold no white space; the style remembers how
 * the team writes them (capitals, spacing), so that a row of tokens becomes text again.
 * A style is read-only once loaded.
 */
#ifndef RP_TEXT_STYLE_H
#define RP_TEXT_STYLE_H

#include "base/store.h"

typedef struct rp_style rp_style;

/* Splits on spaces and joins with spaces: for text that is already tokens. */
const rp_style *rp_style_pretokenized(void);

/* Learns from the agent turns of masked dialogs. */
riposte_status rp_style_learn(const riposte_dialog *dialogs, size_t count, const rp_section *out,
                              riposte_error *error);

/* For a model that goes on learning: keeps the `earlier` style, and adds the new words' spellings.
 */
riposte_status rp_style_learn_with(const riposte_dialog *dialogs, size_t count,
                                   const rp_style *earlier, const rp_section *out,
                                   riposte_error *error);

riposte_status rp_style_load(const rp_section *in, const rp_style **style, riposte_error *error);

/* Appends the tokens of a masked text; a placeholder is one token. They point into `text` or
 * `pool`. */
riposte_status rp_style_split(const rp_style *style, rp_pool *pool, const char *text,
                              rp_spans *tokens, riposte_error *error);

/* Gives masked text: placeholders are still in it. */
riposte_status rp_style_join(const rp_style *style, rp_pool *pool, const char *const *tokens,
                             size_t count, const char **text, riposte_error *error);

#endif
