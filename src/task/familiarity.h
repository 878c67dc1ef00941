/* Telling turns that the logs have prepared the agent for from those that a person should take. */
#ifndef RP_TASK_FAMILIARITY_H
#define RP_TASK_FAMILIARITY_H

#include "task/state.h"

/* The familiarity of a turn that is plainly strange: low enough for a hand-off. */
#define RP_STRANGE 0.1F

/* Counts the words of the turn heard, outside its values, and the rare ones among them. */
void rp_count_rare_words(const rp_dialog_state *state, size_t *words, size_t *rare);

/* The chance that the turn heard is of a kind that the logs have, judged by its words. */
float rp_familiarity(const rp_dialog_state *state);

/* Whether the turn heard answers a question with no value, as no user in the logs did. `matched` is
 * the n-gram model's. */
bool rp_is_evasive(const rp_dialog_state *state, size_t matched);

/* The turns that open dialogs. Zeroed it is empty. */
typedef RP_ARRAY(const rp_step *) rp_openings;

/* Learns their words, as weights that live in `pool`. */
riposte_status rp_learn_topics(rp_pool *pool, const rp_openings *openings, rp_chooser *topics,
                               riposte_error *error);

#endif
