/*
 * Numbers, dates and times in a sentence, in the form that a call holds. Where words leave doubt
 * ("at 7") every reading is given, and the tracker learns which one the words around it mean.
 */
#ifndef RP_TASK_QUANTITIES_H
#define RP_TASK_QUANTITIES_H

#include "task/numerals.h"
#include "task/terms.h"

typedef enum {
    RP_FORM_TEXT,
    RP_FORM_NUMBER,
    RP_FORM_DATE, /* 2031-05-17 */
    RP_FORM_TIME, /* 19:30 */
    RP_FORM_FLAG, /* JSON's two truth values, as such or as strings */
    RP_FORM_COUNT
} rp_form;

rp_form rp_form_of(rp_span value);

/* Orders the values of a form other than text. */
double rp_amount_of(rp_span value);

/* What a date is counted from. A month of 0 is unknown; a day of 0 means only "some day in it". */
typedef struct {
    int year, month, day;
} rp_day;

bool rp_day_parse(rp_span text, rp_day *day);

typedef struct {
    const rp_numerals *numerals;
    rp_day today;
    rp_span text;
    const rp_term *terms;
    size_t count;
} rp_term_row;

typedef struct {
    rp_form form;
    uint32_t end;    /* the term after it */
    uint8_t variant; /* which guess it rests on; 0 for none */
    char text[RP_FIGURE_BYTES];
} rp_reading;

enum { RP_MOST_READINGS = 12 };

/* The variants of dates that are counted from today. One more is the later of two readings. */
enum { RP_BY_DAYS_AHEAD = 4, RP_BY_WEEKDAY = 8 };

/* The readings that start at a term, in the forms whose bits are set. */
size_t rp_read_quantities(const rp_term_row *wording, size_t at, unsigned forms,
                          rp_reading readings[RP_MOST_READINGS]);

#endif
