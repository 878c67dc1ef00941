/* Contacts that are written out in words, often to get them past a filter. */
#include "text/privacy/reading.h"

enum { MOST_PARTS = 4, LEAST_PHONE_DIGITS = 7, MOST_PHONE_ITEMS = 40 };

static const char at_words[] = " at arroba arobase chiocciola ät собака ";
static const char dot_words[] = " dot punkt point punto ponto punt точка ";
static const char mailbox_words[] = " dot punkt point punto ponto punt точка underscore dash ";
static const char endings[] = " com org net edu gov info biz io co me eu uk de fr es it nl be ch at"
                              " se dk fi pl pt br mx ca au nz us ru jp cn in example ";

/* The end of a sign such as @, in brackets or not, or of a word for it; or NULL. */
static const rp_item *end_of_sign(const rp_item *item, const char *sign, const char *words) {
    bool bracketed = rp_is_mark(item, "([{<") && rp_is_mark(item + 2, ")]}>");
    const rp_item *inner = item + bracketed;
    if (rp_list_holds(words, inner->key)) return item + (bracketed ? 3 : 1);
    if (!rp_is_mark(inner, sign)) return NULL;
    /* A full stop has a space after it alone. */
    bool stops = *sign == '.' &&
                 (inner->token.length > 1 || (!inner->token.spaced && inner[1].token.spaced));
    return stops ? NULL : item + (bracketed ? 3 : 1);
}

static bool is_part(const rp_item *item) {
    return (rp_is_word(item) || rp_is_number(item) || item->token.kind == RP_TOKEN_LINK) &&
           !item->token.runs_on;
}

static bool is_mail_provider(rp_span host) {
    const char *dot = memchr(host.text, '.', host.length);
    if (dot) host.length = (size_t)(dot - host.text);
    return rp_list_holds(
        " gmail googlemail hotmail outlook yahoo icloud aol gmx protonmail yandex ", host);
}

/* Parts with signs between them; `parts` gets their number. */
static const rp_item *end_of_parts(const rp_item *first, const char *words, int *parts) {
    const rp_item *end = first + 1, *next;
    for (*parts = 1; *parts < MOST_PARTS && (next = end_of_sign(end, ".", words)) && is_part(next);
         ++*parts)
        end = next + 1;
    return end;
}

/* "Sign in at shop.example" is no address, so a bare "at" before a link needs another sign. */
static bool looks_like_mailbox(const rp_item *first, int parts) {
    if (parts > 1 || rp_is_number(first) || memchr(first->key.text, '_', first->key.length))
        return true;
    const rp_item *label = rp_label_of(first);
    return label && !(first->cues & RP_CUE_NOT_NAME) &&
           rp_list_holds(" email e-mail mail address ", label->key);
}

/* jo at example dot com, jo.b(at)example.com, jo @ example . com */
static const rp_item *end_of_email(const rp_item *first) {
    int parts, host_parts;
    if (!is_part(first)) return NULL;
    const rp_item *at = end_of_parts(first, mailbox_words, &parts);
    bool joined = at->token.kind == RP_TOKEN_HANDLE; /* jo @example.com */
    const rp_item *host = joined ? at : end_of_sign(at, "@", at_words);
    if (!host || (!joined && !is_part(host)) || host->cues & RP_CUE_NOT_NAME) return NULL;
    const rp_item *end = end_of_parts(host, dot_words, &host_parts);
    bool bare = host == at + 1 && rp_key_is(at, "at");
    if ((bare || joined) && first->cues & RP_CUE_NOT_NAME) return NULL;
    if (is_mail_provider(host->key)) return end;
    bool linked =
        host->token.kind == RP_TOKEN_LINK && !memchr(host->key.text, '/', host->key.length);
    bool in_words = rp_list_holds(dot_words, end[-2].key) || rp_list_holds(dot_words, end[-3].key);
    if (!linked && (host_parts < 2 || !rp_list_holds(endings, end[-1].key))) return NULL;
    bool marked = !bare || (in_words && !linked) || at->capitals == RP_UPPER_CASE;
    return marked || looks_like_mailbox(first, parts) ? end : NULL;
}

/* five five five, oh one four two */
static const rp_item *end_of_phone(const rp_item *first) {
    const rp_item *end = first;
    int digits = 0;
    for (const rp_item *at = first; at - first < MOST_PHONE_ITEMS; at++) {
        bool digit = at->cues & RP_CUE_DIGIT ||
                     (rp_key_is(at, "oh") && (digits || at[1].cues & RP_CUE_DIGIT));
        bool repeats = at[1].cues & RP_CUE_DIGIT && rp_list_holds(" double triple ", at->key);
        if (!digit && !repeats && !(at == end && digits && rp_is_mark(at, ",-"))) break;
        digits += digit || repeats;
        if (digit) end = at + 1;
    }
    return digits >= LEAST_PHONE_DIGITS ? end : NULL;
}

void rp_find_spelled_contacts(rp_reading *row) {
    for (rp_item *item = row->items; !rp_is_margin(item); item += item->joins + 1) {
        const rp_item *end;
        if ((end = end_of_phone(item))) item->value = RP_VALUE_PHONE;
        else if ((end = end_of_email(item))) item->value = RP_VALUE_EMAIL;
        if (end) item->joins = (uint8_t)(end - item - 1);
    }
}
