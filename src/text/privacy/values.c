/* Values that show by their shape: numbers of all sorts, links, handles and a template's blanks. */
#include "text/privacy/reading.h"

enum {
    MOST_SHORT_DIGITS = 4,
    LEAST_PHONE_DIGITS = 7,
    LOCAL_PHONE_DIGITS = 10, /* what is left without the prefixes that people leave out */
    LEAST_CARD_DIGITS = 13,
    MOST_CARD_DIGITS = 19,
    MOST_GROUPS = 8,
    MOST_COMPOUND_LETTERS = 10,
    MOST_BLANK_ITEMS = 8,
    MOST_BLANK_BYTES = 40
};

typedef struct {
    size_t digits, letters, longest_group, groups;
    size_t significant; /* digits up to the last that is not 0 */
    bool starts_with_digit;
    char separator; /* the first */
    char first_digits[MOST_CARD_DIGITS + 1];
} figures;

static figures figures_of(const char *at, const char *end) {
    figures found = {.starts_with_digit = rp_is_digit(rp_first_character(at))};
    for (size_t group = 0; at < end;) {
        UChar32 c = rp_next_character(&at);
        group = rp_is_digit(c) ? group + 1 : 0;
        if (!group) {
            found.letters += u_isalpha(c);
            if (!found.separator && c < 0x80 && !u_isalpha(c)) found.separator = (char)c;
            continue;
        }
        int digit = u_charDigitValue(c);
        if (found.digits < MOST_CARD_DIGITS) found.first_digits[found.digits] = (char)('0' + digit);
        found.digits++;
        if (digit) found.significant = found.digits;
        found.groups += group == 1;
        found.longest_group = RP_MAX(found.longest_group, group);
    }
    return found;
}

static figures figures_in(const rp_item *item) {
    return figures_of(item->token.text, rp_token_end(&item->token));
}

static bool is_card_number(const figures *number) {
    if (number->digits < LEAST_CARD_DIGITS || number->digits > MOST_CARD_DIGITS) return false;
    if (number->first_digits[0] < '2' || number->first_digits[0] > '6') return false;
    int sum = 0; /* Luhn's check */
    for (size_t i = 0; i < number->digits; i++) {
        int digit = (number->first_digits[number->digits - 1 - i] - '0') * (i % 2 ? 2 : 1);
        sum += digit / 10 + digit % 10;
    }
    return sum % 10 == 0;
}

static bool is_date(const figures *number) {
    if (number->letters || number->longest_group > 4 || number->longest_group == 3) return false;
    return number->groups == 3 ? number->digits <= 8 && number->separator != ' '
                               : number->groups == 2 && number->separator == '/';
}

static bool is_digit_group(const rp_item *item) {
    if (!rp_is_number(item) || item->value) return false;
    figures number = figures_in(item);
    return !number.letters && !is_date(&number) &&
           (!number.separator || number.separator == '-' ||
            (number.separator == '.' && number.groups > 2));
}

/* +44 (0)20 7946 0000, (800) 555-0100, 4111 1111 1111 1111 */
static bool mark_grouped_digits(rp_item *item) {
    const rp_item *at = item + rp_is_mark(item, "+"), *last = NULL;
    for (int groups = 0; groups < MOST_GROUPS; groups++) {
        bool bracketed = rp_is_mark(at, "(") && rp_is_mark(at + 2, ")");
        if (!is_digit_group(at + bracketed)) break;
        if (!bracketed) last = at;
        at += bracketed ? 3 + rp_is_mark(at + 3, "-") : 1;
    }
    if (!last) return false;
    figures number = figures_of(item->token.text, rp_token_end(&last->token));
    bool dialled = rp_is_mark(item, "+") || number.first_digits[0] == '0' || number.groups > 1;
    if (is_card_number(&number)) item->value = RP_VALUE_CARD;
    else if (number.digits < LEAST_PHONE_DIGITS || !dialled) return false;
    else if (item->labelled || number.digits > 15) item->value = RP_VALUE_REFERENCE;
    else item->value = RP_VALUE_PHONE;
    item->joins = (uint8_t)(last - item);
    return true;
}

static bool is_currency(const rp_item *item) {
    return item->token.kind == RP_TOKEN_MARK &&
           u_charType(rp_first_character(item->token.text)) == U_CURRENCY_SYMBOL;
}

/* 30, 3-5, 24/7, 9am, 250, 10,000, 9:30, 4.99 */
static bool is_plain(const rp_item *item, const figures *number) {
    bool is_compound = number->separator == '-' && item->capitals == RP_LOWER_CASE; /* 30-day */
    if (number->letters > (!number->starts_with_digit ? 2
                           : is_compound              ? MOST_COMPOUND_LETTERS
                                                      : 3))
        return false;
    if (number->digits <= 2 || rp_key_is(item, "24/7")) return true;
    if (!number->starts_with_digit || number->groups > 2) return false;
    if (number->separator == '-') return number->longest_group <= 2;
    if (number->significant <= 2) return number->longest_group <= MOST_SHORT_DIGITS;
    const char *last_two =
        number->first_digits + RP_MIN(number->digits, (size_t)MOST_CARD_DIGITS) - 2;
    return number->groups == 2 && number->digits <= MOST_SHORT_DIGITS &&
           strcmp(last_two, number->separator == ':' ? "30" : "99") == 0;
}

static rp_value_kind kind_of_number(const rp_item *item, const figures *number) {
    if (is_date(number)) return RP_VALUE_DATE;
    if (number->separator == ':' && number->longest_group <= 2) return RP_VALUE_TIME;
    if (!number->letters && (number->separator == ',' || number->separator == '.'))
        return RP_VALUE_NUMBER;
    bool has_unit = number->starts_with_digit && item->capitals == RP_LOWER_CASE;
    return number->digits <= MOST_SHORT_DIGITS && (number->letters <= 2 || has_unit)
               ? RP_VALUE_NUMBER
               : RP_VALUE_REFERENCE;
}

static void mark_number(rp_item *item) {
    figures number = figures_in(item);
    const rp_item *label = rp_label_of(item);
    uint32_t cues = label ? label->cues : 0;
    bool measures = (number.separator && strchr(",.:/", number.separator)) ||
                    (number.starts_with_digit && item->capitals == RP_LOWER_CASE);
    item->labelled = (rp_is_mark(item - 1, "#") && item->token.length > 1) ||
                     (cues & RP_CUE_LABEL && item->token.length > 2 && !measures);
    item->technical = cues & RP_CUE_ERROR && item->token.length <= 10;
    if (!item->technical && mark_grouped_digits(item)) return;
    item->value = kind_of_number(item, &number);
    item->plain = item->technical || (!item->labelled && is_plain(item, &number));
    if (is_currency(item + 1) && !rp_is_number(item + 2)) {
        item->value = RP_VALUE_AMOUNT;
        item->joins = 1;
    }
}

static void mark_amount(rp_item *sign) {
    figures number = figures_in(sign + 1);
    sign->value = RP_VALUE_AMOUNT;
    sign->joins = 1;
    sign->plain = is_plain(sign + 1, &number);
}

/* {{first_name}}, <URL>, [Customer Name], __email__ */
static bool mark_blank(rp_item *item) {
    const char *text = item->token.text;
    size_t length = item->token.length;
    if (text[0] == '_' && length > 4 && text[1] == '_' && rp_span_ends(item->key, "__"))
        return rp_cues_of((rp_span){item->key.text + 2, item->key.length - 4}, RP_CUE_FIELD);
    if (!rp_is_mark(item, "{<[")) return false;
    bool doubled = rp_is_mark(item, "{") && rp_is_mark(item + 1, "{");
    const rp_item *first = item + 1 + doubled, *at = first;
    bool names_field = text[0] == '{';
    for (; at - first < MOST_BLANK_ITEMS && (rp_is_word(at) || rp_is_mark(at, ".")); at++)
        names_field |= (at->cues & RP_CUE_FIELD) != 0;
    if (at == first || !names_field || !rp_is_mark(at, "}>]") || rp_is_mark(at + 1, "("))
        return false;
    item->joins = (uint8_t)(at + (doubled && rp_is_mark(at + 1, "}")) - item);
    return true;
}

static void mark_value(const rp_reading *row, rp_item *item) {
    switch (item->token.kind) {
    case RP_TOKEN_LINK: item->value = RP_VALUE_LINK; break;
    case RP_TOKEN_EMAIL: item->value = RP_VALUE_EMAIL; break;
    case RP_TOKEN_HANDLE: item->value = RP_VALUE_HANDLE; break;
    case RP_TOKEN_NUMBER: mark_number(item); break;
    case RP_TOKEN_WORD:
    case RP_TOKEN_MARK:
        if (row->by_agent && mark_blank(item)) item->value = RP_VALUE_BLANK;
        else if (rp_is_mark(item, "+(")) mark_grouped_digits(item);
        else if (rp_is_number(item + 1) && !item[1].value && is_currency(item)) mark_amount(item);
        break;
    default: break;
    }
}

void rp_find_values(rp_reading *row) {
    for (rp_item *item = row->items; !rp_is_margin(item); item += item->joins + 1)
        if (!item->value) mark_value(row, item);
}

/* The placeholder for a blank: its words in lower case, with _ between them. */
static riposte_status key_blank(rp_pool *pool, rp_item *item, riposte_error *error) {
    char name[MOST_BLANK_BYTES + 2];
    size_t length = 0;
    for (size_t i = 0; i < item->key.length && length < MOST_BLANK_BYTES; i++) {
        char c = item->key.text[i];
        if (c >= 'a' && c <= 'z') name[length++] = c;
        else if (length && name[length - 1] != '_' && c != '-') name[length++] = '_';
    }
    if (length && name[length - 1] == '_') length--;
    const char *key = rp_pool_format(pool, RP_PLACEHOLDER("%.*s"), (int)length, name);
    RP_NEED(key);
    item->key = rp_span_of(length ? key : RP_PLACEHOLDER("word"));
    return RIPOSTE_OK;
}

/* An agent's $720 repeats a customer's 720. */
static void drop_currency(rp_span *amount) {
    const char *start = amount->text, *end = start + amount->length;
    while (start < end && !rp_is_digit((unsigned char)*start)) start++;
    while (end > start && !rp_is_digit((unsigned char)end[-1])) end--;
    if (start < end) *amount = (rp_span){start, (size_t)(end - start)};
}

riposte_status rp_key_value(rp_pool *pool, rp_item *item, riposte_error *error) {
    if (item->value == RP_VALUE_BLANK) return key_blank(pool, item, error);
    if (item->value == RP_VALUE_AMOUNT) drop_currency(&item->key);
    if (item->value != RP_VALUE_PHONE && item->value != RP_VALUE_REFERENCE) return RIPOSTE_OK;
    figures number = figures_in(item);
    if (number.letters || number.digits > MOST_CARD_DIGITS) return RIPOSTE_OK;
    size_t kept = item->value == RP_VALUE_PHONE ? RP_MIN(number.digits, (size_t)LOCAL_PHONE_DIGITS)
                                                : number.digits;
    item->key =
        (rp_span){rp_pool_copy(pool, number.first_digits + number.digits - kept, kept), kept};
    RP_NEED(item->key.text);
    return RIPOSTE_OK;
}
