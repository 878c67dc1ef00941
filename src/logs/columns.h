/* Which column of a table holds what, by the options, the names and the cells. */
#ifndef RP_LOGS_COLUMNS_H
#define RP_LOGS_COLUMNS_H

#include "logs/headings.h"
#include "logs/reader.h"

typedef struct {
    int column;
    rp_name field; /* for rp_field_hides */
    bool says_public;
} rp_flag_column;

typedef struct {
    const rp_table *table;
    enum { RP_MESSAGE_ROWS, RP_EXCHANGE_ROWS, RP_TWEET_ROWS, RP_TRANSCRIPT_ROWS } layout;
    int of[RP_HEADINGS];            /* RP_NO_COLUMN where there is none */
    rp_name *names;                 /* by column */
    RP_ARRAY(rp_flag_column) flags; /* that can make a row a private note */
} rp_columns;

riposte_status rp_columns_choose(rp_reader *reader, const rp_table *table, rp_columns *columns,
                                 riposte_error *error);

static inline rp_span rp_cell_of(const rp_columns *columns, const rp_row *row, rp_heading heading) {
    return rp_cell(row, columns->of[heading]);
}

/* The cell as the name of a role: `inbound` and Chatwoot's `message_type` hold codes. */
rp_span rp_role_in(const rp_columns *columns, const rp_row *row, int column);

#endif
