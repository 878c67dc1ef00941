/* Parsing the next records of a large JSON file on other threads, while earlier ones are visited.
 */
#ifndef RP_LOGS_RECORD_RUNS_H
#define RP_LOGS_RECORD_RUNS_H

#include "logs/records.h"

enum { RP_RUN_BATCH_BYTES = 1 << 17 }; /* at first */

/* Visits records for as long as they are sound and only plain separators lie between them, and
 * leaves the source just past the last. Whatever else comes is left to the caller, untouched. */
riposte_status rp_visit_run(const rp_record_walk *walk, bool in_array, riposte_error *error);

/* Visits the record that the source is at, moves past it, and takes the reference to it. */
riposte_status rp_visit_parsed(const rp_record_walk *walk, json_t *value, size_t length,
                               riposte_error *error);

#endif
