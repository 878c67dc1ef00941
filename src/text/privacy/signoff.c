/* Sign-offs (^AB, -Sara, "Regards, Sam") and the marks of a message sent in parts (1/2). */
#include "text/privacy/reading.h"

enum {
    MOST_SIGNATURE_WORDS = 3,
    MOST_MARK_ITEMS = 6,
    MOST_BLOCK_ITEMS = 60,
    MOST_BLOCK_LINE_WORDS = 8,
    LEAST_ITEMS_TO_SPLIT = 20
};

static bool is_line_break(const rp_item *item) {
    return item->token.kind == RP_TOKEN_LINE_BREAK;
}

static bool is_ellipsis(const rp_item *item) {
    return (rp_is_mark(item, ".") && item->token.length > 1) || rp_key_is(item, "…");
}

static void remove_items(rp_reading *row, rp_item *first, const rp_item *end) {
    size_t after = (size_t)(row->items + row->count - end);
    memmove(first, end, after * sizeof *first);
    rp_end_row(row, first + after);
}

static void trim_line_breaks(rp_reading *row) {
    while (row->count && is_line_break(&row->items[row->count - 1])) row->count--;
    rp_end_row(row, row->items + row->count);
}

typedef struct {
    int number, of;
} part;

static bool is_part_mark(const rp_item *item) {
    const char *text = item->token.text;
    return rp_is_number(item) && item->token.length == 3 && text[1] == '/' && text[0] >= '1' &&
           text[0] <= text[2] && text[2] <= '9';
}

/* Drops a part mark at `item`, with its brackets. */
static void take_part_mark(rp_reading *row, rp_item *item, part *found) {
    *found = (part){item->token.text[0] - '0', item->token.text[2] - '0'};
    bool bracketed = rp_is_mark(item - 1, "([") && rp_is_mark(item + 1, ")]");
    remove_items(row, item - bracketed, item + 1 + bracketed);
}

static void take_last_part_mark(rp_reading *row, part *found) {
    rp_item *last = row->items + row->count - 1;
    if (rp_is_mark(last, ")]")) last--;
    if (rp_is_mark(last, ".") && is_part_mark(last - 1) &&
        last[-1].token.text[0] == last[-1].token.text[2])
        last--;
    if (is_part_mark(last)) take_part_mark(row, last, found);
}

static void take_first_part_mark(rp_reading *row, part *found) {
    bool bracketed = rp_is_mark(row->items, "([");
    rp_item *first = row->items + bracketed;
    bool is_fraction = !bracketed && !rp_has_capital(first + 1) &&
                       (first->token.text[0] == '1' || rp_key_is(first + 1, "of"));
    if (!is_part_mark(first) || is_fraction) return;
    take_part_mark(row, first, found);
    row->items->opens = true;
}

static bool may_sign(const rp_reading *row, const rp_item *item) {
    return rp_is_word(item) && (item->capitals != RP_LOWER_CASE || !row->has_capitals);
}

/* The first of the few words that end at `end`, or `end`. */
static rp_item *signature_before(const rp_reading *row, rp_item *end) {
    rp_item *first = end;
    while (end - first < MOST_SIGNATURE_WORDS && may_sign(row, first - 1)) first--;
    return first;
}

static void note_signer(rp_reading *row, const rp_item *name) {
    /* Two words under an agent's turn may be the firm. */
    bool alone = !row->by_agent || !rp_is_word(name + 1) || name[1].token.length == 1;
    if (rp_is_word(name) && alone && name->capitals != RP_UPPER_CASE) row->signer = name->key;
}

static bool marks_signature(const rp_item *mark, const rp_item *end) {
    bool initials = end - mark == 2 && mark[1].capitals == RP_UPPER_CASE &&
                    mark[1].token.length <= 3 && !mark[1].token.spaced && mark->token.spaced;
    bool dash = rp_is_mark(mark, "-/") || rp_key_is(mark, "–") || rp_key_is(mark, "—");
    if (rp_is_mark(mark, "^")) return true;
    if (!rp_is_mark(mark, "*~") && !dash) return false;
    const rp_item *before = mark - 1; /* the last entry of a list is no signature */
    if (is_line_break(before) && !is_line_break(before - 1) && !rp_is_pause(before - 1))
        return false;
    return initials || mark->opens || rp_is_pause(before) ||
           (mark->token.spaced && !mark[1].token.spaced && rp_has_capital(mark + 1));
}

/* A link, a tag or an emoji may follow it. */
static bool drop_marked_signature(rp_reading *row) {
    rp_item *end = row->items + row->count;
    while (end[-1].token.kind == RP_TOKEN_LINK || end[-1].token.kind == RP_TOKEN_HASHTAG ||
           end[-1].token.kind == RP_TOKEN_EMOJI)
        end--;
    rp_item *words_end = end - rp_is_mark(end - 1, ".");
    rp_item *mark = signature_before(row, words_end) - 1;
    if (rp_is_word(mark) && rp_is_mark(mark - 1, "^")) mark--;
    bool only_caret = mark + 1 == words_end || words_end != end;
    if (only_caret && !rp_is_mark(mark, "^") && !(rp_is_mark(mark, "*") && words_end != end))
        return false;
    if (mark < row->items || !marks_signature(mark, words_end)) return false;
    note_signer(row, mark + 1);
    while (rp_is_mark(mark - 1, "-/^")) mark--;
    remove_items(row, mark, end);
    return true;
}

/* The lines of a name, a post and a firm: short, and not sentences. */
static bool is_signature_block(const rp_item *item) {
    size_t words = 0, small_words = 0;
    for (; !rp_is_margin(item); item++) {
        if (is_line_break(item)) words = small_words = 0;
        words += rp_is_word(item);
        small_words += rp_is_word(item) && item->capitals == RP_LOWER_CASE;
        if (words > MOST_BLOCK_LINE_WORDS || rp_is_mark(item, "?")) return false;
        if (small_words > 1 && rp_is_mark(item, ".!")) return false;
    }
    return true;
}

/* What follows the closing formula that starts at `item`, or NULL. */
static const rp_item *after_closing(const rp_item *item) {
    const rp_item *at = item;
    while (at - item < 4 && at->cues & (RP_CUE_CLOSING | RP_CUE_BEFORE_CLOSING)) at++;
    if (at - item < 2 && rp_key_is(at, "thank") && rp_key_is(at + 1, "you")) return at + 2;
    return at > item && at[-1].cues & RP_CUE_CLOSING ? at : NULL;
}

static rp_item *find_closing(rp_reading *row, bool needs_lines) {
    rp_item *end = row->items + row->count;
    for (rp_item *item = end - RP_MIN(row->count, (size_t)MOST_BLOCK_ITEMS); item < end; item++) {
        const rp_item *name = item->opens && item > row->items ? after_closing(item) : NULL;
        if (!name) continue;
        bool comma = rp_is_comma(name);
        name += comma || rp_is_mark(name, "!.");
        if (comma && name == end) return item;
        bool on_its_line = is_line_break(name);
        while (name < end && is_line_break(name)) name++;
        if (!may_sign(row, name)) continue;
        if (on_its_line ? !is_signature_block(name)
                        : needs_lines || !comma || signature_before(row, end) != name)
            continue;
        note_signer(row, name);
        return item;
    }
    return NULL;
}

/* A name by itself after the last sentence. */
static rp_item *find_bare_name(rp_reading *row) {
    rp_item *end = row->items + row->count, *name = signature_before(row, end), *stop = name - 1;
    while (stop > row->items && (is_line_break(stop) || stop->token.kind == RP_TOKEN_EMOJI)) stop--;
    if (name == end || end - name > 2 || !rp_is_mark(stop, ".!?") || is_ellipsis(stop)) return NULL;
    if (stop[-1].cues & RP_CUE_TITLE || stop[-1].token.length < 2) return NULL;
    for (const rp_item *item = name; item < end; item++)
        if (!rp_has_capital(item) || item->cues & RP_CUE_NOT_NAME) return NULL;
    return name;
}

static void note_missing_start(const rp_privacy *book, rp_reading *row, part found) {
    rp_item *first = row->items;
    if (is_ellipsis(first) && row->count > 1) {
        remove_items(row, first, first + 1);
        row->starts_midway = found.number > 1 || !rp_has_capital(first);
    } else if (first->capitals == RP_LOWER_CASE && rp_is_word(first) && book->writes_capitals) {
        row->starts_midway = found.number > 1;
        for (const rp_item *item = first; !rp_is_margin(item); item++)
            row->starts_midway |= item->opens && rp_has_capital(item);
    }
}

static void note_missing_end(const rp_privacy *book, rp_reading *row, part found, bool was_signed) {
    const rp_item *last = row->items + row->count - 1;
    if (found.number >= found.of) {
        bool lacks_stop = book->writes_stops && row->count >= LEAST_ITEMS_TO_SPLIT &&
                          rp_is_word(last) && last->capitals == RP_LOWER_CASE;
        row->stops_midway = !was_signed && !found.number &&
                            (lacks_stop || rp_is_comma(last) || last->standing & RP_ENDS_NOTHING);
        return;
    }
    row->stops_midway = is_ellipsis(last) || !rp_sentence_opens_after(&last->token, last->opens);
    if (is_ellipsis(last)) rp_end_row(row, last);
}

/* Returns whether there was a signature. */
static bool drop_last_marks(rp_reading *row, part *found) {
    take_last_part_mark(row, found);
    bool was_signed = drop_marked_signature(row);
    if (was_signed) take_last_part_mark(row, found);
    return was_signed;
}

static bool may_end_in_marks(const rp_item *first, const rp_item *end) {
    for (const rp_item *item = end - RP_MIN(end - first, MOST_MARK_ITEMS); item < end; item++)
        if (is_part_mark(item) ||
            (item > first && rp_is_mark(item, "^*~-") && !item[1].token.spaced &&
             rp_has_capital(item + 1)) ||
            rp_is_mark(item, "^"))
            return true;
    return false;
}

/* Moves a line to the end of `row`, less its marks. Returns whether the next one carries it on. */
static bool append_line(rp_reading *row, rp_item *first, rp_item *end) {
    bool marked = may_end_in_marks(first, end);
    memmove(row->items + row->count, first, (size_t)(end - first) * sizeof *first);
    row->count += (size_t)(end - first);
    if (!marked) return false;
    rp_item overwritten[RP_ROW_MARGIN];
    memcpy(overwritten, end, sizeof overwritten);
    rp_end_row(row, row->items + row->count);
    part found = {0};
    drop_last_marks(row, &found);
    memcpy(end, overwritten, sizeof overwritten);
    row->count -= found.number && is_ellipsis(row->items + row->count - 1);
    return found.number;
}

/* The parts of a split message come a line each, with their own handles and marks. */
static void join_parts(rp_reading *row) {
    rp_item *first = row->items, *last = row->items + row->count;
    row->count = 0;
    for (rp_item *end = first; end < last; end++) {
        if (!is_line_break(end)) continue;
        bool carried_on = append_line(row, first, end);
        if (!carried_on) row->items[row->count++] = *end;
        for (first = end + 1;
             carried_on && (first->token.kind == RP_TOKEN_HANDLE || is_ellipsis(first));)
            first++;
        if (!carried_on) continue;
        const rp_item *before = row->items + row->count - 1;
        first->token.spaced = true;
        first->opens = rp_sentence_opens_after(&before->token, before->opens);
    }
    rp_item *kept = row->items + row->count;
    memmove(kept, first, (size_t)(last - first) * sizeof *first);
    rp_end_row(row, kept + (last - first));
}

void rp_drop_sign_off(const rp_privacy *book, rp_reading *row) {
    trim_line_breaks(row);
    if (!row->by_agent) {
        find_closing(row, true); /* a customer's only tells their name */
        return;
    }
    size_t handles = 0; /* those in front say who is answered */
    while (row->items[handles].token.kind == RP_TOKEN_HANDLE) handles++;
    remove_items(row, row->items, row->items + handles);
    part found = {0};
    take_first_part_mark(row, &found);
    size_t count = row->count;
    join_parts(row);
    bool was_joined = row->count < count, was_signed = drop_last_marks(row, &found);
    if (was_joined && found.number == found.of) found = (part){0};
    trim_line_breaks(row);
    const rp_item *rest = find_closing(row, false);
    if (!rest && !was_signed && !found.number) rest = find_bare_name(row);
    if (rest) rp_end_row(row, rest);
    trim_line_breaks(row);
    if (!row->count) return;
    note_missing_start(book, row, found);
    note_missing_end(book, row, found, was_signed || rest);
}
