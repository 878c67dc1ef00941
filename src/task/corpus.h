/* Learning a schema from logs and a knowledge base, which leaves the logs delexicalised. */
#ifndef RP_TASK_CORPUS_H
#define RP_TASK_CORPUS_H

#include "task/transcript.h"

typedef struct {
    rp_transcript *items; /* the training dialogs, then the dev ones */
    size_t count;
    size_t taught; /* the first so many may be learned from: dev too, unless the user named it */
} rp_task_corpus;

/* The schema and the marked transcripts live in `pool`. */
riposte_status rp_corpus_learn(rp_pool *pool, const rp_training *training, rp_schema *schema,
                               rp_task_corpus *corpus, riposte_error *error);

/* Counts conversations, so that the branches of one never make a value look shared. */
typedef struct {
    uint32_t count;
    uint64_t first, last;
} rp_dialog_tally;

/* True if it counted. */
bool rp_tally_add(rp_dialog_tally *tally, const rp_transcript *transcript);

static inline bool rp_is_shared(const rp_dialog_tally *tally) {
    return tally->count >= RP_SHARED_DIALOGS;
}

/* A tally for each key. Zeroed it is empty. */
typedef struct {
    rp_numbering keys;
    RP_ARRAY(rp_dialog_tally) tallies;
} rp_tallies;

riposte_status rp_tallies_add(rp_pool *pool, rp_tallies *tallies, uint64_t key,
                              const rp_transcript *transcript, uint32_t *number,
                              riposte_error *error);

/* The first call after a step, or NULL. */
const rp_step *rp_next_call(const rp_transcript *transcript, size_t step);

/* Whether a call or a result has this value. */
bool rp_step_holds(const rp_transcript *transcript, const rp_step *step, uint64_t key);

/* Whether a value is in a call or result before a step, or was said by a speaker of these types:
 * a set of bits by rp_step_type. */
bool rp_known_before(const rp_transcript *transcript, size_t step, uint64_t key, unsigned speakers);

/* ---- The stages of rp_corpus_learn ---- */

riposte_status rp_remove_greeted_names(const rp_task_corpus *corpus, riposte_error *error);

/* Fields, tools and shared values, from transcripts that are only read. */
riposte_status rp_learn_layout(const rp_task_corpus *corpus, const rp_facts *knowledge,
                               rp_schema *schema, riposte_error *error);

/* Finds the words that open calls written as text, by their keys: nearly all that follows them was
 * said by the user, or is among the keys in `known`. Counts the dialogs with such a call. */
riposte_status rp_find_text_calls(rp_pool *pool, const rp_task_corpus *corpus,
                                  const rp_numbering *known, rp_numbering *openings,
                                  size_t *dialogs, riposte_error *error);

/* Adds phrases that explain values which reach calls although nobody said them. */
riposte_status rp_learn_aliases(const rp_task_corpus *corpus, rp_schema *schema,
                                riposte_error *error);

#endif
