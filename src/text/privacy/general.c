/* A sheet of general questions gives each of the firm's links, prices and products only once, so
 * sharing cannot tell them from a customer's. What tells is that no customer appears in it. */
#include "text/privacy/evidence.h"

enum { LEAST_ROWS = 10, MOST_ROWS = 2000, LEAST_GENERAL_PERCENT = 80, LEAST_DISTINCT_PERCENT = 50 };
enum { LEAST_VOUCHER_LETTERS = 4, MOST_VOUCHER_DIGITS = 4 };

static bool names_somebody(const rp_reading *row) {
    for (const rp_item *item = row->items; !rp_is_margin(item); item++)
        if (item->naming >= RP_HINTED_NAME) return true;
    return row->signer.length;
}

/* "How do I change my order?" is anybody's question; "Where is my order?" is one customer's. */
static bool is_general_question(const rp_reading *row) {
    bool speaks_of_self = false, asks_how = false;
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        bool is_model = item->value == RP_VALUE_NUMBER && rp_has_capital(item) && !item->labelled;
        if (item->value && !item->plain && !is_model) return false;
        if (item->proper && item->capitals == RP_CAPITALISED && item[-2].cues & RP_CUE_MY)
            return false;
        bool is_i = rp_list_holds(" i me ich je j yo io eu ik я 我 ", item->key);
        bool after_modal = rp_list_holds(" can could do may should kann darf muss ", item[-1].key);
        asks_how |= is_i && after_modal;
        speaks_of_self |= is_i || item->cues & RP_CUE_MY;
    }
    return !names_somebody(row) && (asks_how || !speaks_of_self);
}

/* SPRING25 */
static bool is_voucher(const rp_item *item) {
    size_t letters = 0, end = item->key.length;
    while (end && rp_is_digit((unsigned char)item->key.text[end - 1])) end--;
    while (letters < end && item->key.text[letters] >= 'a' && item->key.text[letters] <= 'z')
        letters++;
    return letters == end && letters >= LEAST_VOUCHER_LETTERS &&
           item->key.length - end <= MOST_VOUCHER_DIGITS;
}

static bool is_general_answer(const rp_reading *row) {
    bool theirs = false; /* the sentence speaks of something that is the customer's */
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        theirs = (theirs && !item->opens) ||
                 rp_list_holds(" your ihr ihre dein deine votre 您的 你的 ", item->key);
        if (!item->value || item->plain) continue;
        if (item->labelled || item->value == RP_VALUE_CARD || item->value == RP_VALUE_BLANK ||
            (item->value == RP_VALUE_REFERENCE && !is_voucher(item)) ||
            (theirs && item->value != RP_VALUE_LINK))
            return false;
    }
    return !names_somebody(row);
}

static bool is_bare_exchange(const riposte_dialog *dialog) {
    const riposte_turn *turns = dialog->turns;
    return dialog->turn_count == 2 && turns[0].role == RIPOSTE_USER && !turns[0].author &&
           turns[1].role == RIPOSTE_AGENT;
}

static riposte_status is_general(const rp_privacy *book, const riposte_dialog *dialog,
                                 bool *general, riposte_error *error) {
    *general = false;
    if (!is_bare_exchange(dialog)) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    rp_reading question, answer;
    RP_TRY(rp_read_turn(book, &scratch, &dialog->turns[0], &question, error));
    RP_TRY(rp_read_turn(book, &scratch, &dialog->turns[1], &answer, error));
    *general = is_general_question(&question) && is_general_answer(&answer);
    return RIPOSTE_OK;
}

static riposte_status note_answer(const rp_privacy *book, const riposte_turn *answer,
                                  rp_evidence *evidence, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_reading row;
    RP_TRY(rp_read_turn(book, &scratch, answer, &row, error));
    for (const rp_item *item = row.items; !rp_is_margin(item); item++) {
        uint32_t number = rp_lexicon_find(&evidence->keys, item->key.text, item->key.length);
        if (number != RP_ABSENT && !item->naming) evidence->usages.items[number].published = true;
    }
    return RIPOSTE_OK;
}

static bool mostly_asks(const riposte_dialog *dialogs, size_t count) {
    size_t asking = 0;
    for (size_t d = 0; d < count; d++) {
        const char *text = dialogs[d].turn_count ? dialogs[d].turns[0].text : "";
        asking += strchr(text, '?') || strstr(text, "？") || strstr(text, "؟");
    }
    return asking * 2 > count;
}

static riposte_status note_file(const rp_privacy *book, const riposte_dialog *dialogs, size_t count,
                                rp_evidence *evidence, riposte_error *error) {
    if (count < LEAST_ROWS || count > MOST_ROWS || !mostly_asks(dialogs, count)) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    RP_ARRAY(const riposte_turn *) answers = {0};
    rp_lexicon distinct = {0};
    for (size_t d = 0; d < count; d++) {
        bool general;
        RP_TRY(is_general(book, &dialogs[d], &general, error));
        if (general) {
            const riposte_turn *answer = &dialogs[d].turns[1];
            uint32_t number;
            RP_PUSH(&scratch, answers, answer);
            RP_TRY(rp_lexicon_add(&scratch, &distinct, answer->text, strlen(answer->text), &number,
                                  error));
        }
        size_t personal = d + 1 - answers.count;
        if (personal * 100 > count * (100 - LEAST_GENERAL_PERCENT)) return RIPOSTE_OK;
    }
    /* Where answers repeat, sharing tells, and a rare answer may well be one customer's. */
    if (distinct.texts.count * 100 < answers.count * LEAST_DISTINCT_PERCENT) return RIPOSTE_OK;
    for (size_t i = 0; i < answers.count; i++)
        RP_TRY(note_answer(book, answers.items[i], evidence, error));
    return RIPOSTE_OK;
}

static bool same_file(const riposte_dialog *a, const riposte_dialog *b) {
    return a->file == b->file || (a->file && b->file && strcmp(a->file, b->file) == 0);
}

riposte_status rp_note_general_answers(const rp_privacy *book, const riposte_dialog *dialogs,
                                       size_t count, rp_evidence *evidence, riposte_error *error) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_file(&dialogs[first], &dialogs[end])) end++;
        RP_TRY(note_file(book, dialogs + first, end - first, evidence, error));
    }
    return RIPOSTE_OK;
}
