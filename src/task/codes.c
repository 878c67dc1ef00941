#include "task/codes.h"

enum { FEWEST_PHONE_DIGITS = 7 };

unsigned rp_value_traits(rp_span text) {
    unsigned traits = RP_IS_ONE_WORD | (rp_span_starts(text, "#") ? RP_OPENS_WITH_HASH : 0);
    for (const char *at = text.text; at < text.text + text.length; at++) {
        if (*at >= '0' && *at <= '9') traits |= RP_HAS_DIGIT;
        else if ((*at | 32) >= 'a' && (*at | 32) <= 'z') traits |= RP_HAS_LETTER;
        else if (*at == '@') traits |= RP_HAS_AT;
        else if (*at == ' ') traits &= ~(unsigned)RP_IS_ONE_WORD;
    }
    return traits;
}

bool rp_takes_codes(const rp_schema *schema) {
    for (size_t slot = 0; slot < schema->slot_count; slot++)
        if (schema->fields.items[slot].form == RP_FORM_TEXT && schema->fields.items[slot].traits)
            return true;
    return false;
}

static size_t end_of_word(const rp_term *terms, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && terms[end].start == terms[end - 1].end) end++;
    while (end > first + 1 && terms[end - 1].shape == RP_TERM_MARK) end--;
    return end;
}

/* `first` itself where no phone number starts there. */
static size_t end_of_phone(const rp_step *step, size_t first) {
    size_t end = first, digits = 0;
    for (size_t i = first; i < step->term_count; i++) {
        const char *text = step->text.text + step->terms[i].start;
        size_t length = step->terms[i].end - step->terms[i].start;
        if (strspn(text, "0123456789-()") < length) break;
        if (step->terms[i].shape == RP_TERM_MARK) continue;
        digits += length;
        end = i + 1;
    }
    return digits >= FEWEST_PHONE_DIGITS ? end : first;
}

rp_mention rp_code_at(const rp_step *step, uint16_t first) {
    rp_mention code = {.kind = RP_ABSENT, first, first, RP_BY_PLACE};
    if (step->terms[first].shape == RP_TERM_MARK) return code;
    size_t phone = end_of_phone(step, first),
           word = end_of_word(step->terms, step->term_count, first);
    code.end = (uint16_t)RP_MAX(phone, word);
    const char *start = step->text.text + step->terms[first].start,
               *end = step->text.text + step->terms[code.end - 1].end;
    if (phone >= word && start > step->text.text &&
        (start[-1] == '+' || (start[-1] == '(' && memchr(start, ')', (size_t)(end - start)))))
        start--;
    rp_span text = {start, (size_t)(end - start)};
    if (rp_value_traits(text) & (RP_HAS_DIGIT | RP_HAS_AT)) code.value = rp_value_of(text);
    return code;
}

/* Whether a term and the one two on are joined by a mark, as inside a code or an e-mail address. */
static bool is_joined(const rp_step *step, size_t term) {
    const rp_term *at = &step->terms[term];
    return term + 2 < step->term_count && at[0].end == at[1].start && at[1].end == at[2].start &&
           at[0].shape != RP_TERM_MARK && at[2].shape != RP_TERM_MARK &&
           strchr("-.@+", step->text.text[at[1].start]);
}

bool rp_has_traits(const rp_step *step, const rp_mention *guess, unsigned traits) {
    if (!traits) return true;
    bool cut = (guess->first > 1 && is_joined(step, guess->first - 2U)) ||
               is_joined(step, guess->end - 1U);
    if (cut && traits & RP_IS_ONE_WORD) return false;
    return ((rp_value_traits(guess->value.text) | RP_OPENS_WITH_HASH) & traits) == traits;
}
