/* Every field, value and tool that the logs and the knowledge base show, and how often. */
#ifndef RP_TASK_CENSUS_H
#define RP_TASK_CENSUS_H

#include "task/corpus.h"

typedef struct {
    rp_span name;
    rp_dialog_tally dialogs;
    bool listed, slot;
} rp_counted_field;

typedef struct {
    rp_value value;
    uint32_t field;
    uint32_t next; /* the same value in another field */
    rp_dialog_tally dialogs;
    uint32_t calls;
    bool listed;
} rp_counted_value;

typedef struct {
    uint32_t field;
    size_t count, quoted;
    rp_span blank;
    const char *path;
} rp_counted_argument;

typedef struct {
    rp_span name;
    bool textual;
    size_t calls;
    RP_ARRAY(rp_counted_argument) arguments;
    rp_numbering fields; /* of those */
} rp_counted_tool;

typedef struct {
    rp_pool *pool;
    rp_numbering field_keys, value_keys, tool_keys;
    RP_ARRAY(rp_counted_field) fields;
    RP_ARRAY(rp_counted_value) values;
    RP_ARRAY(uint32_t) first_values; /* by the number of the key */
    RP_ARRAY(rp_counted_tool) tools;
} rp_census;

riposte_status rp_take_census(rp_pool *pool, const rp_task_corpus *corpus,
                              const rp_facts *knowledge, rp_census *census, riposte_error *error);

#endif
