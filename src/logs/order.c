/* Putting a table's messages in order of time. */
#include "logs/entries.h"

#include <stdlib.h>
#include <strings.h>

static riposte_status allowed_orders(const char *given, bool allowed[2], riposte_error *error) {
    allowed[RP_DAY_FIRST] = !given || strcasecmp(given, "dmy") == 0;
    allowed[RP_MONTH_FIRST] = !given || strcasecmp(given, "mdy") == 0;
    if (allowed[RP_DAY_FIRST] || allowed[RP_MONTH_FIRST]) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_CALL, "--date-order %s is unknown; choose dmy or mdy", given);
}

static void settle_order(rp_entries *entries, rp_date_order order) {
    for (size_t i = 0; i < entries->count; i++) {
        double *by_order = entries->items[i].moment.by_order;
        by_order[!order] = by_order[order];
    }
}

/* A row with no time gets NAN. */
/* Fills the moments. Where the dates allow one order only, both readings hold that one. */
static riposte_status date_entries(rp_reader *reader, rp_entries *entries, riposte_error *error) {
    bool allowed[2];
    RP_TRY(allowed_orders(reader->options->date_order, allowed, error));
    for (size_t i = 0; i < entries->count; i++) {
        rp_entry *entry = &entries->items[i];
        rp_span text = rp_cell_of(entries->columns, entry->row, RP_HEAD_TIME);
        entry->moment = (rp_moment){{NAN, NAN}};
        if (!text.length || !entry->speaker) continue;
        bool read = rp_moment_parse(text, rp_cell_of(entries->columns, entry->row, RP_HEAD_CLOCK),
                                    &entry->moment);
        for (int order = 0; order < 2; order++)
            allowed[order] &= read && !isnan(entry->moment.by_order[order]);
        if (allowed[RP_DAY_FIRST] || allowed[RP_MONTH_FIRST]) continue;
        reader->source.place = entry->row->line;
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "the time \"%.*s\" %s; write it as 2024-01-31 17:05, or keep the order of "
                       "the rows with --time-column none",
                       RP_QUOTE(text),
                       read ? "does not fit the order of day and month" : "cannot be read");
    }
    if (allowed[RP_DAY_FIRST] != allowed[RP_MONTH_FIRST])
        settle_order(entries, allowed[RP_DAY_FIRST] ? RP_DAY_FIRST : RP_MONTH_FIRST);
    return RIPOSTE_OK;
}

static riposte_status group(rp_pool *pool, rp_entries *entries, size_t conversations,
                            riposte_error *error) {
    bool grouped = true;
    for (size_t i = 1; grouped && i < entries->count; i++)
        grouped = entries->items[i - 1].conversation <= entries->items[i].conversation;
    if (grouped) return RIPOSTE_OK;
    size_t *next;
    rp_entry *sorted;
    RP_NEW(pool, next, conversations + 1);
    RP_NEW(pool, sorted, entries->count);
    for (size_t i = 0; i < entries->count; i++) next[entries->items[i].conversation + 1]++;
    for (size_t i = 0; i < conversations; i++) next[i + 1] += next[i];
    for (size_t i = 0; i < entries->count; i++)
        sorted[next[entries->items[i].conversation]++] = entries->items[i];
    entries->items = sorted;
    return RIPOSTE_OK;
}

static size_t conversation_end(const rp_entries *entries, size_t start) {
    size_t end = start + 1;
    while (end < entries->count &&
           entries->items[end].conversation == entries->items[start].conversation)
        end++;
    return end;
}

/* A row with no time stays beside the row above it. */
static void fill_gaps(rp_entry *items, size_t count) {
    size_t first = 0;
    while (first < count && isnan(items[first].moment.by_order[0])) first++;
    rp_moment last = first < count ? items[first].moment : (rp_moment){0};
    for (size_t i = 0; i < count; i++) {
        if (isnan(items[i].moment.by_order[0])) items[i].moment = last;
        last = items[i].moment;
    }
}

/* How often time goes forward and back from one row of a conversation to the next. */
typedef struct {
    size_t forward, back;
    const rp_entry *first_back;
} steps;

static steps count_steps(const rp_entries *entries, rp_date_order order) {
    steps found = {0};
    for (size_t i = 1; i < entries->count; i++) {
        const rp_entry *entry = &entries->items[i];
        if (entry->conversation != entry[-1].conversation) continue;
        double step = entry->moment.by_order[order] - entry[-1].moment.by_order[order];
        found.forward += step > 0;
        if (step < 0 && !found.back++) found.first_back = entry;
    }
    return found;
}

typedef struct {
    rp_date_order order;
    bool newest_first; /* then rows with equal times are in reverse too */
} sorting;

static int compare(const void *first, const void *second, void *user) {
    const sorting *how = user;
    const rp_entry *a = first, *b = second;
    double gap = a->moment.by_order[how->order] - b->moment.by_order[how->order];
    if (gap != 0) return gap < 0 ? -1 : 1;
    return ((a->row > b->row) - (a->row < b->row)) * (how->newest_first ? -1 : 1);
}

static bool is_steady(steps found) {
    return !found.forward || !found.back;
}

riposte_status rp_entries_sort(rp_reader *reader, rp_entries *entries, size_t conversations,
                               riposte_error *error) {
    RP_TRY(group(reader->scratch, entries, conversations, error));
    if (entries->columns->of[RP_HEAD_TIME] == RP_NO_COLUMN) return RIPOSTE_OK;
    RP_TRY(date_entries(reader, entries, error));
    for (size_t start = 0, end; start < entries->count; start = end) {
        end = conversation_end(entries, start);
        fill_gaps(entries->items + start, end - start);
    }
    /* Where 01/02 can be read both ways, rows that are in order under one reading decide. */
    steps by_order[2] = {count_steps(entries, RP_DAY_FIRST), count_steps(entries, RP_MONTH_FIRST)};
    bool decided = is_steady(by_order[0]) != is_steady(by_order[1]);
    sorting how = {decided && is_steady(by_order[1]) ? RP_MONTH_FIRST : RP_DAY_FIRST};
    how.newest_first = by_order[how.order].back > 4 * by_order[how.order].forward;
    for (size_t start = 0, end; by_order[how.order].back && start < entries->count; start = end) {
        end = conversation_end(entries, start);
        qsort_r(entries->items + start, end - start, sizeof *entries->items, compare, &how);
    }
    const rp_entry *doubt = count_steps(entries, !how.order).first_back;
    if (!doubt) return RIPOSTE_OK;
    if (decided)
        return rp_reader_warn(reader, error,
                              "dates are taken as %s first; if they are not, give --date-order",
                              how.order == RP_DAY_FIRST ? "day" : "month");
    reader->source.place = doubt->row->line;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "\"%.*s\" may have the day or the month first, and the order of the messages "
                   "depends on it; give --date-order dmy or --date-order mdy",
                   RP_QUOTE(rp_cell_of(entries->columns, doubt->row, RP_HEAD_TIME)));
}
