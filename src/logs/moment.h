/* Dates and times as exports spell them, for putting messages in order. */
#ifndef RP_LOGS_MOMENT_H
#define RP_LOGS_MOMENT_H

#include "logs/source.h"

typedef enum { RP_DAY_FIRST, RP_MONTH_FIRST } rp_date_order;

/* Seconds since 1970 under each reading of 01/02/2024; NAN where that is no date. A plain
 * number stands for itself. A time of day alone is 0: past midnight it would mislead. */
typedef struct {
    double by_order[2];
} rp_moment;

/* `clock` is the time of day, where that has a column of its own; else it is empty. */
bool rp_moment_parse(rp_span text, rp_span clock, rp_moment *moment);

#endif
