/* The rows of a table as messages: who wrote each, when, and whether it may be learned. */
#ifndef RP_LOGS_ENTRIES_H
#define RP_LOGS_ENTRIES_H

#include "logs/columns.h"
#include "logs/moment.h"

typedef struct {
    const rp_row *row;
    rp_moment moment;
    uint32_t conversation;
    rp_speaker speaker; /* of an exchange, the answer's */
} rp_entry;

typedef struct {
    rp_entry *items;
    size_t count;
    const rp_columns *columns;
} rp_entries;

/* One entry for each row, with its speaker. Rows that are dropped later are among them, since
 * they may hold their conversation's id or a link in a thread. */
riposte_status rp_entries_list(rp_reader *reader, const rp_columns *columns, rp_entries *entries,
                               riposte_error *error);

/* Who wrote the row, by name; may be empty. */
rp_span rp_entry_author(const rp_columns *columns, const rp_row *row, rp_speaker speaker);

/* An id without the ".0" that pandas adds. One that a spreadsheet has rounded is refused. */
riposte_status rp_id_in(const rp_columns *columns, const rp_row *row, rp_heading heading,
                        rp_span *id, riposte_error *error);

/* Sorts by conversation, numbered from 0 to `conversations`, and by time within each. */
riposte_status rp_entries_sort(rp_reader *reader, rp_entries *entries, size_t conversations,
                               riposte_error *error);

/* Rebuilds the threads of tweets and adds a dialog for each branch. */
riposte_status rp_add_threads(rp_reader *reader, rp_entries *entries, riposte_error *error);

#endif
