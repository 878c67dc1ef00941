/* The records of a JSON file, one at a time: its lines, or the items of its one large array. */
#ifndef RP_LOGS_RECORDS_H
#define RP_LOGS_RECORDS_H

#include "base/json.h"
#include "logs/source.h"

bool rp_is_json(rp_source source);

/* Called with the source's place at the record. The record is freed afterwards. */
typedef riposte_status rp_record_visitor(void *user, json_t *record, riposte_error *error);

/* Without `open_arrays`, an outer array is itself a record. */
riposte_status rp_each_record(rp_source *source, bool open_arrays, rp_record_visitor *visit,
                              void *user, riposte_error *error);

/* A new reference to the first item, if the source starts with an array; else NULL. */
json_t *rp_first_item(rp_source source);

/* The first of the members named that is not null, however its key is spelled. `names` is a list
 * as for rp_name_rank. */
json_t *rp_member(const json_t *object, const char *names);

/* A number's text needs room. */
typedef struct {
    char text[32];
} rp_digits;

/* The text of a string, number or truth value; empty for anything else. */
rp_span rp_scalar_text(const json_t *value, rp_digits *digits);

static inline rp_span rp_string_span(const json_t *value) {
    return json_is_string(value) ? (rp_span){json_string_value(value), json_string_length(value)}
                                 : (rp_span){"", 0};
}

#endif
