/* The usual names of a table's columns. */
#ifndef RP_LOGS_HEADINGS_H
#define RP_LOGS_HEADINGS_H

#include "logs/names.h"
#include "logs/table.h"

typedef enum {
    /* These have options. */
    RP_HEAD_CONVERSATION,
    RP_HEAD_TEXT,
    RP_HEAD_ROLE,
    RP_HEAD_TIME,
    RP_HEAD_PRIVATE,
    RP_HEAD_AUTHOR,
    RP_HEAD_QUESTION,
    RP_HEAD_ANSWER,

    RP_HEAD_CLOCK, /* the time of day, beside a date */
    RP_HEAD_CUSTOMER_NAME,
    RP_HEAD_AGENT_NAME,
    RP_HEAD_REQUESTER,  /* who the customer is, where authors have no roles */
    RP_HEAD_INPUT,      /* the customer's words, beside an instruction */
    RP_HEAD_TRANSCRIPT, /* a whole conversation in a cell */
    RP_HEAD_TWEET,
    RP_HEAD_PARENT,

    /* Names that count only if the cells bear them out. */
    RP_HEAD_SOME_ID,
    RP_HEAD_CUSTOMER_SIDE,
    RP_HEAD_AGENT_SIDE,
    RP_HEAD_SUBJECT,
    RP_HEAD_IS_CUSTOMER,
    RP_HEAD_IS_AGENT,
    RP_HEADINGS
} rp_heading;

enum { RP_HEADINGS_WITH_OPTIONS = RP_HEAD_CLOCK };

/* A header cell's name, without a remark such as "(UTC)". */
rp_name rp_heading_name(rp_span cell);

/* Lower is better; 0 if the name is not one of the heading's. */
size_t rp_heading_rank(rp_heading heading, const rp_name *name);

/* The heading in words, as in --NAME-column. */
const char *rp_heading_word(rp_heading heading);

/* What the user gave for the heading, or NULL. */
const char *rp_heading_option(const riposte_read_options *options, rp_heading heading);

/* The column with the name that the user gave, or RP_NO_COLUMN. */
int rp_column_named(const rp_row *header, const char *given);

/* An rp_header_judge, given the options. */
size_t rp_judge_log_header(const void *options, const rp_row *row);

#endif
