#include "agent/wording.h"

#include "text/letters.h"
#include "text/tokens.h"

typedef enum { GAP, PART_OF_WORD, WHOLE_WORD } character_use;

static character_use use_of(UChar32 character) {
    if (character < 0x80) return u_isalnum(character) ? PART_OF_WORD : GAP;
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return GAP;
    uint32_t kind = U_GET_GC_MASK(character);
    if (kind & U_GC_SO_MASK) return WHOLE_WORD;
    if (!(kind & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK))) return GAP;
    int32_t breaks = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
    return breaks == U_LB_IDEOGRAPHIC || breaks == U_LB_COMPLEX_CONTEXT ||
                   breaks == U_LB_CONDITIONAL_JAPANESE_STARTER
               ? WHOLE_WORD
               : PART_OF_WORD;
}

riposte_status rp_wording(rp_pool *pool, const char *text, const char **wording,
                          riposte_error *error) {
    size_t used = 0;
    char *out;
    RP_NEW(pool, out, 3 * strlen(text) + 3); /* folding or spaces may triple a character's bytes */
    out[used++] = ' ';
    while (*text) {
        UChar32 character = ' ';
        if (strncmp(text, RP_PLACEHOLDER_OPEN, RP_BRACKET_BYTES) == 0)
            text += rp_first_token(text).length;
        else character = rp_next_character(&text);
        character_use use = use_of(character);
        if (use != PART_OF_WORD && out[used - 1] != ' ') out[used++] = ' ';
        if (use != GAP) U8_APPEND_UNSAFE(out, used, u_foldCase(character, U_FOLD_CASE_DEFAULT));
        if (use == WHOLE_WORD) out[used++] = ' ';
    }
    if (out[used - 1] != ' ') out[used] = ' ';
    *wording = out;
    return RIPOSTE_OK;
}
