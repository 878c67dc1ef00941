/*
 * Tweets, each naming the one that it answers, as in Kaggle's "Customer Support on Twitter".
 * Every branch of a thread is a dialog. A turn that branches share is learned only from the first.
 */
#include "logs/clean.h"
#include "logs/entries.h"

enum {
    SHARED_TURNS = 16, /* kept above a fork, so that many forks cost no more than their tweets */
    SPLIT_REPLY_SECONDS = 300
};

typedef struct {
    uint32_t parent, first_child, last_child, next; /* entries, or RP_ABSENT */
    bool skipped, reached;
} tweet;

/* A turn on the way from the root of the thread to the tweet in hand. */
typedef struct {
    riposte_turn turn;
    rp_speaker speaker;
    uint32_t pending; /* the next reply to follow, or RP_ABSENT */
    uint32_t index;
    bool followed, of_brand;
} step;

typedef struct {
    rp_reader *reader;
    const rp_columns *columns;
    const rp_entry *entries;
    tweet *tweets;
    RP_ARRAY(step) path;
    size_t learned; /* steps of the path that an earlier branch had */
    rp_buffer text;
    const char *thread;
} forest;

static rp_span author_of(const forest *all, uint32_t index) {
    return rp_cell_of(all->columns, all->entries[index].row, RP_HEAD_AUTHOR);
}

static bool is_agent(const forest *all, uint32_t index) {
    return all->entries[index].speaker != RP_CUSTOMER;
}

static void append_child(tweet *tweets, uint32_t parent, uint32_t child) {
    uint32_t last = tweets[parent].last_child;
    *(last == RP_ABSENT ? &tweets[parent].first_child : &tweets[last].next) = child;
    tweets[parent].last_child = child;
}

static bool skip(forest *all, uint32_t index, rp_reason reason) {
    all->reader->source.place = all->entries[index].row->line;
    rp_reader_note(all->reader, reason);
    return all->tweets[index].skipped = true;
}

static void skip_unwanted(forest *all, uint32_t index) {
    const rp_entry *entry = &all->entries[index];
    const char *brand = all->reader->options->brand;
    if (!entry->speaker) skip(all, index, RP_DROPPED_NO_SPEAKER);
    else if (entry->speaker > RP_BOT)
        skip(all, index, entry->speaker == RP_NOTE ? RP_DROPPED_NOTE : RP_DROPPED_EVENT);
    else if (brand && is_agent(all, index) && !rp_is_listed(brand, author_of(all, index)))
        skip(all, index, RP_DROPPED_OTHER_BRAND);
}

/* The entries are in order of time, so each tweet's replies are too. */
static riposte_status link_tweets(forest *all, size_t count, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_numbering ids = {0};
    RP_ARRAY(uint32_t) by_id = {0};
    rp_span id;
    for (uint32_t i = 0, number; i < count; i++) {
        all->tweets[i] = (tweet){RP_ABSENT, RP_ABSENT, RP_ABSENT, RP_ABSENT};
        all->reader->source.place = all->entries[i].row->line;
        RP_TRY(rp_id_in(all->columns, all->entries[i].row, RP_HEAD_TWEET, &id, error));
        skip_unwanted(all, i);
        if (all->tweets[i].skipped || !id.length) continue;
        RP_TRY(rp_numbering_add(&scratch, &ids, rp_hash(id.text, id.length), &number, error));
        if (number < by_id.count) skip(all, i, RP_DROPPED_DUPLICATE);
        else RP_PUSH(&scratch, by_id, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (all->tweets[i].skipped) continue;
        all->reader->source.place = all->entries[i].row->line;
        RP_TRY(rp_id_in(all->columns, all->entries[i].row, RP_HEAD_PARENT, &id, error));
        uint32_t number =
            id.length ? rp_numbering_find(&ids, rp_hash(id.text, id.length)) : RP_ABSENT;
        if (number >= by_id.count) continue;
        all->tweets[i].parent = by_id.items[number];
        append_child(all->tweets, by_id.items[number], i);
    }
    return RIPOSTE_OK;
}

/* Whether `later` is the next part of an agent's reply. Without times, the gap is 0. */
static bool continues(const forest *all, uint32_t earlier, uint32_t later) {
    if (later == RP_ABSENT || !is_agent(all, earlier) || !is_agent(all, later)) return false;

    double gap = all->entries[later].moment.by_order[0] - all->entries[earlier].moment.by_order[0];
    return rp_same_span(author_of(all, earlier), author_of(all, later)) &&
           fabs(gap) <= SPLIT_REPLY_SECONDS;
}

/* The handles that open an agent's tweet only address it. */
static riposte_status append_text(forest *all, uint32_t index, riposte_error *error) {
    rp_span text = rp_cell_of(all->columns, all->entries[index].row, RP_HEAD_TEXT);
    while (is_agent(all, index) && rp_span_starts(text, "@")) {
        size_t length = 1;
        while (length < text.length && (rp_is_letter(text.text[length]) ||
                                        rp_is_digit(text.text[length]) || text.text[length] == '_'))
            length++;
        if (length < text.length && !rp_is_blank(text.text[length])) break;
        text = rp_span_trim(rp_span_from(text, length));
    }
    all->tweets[index].reached = true;
    if (all->text.count) RP_TRY(rp_buffer_append(all->reader->scratch, &all->text, "\n", 1, error));
    return rp_buffer_append(all->reader->scratch, &all->text, text.text, text.length, error);
}

/* The parts of a split reply answer one another, or all the same tweet. Their texts are joined,
 * and replies to any of them become replies to the first. */
static riposte_status join_parts(forest *all, uint32_t head, uint32_t *sibling,
                                 riposte_error *error) {
    tweet *tweets = all->tweets;
    uint32_t child = tweets[head].first_child;
    tweets[head].first_child = tweets[head].last_child = RP_ABSENT;
    for (uint32_t last = head;;) {
        uint32_t part = RP_ABSENT;
        for (uint32_t next; child != RP_ABSENT; child = next) {
            next = tweets[child].next;
            tweets[child].next = RP_ABSENT;
            if (part == RP_ABSENT && continues(all, last, child)) part = child;
            else append_child(tweets, head, child);
        }
        if (part == RP_ABSENT && continues(all, last, *sibling)) {
            part = *sibling;
            *sibling = tweets[part].next;
        }
        if (part == RP_ABSENT) return RIPOSTE_OK;
        all->reader->source.place = all->entries[part].row->line;
        rp_reader_note(all->reader, RP_CHANGED_JOINED);
        RP_TRY(append_text(all, part, error));
        child = tweets[last = part].first_child;
    }
}

static riposte_status enter(forest *all, uint32_t index, uint32_t *sibling, riposte_error *error) {
    const step *above = all->path.count ? &all->path.items[all->path.count - 1] : NULL;
    step made = {.speaker = all->entries[index].speaker, .index = index};
    made.of_brand = is_agent(all, index) || (above && above->of_brand);
    made.turn.unlearned = !above; /* an announcement, or a reply to who knows what */
    all->text.count = 0;
    RP_TRY(append_text(all, index, error));
    RP_TRY(join_parts(all, index, sibling, error));
    all->reader->source.place = all->entries[index].row->line;
    RP_TRY(rp_clean_message(all->reader, (rp_span){all->text.items, all->text.count},
                            author_of(all, index), &made.speaker, &made.turn, error));
    made.pending = all->tweets[index].first_child;
    RP_PUSH(all->reader->scratch, all->path, made);
    return RIPOSTE_OK;
}

static riposte_status copy_id(forest *all, uint32_t index, rp_heading heading, const char **copy,
                              riposte_error *error) {
    rp_span id;
    RP_TRY(rp_id_in(all->columns, all->entries[index].row, heading, &id, error));
    return id.length ? rp_reader_copy(all->reader, id, copy, error) : RIPOSTE_OK;
}

static riposte_status add_branch(forest *all, riposte_error *error) {
    rp_reader *reader = all->reader;
    size_t start = all->learned - RP_MIN(all->learned, SHARED_TURNS);
    for (size_t i = start; i < all->path.count; i++) {
        const step *on = &all->path.items[i];
        riposte_turn turn = on->turn;
        turn.unlearned |= i < all->learned;
        reader->source.place = all->entries[on->index].row->line;
        if (*turn.text) RP_TRY(rp_reader_add(reader, on->speaker, turn, error));
        else if (i >= all->learned) rp_reader_note(reader, RP_DROPPED_NO_TEXT);
    }
    all->learned = all->path.count;
    if (!reader->turns.count) return RIPOSTE_OK;
    riposte_dialog dialog = {.thread = all->thread};
    RP_TRY(
        copy_id(all, all->path.items[all->path.count - 1].index, RP_HEAD_TWEET, &dialog.id, error));
    return rp_reader_end_dialog(reader, dialog, error);
}

static riposte_status add_thread(forest *all, uint32_t root, riposte_error *error) {
    uint32_t none = RP_ABSENT;
    /* Replies to one missing tweet are branches of its thread. */
    all->thread = NULL;
    RP_TRY(copy_id(all, root, RP_HEAD_PARENT, &all->thread, error));
    all->reader->source.place = all->entries[root].row->line;
    if (!all->thread) RP_TRY(copy_id(all, root, RP_HEAD_TWEET, &all->thread, error));
    else if (!all->reader->options->brand) rp_reader_note(all->reader, RP_CHANGED_ORPHAN);
    RP_TRY(enter(all, root, &none, error));
    while (all->path.count) {
        size_t depth = all->path.count - 1;
        step *top = &all->path.items[depth];
        if (top->pending != RP_ABSENT) {
            uint32_t child = top->pending, sibling = all->tweets[child].next;
            top->followed = true;
            RP_TRY(enter(all, child, &sibling, error));
            all->path.items[depth].pending = sibling;
            continue;
        }
        if (!top->followed && (top->of_brand || !all->reader->options->brand))
            RP_TRY(add_branch(all, error));
        if (all->learned <= depth) skip(all, top->index, RP_DROPPED_OTHER_BRAND);
        all->path.count = depth;
        all->learned = RP_MIN(all->learned, depth);
    }
    return RIPOSTE_OK;
}

/* One model of several companies' replies is seldom what is wanted. */
static riposte_status check_brands(forest *all, size_t count, riposte_error *error) {
    enum { NAMED = 5 };
    rp_reader *reader = all->reader;
    rp_lexicon brands = {0};
    rp_buffer list = {0};
    bool found = false;
    for (uint32_t i = 0, number; i < count; i++) {
        if (all->entries[i].speaker != RP_STAFF) continue;
        rp_span name = author_of(all, i);
        size_t known = brands.texts.count;
        RP_TRY(rp_lexicon_add(reader->scratch, &brands, name.text, name.length, &number, error));
        if (number < known) continue;
        found |= rp_is_listed(reader->options->brand, name);
        if (number < NAMED)
            RP_TRY(rp_buffer_format(reader->scratch, &list, error, "%s%s", number ? ", " : "",
                                    brands.texts.items[number]));
    }
    reader->source.place = 0;
    if (reader->options->brand && !found)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "no reply is by \"%s\"; give --brand one such as %s",
                       reader->options->brand, list.count ? list.items : "an author in the file");
    if (reader->options->brand || brands.texts.count < 2) return RIPOSTE_OK;
    return rp_reader_warn(reader, error,
                          "the replies of %zu accounts are mixed, such as %s; "
                          "choose yours with --brand",
                          brands.texts.count, list.items);
}

riposte_status rp_add_threads(rp_reader *reader, rp_entries *entries, riposte_error *error) {
    reader->has_brands = true;
    RP_TRY(rp_entries_sort(reader, entries, 1, error));
    forest all = {reader, entries->columns, entries->items};
    RP_NEW(reader->scratch, all.tweets, entries->count);
    RP_TRY(check_brands(&all, entries->count, error));
    RP_TRY(link_tweets(&all, entries->count, error));
    for (uint32_t i = 0; i < entries->count; i++)
        if (!all.tweets[i].skipped && all.tweets[i].parent == RP_ABSENT)
            RP_TRY(add_thread(&all, i, error));
    for (uint32_t i = 0; i < entries->count; i++)
        if (!all.tweets[i].skipped && !all.tweets[i].reached) skip(&all, i, RP_DROPPED_LOOP);
    return RIPOSTE_OK;
}
