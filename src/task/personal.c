#include "task/personal.h"

#include "logs/names.h"
#include "task/terms.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

static const char people[] =
    "user customer client member person people contact patient passenger "
    "guest traveler traveller payee payer recipient receiver beneficiary sender holder "
    "cardholder owner employee attendee participant caller friend who";
static const char details[] =
    "email mail phone mobile telephone street address surname username "
    "firstname lastname fullname nickname login password pin token iban ssn passport birthdate "
    "birthday birth dob";
static const char labels[] = "name id number no";
static const char labelled[] = "first last full given family middle account card licence license";

/* A word may be in the plural. */
static bool is_among(rp_name word, const char *words) {
    size_t length = strlen(word.text);
    if (rp_name_rank(&word, words)) return true;
    if (length > 2 && word.text[length - 1] == 's') word.text[length - 1] = '\0';
    return rp_name_rank(&word, words);
}

/* Takes the first word off a name in snake_case, camelCase or the like. */
static rp_name cut_word(rp_span *name) {
    while (name->length && !rp_is_letter(*name->text)) *name = rp_span_from(*name, 1);
    rp_span word = {name->text, 0};
    for (bool small = false; word.length < name->length; word.length++) {
        char c = word.text[word.length];
        if (!rp_is_letter(c) || (small && c < 'a')) break;
        small = c >= 'a';
    }
    *name = rp_span_from(*name, word.length);
    return rp_name_of(word);
}

/* The last word tells what a field holds: a "recipient_account_type" is no recipient. A number
 * under a plural is a count. */
bool rp_is_personal_field(rp_span name, bool numeric) {
    rp_name last = cut_word(&name);
    bool alone = true, of_person = false;
    for (rp_name word; *(word = cut_word(&name)).text; last = word) {
        of_person |= is_among(last, people) || is_among(last, details) || is_among(last, labelled);
        alone = false;
    }
    bool counts = numeric && (!rp_name_rank(&last, people) || rp_name_rank(&last, "people"));
    if ((is_among(last, people) && !counts) || is_among(last, details)) return true;
    return alone ? is_among(last, "name") : of_person && is_among(last, labels);
}

static UChar32 cut_character(rp_span *text) {
    size_t length = 0;
    UChar32 character;
    U8_NEXT_OR_FFFD((const uint8_t *)text->text, length, text->length, character);
    *text = rp_span_from(*text, length);
    return character;
}

static bool is_in_word(UChar32 character) {
    return U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
}

riposte_status rp_fill_outline(rp_pool *pool, const char *outline, rp_span typed, rp_span *value,
                               riposte_error *error) {
    char *text;
    size_t length = 0;
    RP_NEW(pool, text, U8_MAX_LENGTH * strlen(outline) + 1);
    for (rp_span rest = rp_span_of(outline); rest.length;) {
        UChar32 character = cut_character(&rest), letter = ' ';
        if (is_in_word(character)) {
            while (typed.length && !is_in_word(letter)) letter = cut_character(&typed);
            character = character == 'X' ? u_toupper(letter) : u_tolower(letter);
        }
        U8_APPEND_UNSAFE(text, length, character);
    }
    *value = (rp_span){text, length};
    return RIPOSTE_OK;
}

riposte_status rp_outline(rp_pool *pool, const char *value, const char **outline,
                          riposte_error *error) {
    char *text;
    size_t length = 0;
    rp_term term;
    *outline = NULL;
    /* A figure has one key in several spellings, whose digits differ. */
    for (size_t at = 0; rp_next_term(rp_span_of(value), &at, &term);)
        if (term.shape == RP_TERM_FIGURE) return RIPOSTE_OK;
    RP_NEW(pool, text, U8_MAX_LENGTH * strlen(value) + 1);
    for (rp_span rest = rp_span_of(value); rest.length;) {
        UChar32 character = cut_character(&rest);
        if (is_in_word(character)) character = u_isupper(character) ? 'X' : 'x';
        U8_APPEND_UNSAFE(text, length, character);
    }
    rp_span again;
    RP_TRY(rp_fill_outline(pool, text, rp_span_of(value), &again, error));
    if (rp_span_is(again, value)) *outline = text;
    return RIPOSTE_OK;
}
