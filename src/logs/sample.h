/* What a column holds, judged by a sample of its cells. */
#ifndef RP_LOGS_SAMPLE_H
#define RP_LOGS_SAMPLE_H

#include "logs/table.h"

size_t rp_sample_size(const rp_table *table);
const rp_row *rp_sampled_row(const rp_table *table, size_t index);

/* A test is never given an empty cell. */
typedef bool rp_cell_test(rp_span cell);

/* The share of filled cells that pass the test; NAN if none is filled. */
double rp_share_passing(const rp_table *table, int column, rp_cell_test *test);

/* Something said, as against a name or a status. */
bool rp_is_prose(rp_span cell);

/* Neither a number nor a yes or no. */
bool rp_is_no_code(rp_span cell);

bool rp_is_moment(rp_span cell);
bool rp_has_clock(rp_span cell);
bool rp_is_date_alone(rp_span cell);

/* Whether any two rows share a value, be it as merged cells. This looks at all rows. */
riposte_status rp_has_repeats(rp_pool *pool, const rp_table *table, int column, bool *repeats,
                              riposte_error *error);

#endif
