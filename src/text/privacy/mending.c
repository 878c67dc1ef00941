#include "text/privacy/mending.h"

enum { LEAST_WORDS_LEFT = 5, LEAST_PERCENT_LEFT = 40, MOST_WORDS_LOOKED_AT = 30 };

typedef struct {
    const rp_reading *row;
    rp_edit *edits;
    size_t lost_words; /* in sentences that were given up */
} mending;

static rp_edit *edit_of(const mending *work, const rp_item *item) {
    return &work->edits[item - work->row->items];
}

static bool is_kind(const rp_item *item, const char *kinds) {
    return item->token.kind == RP_TOKEN_PLACEHOLDER &&
           rp_list_holds(kinds, rp_placeholder_name(item));
}

/* Returns true, for the caller to return. */
static bool drop(mending *work, const rp_item *first, const rp_item *end) {
    for (const rp_item *item = first; item < end && !rp_is_margin(item); item++)
        edit_of(work, item)->dropped = true;
    return true;
}

static bool ends_sentence(const rp_item *item) {
    return rp_token_ends_sentence(&item->token) && !(item[-1].cues & RP_CUE_TITLE) &&
           !(rp_is_mark(item, ".") && item[1].capitals == RP_LOWER_CASE &&
             item[-1].token.length == 1);
}

static const rp_item *sentence_start(const rp_item *item) {
    while (!ends_sentence(item - 1)) item--;
    while (item->token.kind == RP_TOKEN_EMOJI) item++;
    return item;
}

static const rp_item *skip_line_breaks(const rp_item *item) {
    while (!rp_is_margin(item) && item->token.kind == RP_TOKEN_LINE_BREAK) item++;
    return item;
}

static const rp_item *sentence_end(const rp_item *item) {
    while (!ends_sentence(item)) item++;
    while (item->token.kind == RP_TOKEN_MARK && (ends_sentence(item) || rp_is_mark(item, ")")))
        item++;
    return item;
}

static bool mend_name(mending *work, const rp_item *name) {
    const rp_item *before = name - 1, *after = name + 1;
    if (before->cues & RP_CUE_NEEDS_NAME && rp_is_pause(after))
        return drop(work, before - (rp_is_word(before - 1) && before[-1].opens),
                    skip_line_breaks(after + 1));
    if (name->opens) {
        if (after->cues & RP_CUE_GREETING) return drop(work, name, after);
        return rp_is_pause(after) && drop(work, name, after + (after->token.kind == RP_TOKEN_MARK));
    }
    if (rp_is_comma(before) && rp_is_pause(after)) return drop(work, before, after);
    const rp_item *word = before - rp_is_comma(before);
    bool greeted =
        word->cues & (RP_CUE_GREETING | RP_CUE_THANKS) || word->standing & RP_PRECEDES_NAMES;
    greeted |= rp_key_is(word, "you") && rp_key_is(word - 1, "thank");
    if (rp_is_pause(after) || (greeted && after->token.kind != RP_TOKEN_ENDING)) {
        bool is_object = before->cues & RP_CUE_IS || before->standing & RP_ENDS_NOTHING ||
                         rp_list_holds(" to for of with as at by from and or under ", before->key);
        if (is_object && !greeted) return false;
        if (rp_key_is(after, "for")) return drop(work, word + 1, after);
        if (rp_is_pause(after) || rp_is_comma(before) || before->token.runs_on)
            return drop(work, name, after);
        edit_of(work, name)->instead = rp_span_of(",");
        return true;
    }
    return false;
}

/* "your order #N has shipped" does without the number. */
static bool mend_reference(mending *work, const rp_item *value) {
    const rp_item *first = value - rp_is_mark(value - 1, "#");
    if (rp_is_mark(first - 1, "(") && rp_is_mark(value + 1, ")"))
        return drop(work, first - 1, value + 2);
    const rp_item *label = first - 1 - ((first[-1].cues & RP_CUE_NUMBER) != 0);
    if (!(label->cues & RP_CUE_LABEL)) return false;
    if (label[-1].cues & RP_CUE_YOUR) return drop(work, label + 1, value + 1);
    bool english = rp_list_holds(" for on with about of ", label[-1].key) ||
                   (label->opens && rp_list_holds(" is has was will ", value[1].key));
    if (!english) return false;
    edit_of(work, label)->instead = rp_span_of("your");
    edit_of(work, value)->instead = label->key;
    return drop(work, label + 1, value);
}

/* "It goes to ADDRESS" can say "your address"; "Return it to ADDRESS" cannot. */
static bool mend_destination(mending *work, const rp_item *value) {
    static const char sending[] = " goes go going way sent ship ships shipped shipping deliver"
                                  " delivered delivery dispatched emailed heading headed arrive"
                                  " arrives arriving ";
    if (!rp_list_holds(" to at ", value[-1].key)) return false;
    bool is_sent = false;
    for (const rp_item *at = value - 1; !ends_sentence(at) && value - at < MOST_WORDS_LOOKED_AT;
         at--) {
        if (rp_list_holds(" please return returns back should must ", at->key)) return false;
        is_sent |= rp_list_holds(sending, at->key);
    }
    if (is_sent)
        edit_of(work, value)->instead = rp_span_of(
            is_kind(value, " email other_email ") ? "your email address" : "your address");
    return is_sent;
}

static bool mend_in_place(mending *work, const rp_item *item) {
    if (is_kind(item, " name ")) return mend_name(work, item);
    if (is_kind(item, " number reference other_reference order_number order_id "))
        return mend_reference(work, item);
    if (is_kind(item, " address other_address email other_email "))
        return mend_destination(work, item);
    return is_kind(item, " tag ") &&
           (item->opens || item[-1].token.kind == RP_TOKEN_PLACEHOLDER ||
            item[-1].token.kind == RP_TOKEN_HASHTAG) &&
           !rp_is_word(item + 1) &&
           drop(work, item, item + 1 + (item->opens && rp_is_mark(item + 1, ",.!")));
}

static size_t count_words(const mending *work, const rp_item *first, const rp_item *end) {
    size_t words = 0;
    for (const rp_item *item = first; item < end; item++)
        words += rp_is_word(item) && !edit_of(work, item)->dropped;
    return words;
}

/* What follows a lost sentence may lean on it, so it goes too, unless that was an introduction or
 * the tail of an earlier message. Returns where to go on. */
static const rp_item *give_up_sentence(mending *work, const rp_item *item) {
    const rp_item *first = sentence_start(item), *end = work->row->items + work->row->count;
    bool aside = is_kind(item, " agent ") || (is_kind(item, " cut ") && item == work->row->items);
    if (aside) end = sentence_end(item);
    if (first[-1].token.kind == RP_TOKEN_LINE_BREAK) end = skip_line_breaks(end);
    work->lost_words += count_words(work, first, end) + 1;
    drop(work, first, end);
    return end;
}

static bool enough_is_left(const mending *work) {
    const rp_item *first = work->row->items, *end = first + work->row->count;
    size_t left = count_words(work, first, end);
    while (end > first &&
           (edit_of(work, end - 1)->dropped || end[-1].token.kind == RP_TOKEN_LINE_BREAK))
        end--;
    if (!work->lost_words) return end > first;
    return left >= LEAST_WORDS_LEFT && !rp_is_mark(end - 1, ":") &&
           left * 100 >= (left + work->lost_words) * LEAST_PERCENT_LEFT;
}

static riposte_status write_reply(const mending *work, rp_pool *pool, bool writes_capitals,
                                  rp_buffer *text, riposte_error *error) {
    bool opens = false; /* the word that opened this sentence is gone */
    for (const rp_item *item = work->row->items; !rp_is_margin(item); item++) {
        const rp_edit *edit = edit_of(work, item);
        bool replaced = edit->instead.length != 0;
        opens |= item->opens && (edit->dropped || (replaced && rp_is_word(item)));
        if (edit->dropped) continue;
        rp_span piece = replaced ? edit->instead : (rp_span){item->token.text, item->token.length};
        if (piece.text[0] == ',' && (!text->count || text->items[text->count - 1] == ',')) continue;
        bool spaced = item->token.spaced || (replaced && item[-1].token.spaced && edit[-1].dropped);
        if (spaced && text->count && text->items[text->count - 1] != '\n' && piece.text[0] != ',')
            RP_TRY(rp_buffer_append(pool, text, " ", 1, error));
        if (opens && writes_capitals && rp_is_word(item) && rp_capitals_of(piece) == RP_LOWER_CASE)
            RP_TRY(rp_append_recased(pool, text, piece, RP_RAISE_FIRST, error));
        else RP_TRY(rp_buffer_append(pool, text, piece.text, piece.length, error));
        opens = false;
    }
    while (text->count && text->items[text->count - 1] == '\n') text->count--;
    return RIPOSTE_OK;
}

riposte_status rp_mend(rp_pool *pool, const rp_reading *reply, rp_edit *edits, bool writes_capitals,
                       const char **text, riposte_error *error) {
    mending work = {reply, edits};
    for (const rp_item *item = reply->items; !rp_is_margin(item);) {
        const rp_edit *edit = edit_of(&work, item);
        bool whole = !edit->missing || edit->dropped || mend_in_place(&work, item);
        item = whole ? item + 1 : give_up_sentence(&work, item);
    }
    *text = NULL;
    if (!enough_is_left(&work)) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    rp_buffer written = {0};
    RP_TRY(write_reply(&work, &scratch, writes_capitals, &written, error));
    RP_NEED(*text = rp_pool_copy(pool, written.items, written.count));
    return RIPOSTE_OK;
}
