#include "text/privacy/masking.h"

#include "text/privacy/people.h"

enum { SHORTEST_CODE = 5, LONGEST_CODE = 10 };

/* An address is the same with and without its town. */
static uint64_t hash_of(const rp_item *item) {
    size_t length =
        item->street ? RP_MIN((size_t)item->street, item->key.length) : item->key.length;
    return rp_hash(item->key.text, length);
}

rp_mention rp_mention_of(const rp_masking *masking, const rp_item *item) {
    uint32_t number = rp_numbering_find(&masking->keys, hash_of(item));
    return number == RP_ABSENT ? (rp_mention){0} : masking->mentions.items[number];
}

static riposte_status note(rp_masking *masking, const rp_item *item, rp_mention news,
                           riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(masking->pool, &masking->keys, hash_of(item), &number, error));
    if (number == masking->mentions.count) RP_PUSH(masking->pool, masking->mentions, news);
    rp_mention *mention = &masking->mentions.items[number];
    if (!mention->customers) mention->customers = news.customers;
    if (!mention->bearer) mention->bearer = news.bearer;
    mention->is_name |= news.is_name;
    mention->is_value |= news.is_value;
    return RIPOSTE_OK;
}

static bool stands_as_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (!item->naming || item->naming == RP_SURELY_NAME) return item->naming;
    if (!rp_is_cleared(item))
        return !masking->keeps_new_words || rp_has_capital(item) || item->naming > RP_COULD_BE_NAME;
    if (item->naming == RP_LIKELY_NAME && row->by_agent && rp_is_comma(item - 1) && item->proper)
        return true;
    if (!(item->standing & RP_ALSO_NAME)) return false;
    if (item->naming == RP_LIKELY_NAME) return true;
    /* "Sadly, ..." is not addressed to a Mr Sadly, and "Hi, Will you ..." not to Will. */
    bool mostly_name = !(item->standing & RP_STAYS_CAPITALISED);
    return mostly_name && rp_is_pause(item + 1) && (rp_has_capital(item) || !row->has_capitals);
}

bool rp_is_hidden_name(const rp_masking *masking, const rp_reading *row, const rp_item *item) {
    if (stands_as_name(masking, row, item)) return true;
    bool mostly_name = (item->standing & (RP_ALSO_NAME | RP_STAYS_CAPITALISED)) == RP_ALSO_NAME;
    if (mostly_name && item->opens && rp_stands_as_person(item)) return true;
    if (!rp_is_word(item) || (rp_is_cleared(item) && !item->proper)) return false;
    return rp_mention_of(masking, item).is_name;
}

static riposte_status note_author(rp_masking *masking, const char *author, riposte_error *error) {
    rp_reading row;
    RP_TRY(rp_read_author(masking->book, masking->pool, author, &row, error));
    for (const rp_item *item = row.items; !rp_is_margin(item); item++)
        if (item->naming)
            RP_TRY(note(masking, item, (rp_mention){.is_name = true, .bearer = RP_THE_CUSTOMER},
                        error));
    return RIPOSTE_OK;
}

riposte_status rp_masking_read(rp_masking *masking, const riposte_turn *turn, rp_reading *row,
                               riposte_error *error) {
    RP_TRY(rp_read_turn(masking->book, masking->pool, turn, row, error));
    if (turn->author && turn->role == RIPOSTE_USER)
        RP_TRY(note_author(masking, turn->author, error));
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        rp_mention news = {.is_value = item->value && !(item->standing & RP_STAYS)};
        if (item->naming && stands_as_name(masking, row, item))
            news = (rp_mention){.is_name = true, .bearer = item->bearer};
        bool particular = item->value || (rp_is_word(item) && !rp_is_cleared(item)) ||
                          item->standing & RP_ONLY_ECHOED;
        if (!row->by_agent && particular) news.customers = item;
        if (news.customers || news.is_name || news.is_value)
            RP_TRY(note(masking, item, news, error));
    }
    return RIPOSTE_OK;
}

rp_value_kind rp_kind_of(const rp_item *item) {
    if (item->value || !rp_is_word(item) || item->standing & RP_STAYS) return item->value;
    if (item->capitals != RP_UPPER_CASE || memchr(item->key.text, '-', item->key.length))
        return RP_NO_VALUE;
    const rp_item *label = rp_label_of(item);
    bool shouted = item[-1].capitals == RP_UPPER_CASE || item[1].capitals == RP_UPPER_CASE;
    bool fits = item->token.length >= SHORTEST_CODE && item->token.length <= LONGEST_CODE;
    return fits && (!shouted || (label && label->cues & RP_CUE_LABEL)) ? RP_VALUE_REFERENCE
                                                                       : RP_NO_VALUE;
}
