#include "logs/sample.h"

#include "base/decimal.h"
#include "logs/moment.h"
#include "logs/names.h"

enum { SAMPLED_ROWS = 500 };

size_t rp_sample_size(const rp_table *table) {
    return RP_MIN(table->rows.count, SAMPLED_ROWS);
}

/* Pairs of neighbours, since evenly spaced rows might all be one side's. */
const rp_row *rp_sampled_row(const rp_table *table, size_t index) {
    return &table->rows
                .items[(index & ~1UL) * table->rows.count / rp_sample_size(table) + index % 2];
}

double rp_share_passing(const rp_table *table, int column, rp_cell_test *test) {
    size_t filled = 0, passed = 0;
    for (size_t i = 0; i < rp_sample_size(table); i++) {
        rp_span cell = rp_cell(rp_sampled_row(table, i), column);
        filled += cell.length > 0;
        passed += cell.length && test(cell);
    }
    return filled ? (double)passed / (double)filled : NAN;
}

bool rp_is_prose(rp_span cell) {
    size_t spaces = 0, wide = 0;
    for (size_t at = 0; at < cell.length; at++) {
        spaces += cell.text[at] == ' ';
        wide += (cell.text[at] & 0xF0) == 0xE0;
    }
    return spaces >= 3 || wide >= 7 || strchr(".?!", cell.text[cell.length - 1]);
}

bool rp_is_moment(rp_span cell) {
    rp_moment moment;
    return rp_moment_parse(cell, rp_span_of(""), &moment);
}

bool rp_has_clock(rp_span cell) {
    return memchr(cell.text, ':', cell.length);
}

bool rp_is_date_alone(rp_span cell) {
    double number;
    return !rp_has_clock(cell) && !rp_decimal_parse(cell.text, cell.length, &number);
}

bool rp_is_no_code(rp_span cell) {
    return !rp_truth_of(cell) && !rp_is_digit(*cell.text);
}

riposte_status rp_has_repeats(rp_pool *pool, const rp_table *table, int column, bool *repeats,
                              riposte_error *error) {
    rp_numbering seen = {0};
    *repeats = false;
    for (size_t i = 0; column != RP_NO_COLUMN && !*repeats && i < table->rows.count; i++) {
        rp_span cell = rp_cell(&table->rows.items[i], column);
        uint32_t number;
        RP_TRY(rp_numbering_add(pool, &seen, rp_hash(cell.text, cell.length), &number, error));
        *repeats = number < i || (i && i + 1 < table->rows.count && !cell.length);
    }
    return RIPOSTE_OK;
}
