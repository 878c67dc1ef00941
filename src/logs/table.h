/* A table with a header, from CSV or from flat JSON records. */
#ifndef RP_LOGS_TABLE_H
#define RP_LOGS_TABLE_H

#include "logs/source.h"

enum { RP_MOST_COLUMNS = 1024, RP_NO_COLUMN = -1 };

typedef struct {
    const char *cells; /* one after another, each ending with a NUL */
    uint32_t count, line;
} rp_row;

typedef struct {
    rp_row header;
    RP_ARRAY(rp_row) rows; /* none is empty */
    char delimiter;        /* 0 for JSON */
    bool named;            /* the header was recognised by its names, not only by its shape */
    bool regular;          /* it has several cells, and most rows have as many */
    uint32_t title_rows, first_title_line;
} rp_table;

/* Trimmed; empty for RP_NO_COLUMN and past the end of the row. */
rp_span rp_cell(const rp_row *row, int column);

/* How sure it is that a row is the header; 0 for not at all. */
typedef size_t rp_header_judge(const void *user, const rp_row *row);

/* Finds the header, and the delimiter if that is 0. `judge` may be NULL. A file with no table in
 * it gets a header of one cell. The source is left at the first row. */
riposte_status rp_csv_find_header(rp_pool *pool, rp_source *source, char delimiter,
                                  rp_header_judge *judge, const void *user, rp_table *table,
                                  riposte_error *error);

/* Reads the rows. They are stored over the source's text. */
riposte_status rp_csv_read_rows(rp_pool *pool, rp_source *source, rp_table *table,
                                riposte_error *error);

riposte_status rp_refuse_width(riposte_error *error);

#endif
