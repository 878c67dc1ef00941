/* Facts as bAbI and DSTC6 track 1 write them: "entity field value". */
#ifndef RP_LOGS_FACTS_H
#define RP_LOGS_FACTS_H

#include "logs/knowledge.h"
#include "logs/reader.h"

typedef struct {
    rp_span entity, field, value;
    bool marked; /* the field starts with R_, as in the published corpora */
} rp_fact_line;

static inline bool rp_is_api_call(rp_span line) {
    return rp_span_starts(line, "api_call ");
}

/* The field is the marked word, else the word before a tab, else the second word. */
bool rp_fact_split(rp_span line, rp_fact_line *fact);

riposte_status rp_facts_add(rp_pool *pool, rp_facts *facts, const rp_fact_line *fact,
                            riposte_error *error);

/* Takes the number off the front of a bAbI line. 0 if there is none. */
size_t rp_cut_line_number(rp_span *line);

/* Lines that are gathered into one tool turn. */
typedef struct {
    rp_buffer text;
    uint32_t line;
} rp_fact_run;

riposte_status rp_fact_run_add(rp_reader *reader, rp_fact_run *run, rp_span line,
                               riposte_error *error);

/* Adds the turn, if the run has any lines, and empties the run. */
riposte_status rp_fact_run_end(rp_reader *reader, rp_fact_run *run, riposte_error *error);

#endif
