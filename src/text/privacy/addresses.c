/* Street addresses. One that is missed here still loses its rare words and numbers. */
#include "text/privacy/reading.h"

enum { MOST_STREET_WORDS = 4, MOST_TOWN_ITEMS = 10, MOST_RUNNING_ITEMS = 12 };

static bool is_house_number(const rp_item *item) {
    return rp_is_number(item) && item->token.length <= 6 &&
           rp_is_digit(rp_first_character(item->token.text)) && !rp_is_mark(item - 1, "#$") &&
           !memchr(item->token.text, '.', item->token.length);
}

static bool may_name_street(const rp_item *item) {
    return (rp_is_word(item) && !(item->cues & RP_CUE_NOT_NAME)) ||
           item->token.kind == RP_TOKEN_ENDING ||
           (rp_is_number(item) && item->capitals == RP_LOWER_CASE && item->token.length <= 5);
}

/* 9 Elm Rd */
static const rp_item *end_of_numbered_street(const rp_item *number) {
    const rp_item *first = number + 1 + rp_is_comma(number + 1);
    bool capitalised = true;
    for (const rp_item *at = first; at - first <= MOST_STREET_WORDS && may_name_street(at); at++) {
        capitalised &= !rp_is_word(at) || rp_has_capital(at);
        if (at > first &&
            (at->cues & RP_CUE_STREET || (at->cues & RP_CUE_STREET_IF_CAPITALISED && capitalised) ||
             rp_key_is(at, "st")))
            return at + 1;
    }
    return NULL;
}

/* rue de la Paix, Calle Mayor 5 */
static const rp_item *end_of_street_after(const rp_item *kind, bool numbered) {
    const rp_item *first = kind + 1 + rp_is_mark(kind + 1, "."), *at = first;
    while (at - first < MOST_STREET_WORDS && rp_is_word(at) &&
           (at == first || rp_has_capital(at) || (at->cues | at[-1].cues) & RP_CUE_NAME_PARTICLE))
        at++;
    const rp_item *number = at + rp_is_comma(at);
    if (at == first || first->cues & RP_CUE_NOT_NAME) return NULL;
    return is_house_number(number) ? number + 1 : numbered ? at : NULL;
}

/* Hauptstraße */
static bool ends_as_street(const rp_item *item) {
    static const char *const endings[] = {"straße", "strasse", "str",    "weg",   "gasse", "platz",
                                          "allee",  "straat",  "laan",   "gatan", "vägen", "vej",
                                          "gade",   "veien",   "gracht", "katu"};
    for (size_t i = 0; i < RP_COUNT(endings); i++)
        if (rp_span_ends(item->key, endings[i])) return true;
    return false;
}

/* Markt 12, 20095 Hamburg */
static bool is_before_town(const rp_item *number) {
    const rp_item *postcode = number + 2;
    return rp_is_comma(number + 1) && rp_is_number(postcode) && postcode->token.length == 5 &&
           rp_is_word(postcode + 1) && rp_has_capital(postcode + 1);
}

/* forty two elm street */
static bool is_number_in_words(const rp_item *item) {
    return item->cues & RP_CUE_DIGIT ||
           (item->key.length >= 3 &&
            rp_list_holds(" ten eleven twelve thirteen fourteen fifteen"
                          " sixteen seventeen eighteen nineteen twenty"
                          " thirty forty fifty sixty seventy eighty ninety ",
                          item->key));
}

static const rp_item *end_of_street(const rp_item *item) {
    if (is_house_number(item)) {
        const rp_item *kind = item + 1 + rp_is_comma(item + 1);
        const rp_item *end = end_of_numbered_street(item);
        return !end && kind->cues & RP_CUE_STREET_FIRST ? end_of_street_after(kind, true) : end;
    }
    if (!rp_is_word(item)) return NULL;
    uint32_t ahead = item[2].cues | item[3].cues | item[4].cues;
    if (ahead & (RP_CUE_STREET | RP_CUE_STREET_IF_CAPITALISED) && is_number_in_words(item)) {
        const rp_item *last = item + is_number_in_words(item + 1);
        const rp_item *end = end_of_numbered_street(last);
        if (end && !rp_key_is(last + 1, "way")) return end;
    }
    if (rp_is_number(item + 1) && rp_list_holds(" flat apt apartment unit suite ", item->key)) {
        const rp_item *house = item + 2 + rp_is_comma(item + 2);
        return is_house_number(house) ? end_of_numbered_street(house) : NULL;
    }
    if (item->cues & RP_CUE_STREET_FIRST) return end_of_street_after(item, false);
    if (rp_key_is(item, "po") && rp_key_is(item + 1, "box") && rp_is_number(item + 2))
        return item + 3;
    const rp_item *number = item + 1 + rp_is_mark(item + 1, ".");
    if (is_house_number(number) &&
        (ends_as_street(item) || (rp_has_capital(item) && is_before_town(number))))
        return number + 1;
    bool named = rp_has_capital(item) && !item->opens && may_name_street(item);
    return named && item[1].cues & RP_CUE_STREET && rp_has_capital(item + 1) ? item + 2 : NULL;
}

/* Takes in the flat, the town and the postcode. */
static const rp_item *end_of_town(const rp_item *street_end) {
    const rp_item *end = street_end;
    while (end - street_end < MOST_TOWN_ITEMS) {
        const rp_item *next = end + (rp_is_mark(end, ".") && rp_is_comma(end + 1));
        next += rp_is_comma(next);
        bool town = rp_is_word(next) && rp_has_capital(next) && may_name_street(next);
        if (!town && !rp_is_number(next)) break;
        end = next + 1;
    }
    return end;
}

static bool holds_any(const rp_item *item, const char *characters) {
    for (const char *at = item->token.text; at < rp_token_end(&item->token);) {
        const char *start = at;
        rp_next_character(&at);
        if (memmem(characters, strlen(characters), start, (size_t)(at - start))) return true;
    }
    return false;
}

static bool is_in_running_address(const rp_item *item) {
    if (item->value || item->cues & (RP_CUE_IS | RP_CUE_NOT_NAME)) return false;
    return rp_is_number(item) || (rp_is_word(item) && item->token.runs_on &&
                                  !holds_any(item, "到至在往址改寄送搬にへをのがで"));
}

/* 北京市朝阳区建国路88号, 渋谷区神南1-2-3: from the town on to the house. */
static void mark_running_address(rp_item *number) {
    rp_item *first = number;
    bool has_place = false;
    while (number - first < MOST_RUNNING_ITEMS && is_in_running_address(first - 1))
        has_place |= holds_any(--first, "路街道巷区區市县縣町村");
    bool has_house =
        number[1].cues & RP_CUE_HOUSE || memchr(number->key.text, '-', number->key.length);
    if (!has_place || !has_house) return;
    const rp_item *end = number + 1;
    while (end - number < MOST_RUNNING_ITEMS && (end->cues & RP_CUE_HOUSE || rp_is_number(end)))
        end++;
    first->value = RP_VALUE_ADDRESS;
    first->joins = (uint8_t)(end - first - 1);
    for (rp_item *item = first; item < end; item++) item->value = RP_VALUE_ADDRESS;
}

void rp_find_addresses(rp_reading *row) {
    for (rp_item *item = row->items; !rp_is_margin(item); item += item->joins + 1) {
        if (item->value) continue;
        if (rp_is_number(item) && item[-1].token.runs_on) mark_running_address(item);
        const rp_item *end = item->value ? NULL : end_of_street(item);
        if (!end) continue;
        item->value = RP_VALUE_ADDRESS;
        ptrdiff_t street = rp_token_end(&end[-1].token) - item->token.text;
        item->street = (uint8_t)RP_MIN(street, UINT8_MAX);
        item->joins = (uint8_t)(end_of_town(end) - item - 1);
    }
}
