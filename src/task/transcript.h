/*
 * A dialog as the task engine reads it, in three passes. Reading splits it into steps and parses
 * calls and results, with no need of a learned schema. Binding names their tools and fields and
 * puts results in the order in which they are offered. Marking finds the values in what was said,
 * which delexicalises it.
 */
#ifndef RP_TASK_TRANSCRIPT_H
#define RP_TASK_TRANSCRIPT_H

#include "task/schema.h"

/* Of anything longer, the newest turns and words and the first records are kept. */
enum { RP_MOST_TURNS = 400, RP_MOST_TERMS = 256, RP_MOST_RECORDS = 1000, RP_MOST_CELLS = 16384 };

/* An argument of a call, or one field of a record. */
typedef struct {
    rp_span name;
    rp_value value;
    uint64_t name_key;
    uint64_t opening; /* the key of the value's first term */
    uint64_t sketch;  /* a bit for each of its terms */
    uint32_t field;   /* RP_ABSENT if the schema has none such */
    uint32_t record;
    uint32_t next; /* in its record */
    bool quoted;
    const char *path; /* of an argument inside a list or an object, as in paths.h; else NULL */
} rp_cell;

typedef struct {
    uint32_t first, last; /* cells */
} rp_record;

typedef enum {
    RP_BY_NAME,    /* a value that the schema or the results hold */
    RP_BY_ALIAS,   /* another phrase for it */
    RP_BY_READING, /* a number, date or time */
    RP_BY_PLACE    /* words that could be a value never seen before */
} rp_mention_way;

typedef struct {
    rp_value value;
    uint32_t kind;       /* RP_ABSENT for one by place, unless the results complete it */
    uint16_t first, end; /* terms */
    uint8_t way, variant;
} rp_mention;

typedef enum { RP_USER_STEP, RP_SPEECH_STEP, RP_CALL_STEP, RP_RESULT_STEP } rp_step_type;

typedef struct {
    uint32_t from, to;
} rp_range;

typedef struct {
    rp_step_type type;
    const riposte_turn *turn;
    rp_span text; /* what was said, or the name of the tool */
    rp_term *terms;
    uint16_t term_count;

    rp_range own_cells; /* a call's arguments, or a result's cells */
    rp_range own_records;
    uint32_t found;          /* records in a result, kept or not */
    rp_range cells, records; /* of the results in force */
    uint32_t tool;           /* of a call, or RP_ABSENT */

    /* In order. Those that start together end together, and are readings of the same words. */
    rp_mention *mentions;
    rp_mention *guesses; /* by place; they may overlap */
    uint32_t mention_count, guess_count;
    uint64_t *symbols; /* the terms, with one symbol for each mention and one for rare words */
    uint16_t *places;  /* each term's symbol, and their count */
    uint32_t symbol_count;
    uint32_t record; /* the one spoken of, or RP_ABSENT */
    uint32_t reach;  /* the last one singled out */
    bool singled_out;
} rp_step;

typedef struct {
    rp_pool *pool;
    const riposte_dialog *dialog;
    rp_step *steps;
    size_t step_count;
    RP_ARRAY(rp_cell) cells;
    RP_ARRAY(rp_record) records;
} rp_transcript;

/* The schema's field names, if any yet, help to split facts. Silent user turns are left out. */
riposte_status rp_transcript_read(rp_pool *pool, const rp_schema *schema,
                                  const riposte_dialog *dialog, rp_transcript *transcript,
                                  riposte_error *error);

riposte_status rp_transcript_bind(rp_transcript *transcript, const rp_schema *schema,
                                  riposte_error *error);

/* `today` may be NULL, and dates are then read as the logs had them. */
riposte_status rp_transcript_mark(rp_transcript *transcript, const rp_schema *schema,
                                  const rp_day *today, riposte_error *error);

/* All three. */
riposte_status rp_transcribe(rp_pool *pool, const rp_schema *schema, const riposte_dialog *dialog,
                             const rp_day *today, rp_transcript *transcript, riposte_error *error);

/* Splits what follows the name in a call written as text. Words that together are a phrase of the
 * schema stay together, unless there are just `expected` words. Gives the count. */
size_t rp_split_call(const rp_schema *schema, const rp_step *step, size_t expected,
                     rp_span values[RP_MOST_SLOTS]);

/* The key of the first word of a step, which in a call written as text is the tool's name. */
uint64_t rp_opening_key(const rp_step *step, rp_span *word);

/* These give NULL where there is none. `record` may be RP_ABSENT. */
const rp_cell *rp_record_cell(const rp_transcript *transcript, uint32_t record, uint32_t field);
const rp_cell *rp_call_cell(const rp_transcript *transcript, const rp_step *call, uint32_t slot);

static inline bool rp_is_said(const rp_step *step) {
    return step->type == RP_USER_STEP || step->type == RP_SPEECH_STEP;
}

/* Whether a mention or a guess of the step has this value. */
bool rp_step_says(const rp_step *step, uint64_t key);

/* What stands in a step's symbols for a mention. A rare word's symbol is its shape. */
static inline uint64_t rp_kind_symbol(uint32_t kind) {
    return (uint64_t)1 << 32 | kind;
}

static inline bool rp_is_kind_symbol(uint64_t symbol) {
    return symbol >> 32 == 1;
}

#endif
