/* An evaluation as one HTML page, with no scripts and nothing to fetch. */
#ifndef RP_AGENT_REPORT_H
#define RP_AGENT_REPORT_H

#include "agent/evaluate.h"
#include "agent/report_html.h"

/* Write errors are left in the stream. */
riposte_status rp_write_report(const rp_evaluation *job, FILE *stream, riposte_error *error);

/* The best and worst answers of the last system, beside the others', all masked. */
riposte_status rp_write_examples(const rp_evaluation *job, const char *const *names, FILE *stream,
                                 riposte_error *error);

#endif
