/*
 * What a task is about: its fields, its tools, and the words for their values. A field is a column
 * of the knowledge base or of results; a slot is a field that some tool takes.
 */
#ifndef RP_TASK_SCHEMA_H
#define RP_TASK_SCHEMA_H

#include "system/system.h"
#include "task/quantities.h"

enum {
    RP_SHARED_DIALOGS =
        3, /* a word or value in fewer conversations may be private, and is not kept */
    RP_MOST_SLOTS = 256,
    RP_MOST_FIELDS = 4096,
    RP_MOST_TOOLS = 128
};

/* The field that holds the subject of facts, and the one that holds a result with no structure. */
#define RP_ENTITY_FIELD "entity"
#define RP_RESULT_FIELD "result"

typedef enum {
    RP_AS_TYPED,
    RP_IN_LOWER_CASE,
    RP_IN_UPPER_CASE,
    RP_AS_PLAIN_TITLE, /* no capital inside a word */
    RP_AS_TITLE
} rp_spelling;

typedef struct {
    const char *name;
    rp_form form;
    uint32_t kind;        /* the first field that draws on the same values */
    rp_spelling spelling; /* of a value never seen before */
    unsigned traits;      /* as in codes.h, that such a value must have */
    int order;          /* above 0 if results are offered from its highest value down; below, up */
    bool listed;        /* all its values are known, as from a knowledge base */
    bool closed;        /* it has only a few values */
    bool personal;      /* in training: none of its values may be kept */
    rp_value usual;     /* what the agent takes where the user says nothing */
    rp_value truths[2]; /* of a flag, those that calls hold: people say them in many words */
} rp_field;

typedef struct {
    uint32_t slot;
    bool required;
    bool quoted;       /* a string in JSON */
    const char *blank; /* what a call in text holds where the slot is empty, or NULL */
    const char *path;  /* inside a list or an object, as in paths.h; else empty */
} rp_argument;

typedef struct {
    const char *name;
    rp_argument *arguments;
    size_t argument_count;
    bool textual;   /* written as a line of text: its name, then the values */
    bool confirmed; /* the logs always have the user agree first */
    bool opaque;    /* its calls have parts that are no slots, so it is never called */
} rp_tool;

typedef struct {
    rp_value value;
    bool alias; /* the phrase is not the value itself */
    uint32_t kind;
    uint32_t next; /* another meaning of the same phrase */
    bool sealed;   /* the value's text is only its outline, as in personal.h */
} rp_meaning;

typedef struct {
    rp_pool *pool;
    RP_ARRAY(rp_field) fields; /* the slots come first */
    size_t slot_count;
    rp_numbering field_keys;
    RP_ARRAY(rp_tool) tools;
    rp_numbering tool_keys;
    uint32_t form_kinds[RP_FORM_COUNT]; /* of numbers, dates and times, or RP_ABSENT */

    RP_ARRAY(rp_meaning) meanings;
    rp_numbering phrases;              /* and their beginnings */
    RP_ARRAY(uint32_t) first_meanings; /* by phrase; RP_ABSENT for a mere beginning */

    rp_numbering plain_words;
    const uint32_t *word_dialogs; /* how many had each of those */
    uint32_t dialog_count;
    rp_numbering name_words; /* found inside many values */
    rp_numerals numerals;
    rp_day calendar; /* the day of the logs, as far as they share one */
} rp_schema;

static inline rp_schema rp_schema_empty(rp_pool *pool) {
    rp_schema schema = {.pool = pool};
    for (size_t i = 0; i < RP_FORM_COUNT; i++) schema.form_kinds[i] = RP_ABSENT;
    return schema;
}

/* These copy the name. A field or tool with the key of an earlier one is refused. */
riposte_status rp_schema_add_field(rp_schema *schema, rp_field field, riposte_error *error);
riposte_status rp_schema_add_tool(rp_schema *schema, rp_tool tool, riposte_error *error);

/* `alias` may be NULL. `value` must live as long as the schema. */
riposte_status rp_schema_add_meaning(rp_schema *schema, const char *value, const char *alias,
                                     uint32_t kind, riposte_error *error);

/* Adds a phrase or its beginning by its key alone, with the meaning, if any. */
riposte_status rp_schema_add_phrase(rp_schema *schema, uint64_t key, const rp_meaning *meaning,
                                    riposte_error *error);

/* The first meaning of a phrase, or RP_ABSENT. */
static inline uint32_t rp_schema_meaning(const rp_schema *schema, uint64_t key) {
    uint32_t phrase = rp_numbering_find(&schema->phrases, key);
    return phrase == RP_ABSENT ? RP_ABSENT : schema->first_meanings.items[phrase];
}

/* Whether no other slot is of a slot's kind. */
bool rp_is_alone(const rp_schema *schema, uint32_t slot);

/* The tool's argument for a slot, or NULL. */
const rp_argument *rp_tool_argument(const rp_tool *tool, uint32_t slot);

riposte_status rp_schema_save(const rp_schema *schema, const rp_section *out, riposte_error *error);
riposte_status rp_schema_load(const rp_section *in, rp_schema *schema, riposte_error *error);

#endif
