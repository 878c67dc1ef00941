#include "logs/table.h"

#include <csv.h>

enum { PROBED_ROWS = 40, PROBED_BYTES = 1 << 16, ENTRY_BLOCK_BYTES = 1 << 16 };

typedef struct {
    struct csv_parser parser;
    rp_pool *pool;
    rp_buffer cells; /* of the row in hand */
    uint32_t count;
    bool ended, out_of_memory;
} csv_reader;

rp_span rp_cell(const rp_row *row, int column) {
    if (column < 0 || (uint32_t)column >= row->count) return (rp_span){"", 0};
    const char *cell = row->cells;
    while (column--) cell += strlen(cell) + 1;
    return rp_span_trim(rp_span_of(cell));
}

riposte_status rp_refuse_width(riposte_error *error) {
    return RP_FAIL(RIPOSTE_BAD_INPUT, "more than the limit of %d columns; remove the unused ones",
                   RP_MOST_COLUMNS);
}

/* The number of cells up to the last that is filled. */
static uint32_t extent(const rp_row *row) {
    uint32_t filled = 0;
    const char *cell = row->cells;
    for (uint32_t i = 0; i < row->count; i++) {
        rp_span text = rp_span_of(cell);
        if (rp_span_trim(text).length) filled = i + 1;
        cell += text.length + 1;
    }
    return filled;
}

static void take_cell(void *text, size_t length, void *user) {
    csv_reader *csv = user;
    if (rp_buffer_append(csv->pool, &csv->cells, text, length, NULL) != RIPOSTE_OK)
        csv->out_of_memory = true;
    else csv->cells.count++; /* keeps the NUL */
    csv->count++;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    ((csv_reader *)user)->ended = true;
}

static void free_parser(void *parser) {
    csv_free(parser);
}

static riposte_status open_csv(rp_pool *pool, char delimiter, csv_reader **csv,
                               riposte_error *error) {
    RP_NEW(pool, *csv, 1);
    (*csv)->pool = pool;
    csv_init(&(*csv)->parser, 0);
    csv_set_delim(&(*csv)->parser, (unsigned char)delimiter);
    csv_set_blk_size(&(*csv)->parser, ENTRY_BLOCK_BYTES);
    RP_NEED(rp_pool_defer(pool, free_parser, &(*csv)->parser));
    return RIPOSTE_OK;
}

static void start_row(csv_reader *csv, unsigned char options, char quote) {
    csv_fini(&csv->parser, NULL, NULL, NULL);
    csv_set_opts(&csv->parser, options);
    csv_set_quote(&csv->parser, (unsigned char)quote);
    csv->cells.count = csv->count = 0;
    csv->ended = false;
}

static bool feed(csv_reader *csv, rp_span line) {
    bool whole =
        csv_parse(&csv->parser, line.text, line.length, take_cell, end_row, csv) == line.length &&
        csv_parse(&csv->parser, "\n", 1, take_cell, end_row, csv) == 1;
    csv->out_of_memory |= csv_error(&csv->parser) == CSV_ENOMEM;
    return whole;
}

/* Hand-typed rows and most TSV have quotes that quote nothing, as in `5" screen`. Such a row is
 * held to one line, so that a stray quote never swallows the rows below it. */
static bool parse_loosely(csv_reader *csv, rp_span line) {
    start_row(csv, 0, '"');
    if (feed(csv, line) && csv->ended) return true;
    size_t quotes = 0;
    for (size_t at = 0; at < line.length; at++) quotes += line.text[at] == '"';
    if (quotes % 2 && csv_get_delim(&csv->parser) != '\t') return false;
    start_row(csv, 0, '\0');
    return feed(csv, line) && csv->ended;
}

/* `first` was just taken from the source. The row lasts until the next call. */
static riposte_status parse_row(csv_reader *csv, rp_source *source, rp_span first, rp_row *row,
                                riposte_error *error) {
    rp_source ahead = *source;
    start_row(csv, CSV_STRICT, '"');
    for (rp_span line = first;;) {
        RP_TRY(rp_check_record_size((size_t)(ahead.at - first.text), error));
        if (!feed(csv, line) || csv->ended || !rp_source_line(&ahead, &line)) break;
    }
    ahead.place = source->place;
    if (csv->ended) *source = ahead;
    bool parsed = csv->ended || parse_loosely(csv, first);
    RP_NEED(!csv->out_of_memory);
    if (!parsed)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a quoted cell is not closed; close it, and write a "
                                          "quote inside a cell as \"\"");
    *row = (rp_row){csv->cells.items, csv->count, source->place};
    return csv->count > RP_MOST_COLUMNS ? rp_refuse_width(error) : RIPOSTE_OK;
}

static bool next_filled_line(rp_source *source, rp_span *line) {
    while (rp_source_line(source, line))
        if (rp_span_trim(*line).length) return true;
    return false;
}

/* The top of a file, split at one delimiter. */
typedef struct {
    rp_row rows[PROBED_ROWS];
    rp_source after[PROBED_ROWS];
    size_t count, header;
    size_t score, agreeing; /* the header's names, and the rows that are as wide */
} probe;

static riposte_status probe_rows(rp_pool *pool, rp_source source, char delimiter, probe *top,
                                 riposte_error *error) {
    csv_reader *csv;
    RP_TRY(open_csv(pool, delimiter, &csv, error));
    const char *start = source.at;
    for (rp_span line; top->count < PROBED_ROWS && source.at - start < PROBED_BYTES &&
                       next_filled_line(&source, &line);) {
        rp_row row;
        riposte_status status = parse_row(csv, &source, line, &row, NULL);
        RP_NEED(status != RIPOSTE_NO_MEMORY);
        if (status != RIPOSTE_OK || !extent(&row)) continue;
        RP_NEED(row.cells = rp_pool_copy(pool, row.cells, csv->cells.count));
        top->after[top->count] = source;
        top->rows[top->count++] = row;
    }
    return RIPOSTE_OK;
}

/* The header is the row with the best names, or else the first of the widest. */
static void choose_header(probe *top, rp_header_judge *judge, const void *user) {
    for (size_t i = 0; i < top->count; i++) {
        const rp_row *row = &top->rows[i];
        size_t score = judge ? judge(user, row) : 0;
        /* A lone word further down is more likely a message than a header. */
        if (i && row->count < 2) score = 0;
        if (score > top->score || (!top->score && extent(row) > extent(&top->rows[top->header]))) {
            top->header = i;
            top->score = score;
        }
    }
    uint32_t width = top->rows[top->header].count;
    for (size_t i = top->header; width > 1 && i < top->count; i++)
        top->agreeing += top->rows[i].count == width;
}

riposte_status rp_csv_find_header(rp_pool *pool, rp_source *source, char delimiter,
                                  rp_header_judge *judge, const void *user, rp_table *table,
                                  riposte_error *error) {
    const probe *best = NULL;
    *table = (rp_table){.header = {"", 1, 1}, .delimiter = ','};
    for (const char *tried = delimiter ? (char[]){delimiter, 0} : "\t,;|"; *tried; tried++) {
        probe *top;
        RP_NEW(pool, top, 1);
        RP_TRY(probe_rows(pool, *source, *tried, top, error));
        if (!top->count) continue;
        choose_header(top, judge, user);
        if (best && (top->score != best->score ? top->score < best->score
                                               : top->agreeing <= best->agreeing))
            continue;
        best = top;
        table->delimiter = *tried;
    }
    if (!best) return RIPOSTE_OK;
    table->header = best->rows[best->header];
    table->named = best->score > 0;
    table->regular = best->agreeing * 2 > best->count;
    table->title_rows = (uint32_t)best->header;
    table->first_title_line = best->rows[0].line;
    *source = best->after[best->header];
    return RIPOSTE_OK;
}

riposte_status rp_csv_read_rows(rp_pool *pool, rp_source *source, rp_table *table,
                                riposte_error *error) {
    csv_reader *csv;
    RP_TRY(open_csv(pool, table->delimiter, &csv, error));
    for (rp_span line; next_filled_line(source, &line);) {
        rp_row row;
        RP_TRY(parse_row(csv, source, line, &row, error));
        if (!(row.count = extent(&row))) continue;
        if (row.count > table->header.count)
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "this row has %u cells, but the header has %u; put quotes around a "
                           "text that holds the delimiter",
                           row.count, table->header.count);
        /* Each NUL takes the place of a delimiter or newline, so the cells fit. */
        row.cells = memcpy((char *)line.text, row.cells, csv->cells.count);
        RP_PUSH(pool, table->rows, row);
    }
    return RIPOSTE_OK;
}
