/* The agent turns that a retrieving system answers from, each with the place where it was said. */
#ifndef RP_RETRIEVE_ARCHIVE_H
#define RP_RETRIEVE_ARCHIVE_H

#include "system/system.h"

typedef struct {
    const riposte_dialog *dialog;
    size_t turn;
} rp_example;

static inline riposte_dialog rp_example_context(rp_example example) {
    return (riposte_dialog){example.dialog->turns, example.turn};
}

static inline const char *rp_example_reply(rp_example example) {
    return example.dialog->turns[example.turn].text;
}

/* Such as "dialog 17 (export.csv:52)", or NULL if memory ran out. The file's folder is left out, as
 * it may name a person. */
const char *rp_example_source(rp_pool *pool, rp_example example);

typedef RP_ARRAY(rp_example) rp_example_list;

/* Appends the agent turns that have a text to learn from. */
riposte_status rp_list_examples(rp_pool *pool, rp_dialogs dialogs, rp_example_list *list,
                                riposte_error *error);

/* A training run's examples. Their ids follow those of the model that it goes on from. */
typedef struct {
    const rp_example *items; /* the training ones, then the dev ones */
    size_t train_count, dev_count;
    size_t first_id;
    size_t id_limit; /* the caller's own dev logs lie beyond it, and are not kept */
} rp_examples;

static inline size_t rp_first_dev_id(const rp_examples *examples) {
    return examples->first_id + examples->train_count;
}

/* The examples are numbered: those of earlier models, then those trained on, then those that were
 * set aside to fit weights. */
typedef struct {
    const char **replies, **sources;
    size_t count;
} rp_archive;

/* Lists the examples, and writes their archive after that of `training->from`. */
riposte_status rp_archive_write(rp_pool *pool, const rp_training *training, const rp_section *out,
                                rp_examples *examples, riposte_error *error);

riposte_status rp_archive_load(const rp_section *in, rp_archive *archive, riposte_error *error);

/* Where a long text's newest part begins. */
const char *rp_newest_part(const char *text);

#endif
