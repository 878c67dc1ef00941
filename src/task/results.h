/* Turning the arguments of calls and the text of results into cells and records. */
#ifndef RP_TASK_RESULTS_H
#define RP_TASK_RESULTS_H

#include "task/transcript.h"

enum { RP_DEEPEST_JSON = 4 };

/* Appends a cell that belongs to no record. An empty value is left out. */
riposte_status rp_add_cell(rp_transcript *transcript, rp_span name, rp_span value, bool quoted,
                           riposte_error *error);

/* The same for any JSON but null. */
riposte_status rp_add_json_cell(rp_transcript *transcript, const char *name, json_t *value,
                                riposte_error *error);

/* Appends a cell for each value in the arguments. They must be a JSON object, or nothing. */
riposte_status rp_read_arguments(rp_transcript *transcript, const riposte_call *call,
                                 riposte_error *error);

/* Appends the records of a result: JSON, else lines of facts where `facts` is set, else one text.
 */
riposte_status rp_read_result(rp_transcript *transcript, const rp_schema *schema, bool facts,
                              rp_step *step, riposte_error *error);

/* Puts a bound result's records in the order of its field with the strongest `order`. */
riposte_status rp_order_records(rp_transcript *transcript, const rp_schema *schema,
                                const rp_step *step, riposte_error *error);

#endif
