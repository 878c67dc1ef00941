/* A task model: all that was learned. It is read-only once loaded. */
#ifndef RP_TASK_MODEL_H
#define RP_TASK_MODEL_H

#include "task/acts.h"
#include "task/chooser.h"
#include "task/classifier.h"
#include "task/knowledge_base.h"
#include "task/ngrams.h"

/* Fitted on dialogs that the rest had not seen. */
typedef struct {
    float move_sharpness, act_sharpness; /* scale the classifier's scores */
    float ngram_weight;                  /* of the n-gram model's log-probabilities */
    float call_power, call_ceiling;      /* a call's confidence is ceiling * chance ^ power */
    float rare_share;                    /* of the users' words */
} rp_task_calibration;

typedef struct {
    rp_schema schema; /* first, for parts.h */
    rp_acts acts;
    rp_chooser tracker; /* which mention, if any, gives a slot its value */
    rp_chooser pointer; /* which record a turn speaks of */
    rp_chooser filler;  /* which value an argument or a gap takes */
    rp_chooser topics;  /* the words of openings, as in familiarity.h */
    rp_classifier policy;
    rp_ngrams ngrams;
    rp_task_calibration calibration;
    const uint32_t *flow; /* how often each move followed each other one, or opened a dialog */
    rp_knowledge_base knowledge;
} rp_task_model;

/* A move is a call of a tool, by its number, or an act, counted on from the tools. */
enum { RP_MOST_MOVES = RP_MOST_TOOLS + RP_MOST_ACTS };

static inline uint32_t rp_move_count(const rp_task_model *model) {
    return (uint32_t)(model->schema.tools.count + model->acts.count);
}

static inline uint32_t rp_act_move(const rp_task_model *model, size_t act) {
    return (uint32_t)(model->schema.tools.count + act);
}

/* NULL for a call, and for anything that is no move. */
static inline const rp_act *rp_move_act(const rp_task_model *model, uint32_t move) {
    size_t act = move - model->schema.tools.count;
    return act < model->acts.count ? &model->acts.items[act] : NULL;
}

/* A move as the n-gram model knows it. Asking for a missing slot is one class, whatever the slot.
 */
static inline uint32_t rp_move_class(const rp_task_model *model, uint32_t move) {
    uint32_t tools = (uint32_t)model->schema.tools.count,
             questions = (uint32_t)model->acts.question_count;
    return move < tools ? move : move < tools + questions ? tools : move + 1 - questions;
}

typedef struct {
    rp_section schema, acts, tracker, pointer, filler, topics, policy, ngrams, knowledge;
} rp_task_sections;

rp_task_sections rp_task_sections_of(const rp_section *section);

riposte_status rp_task_train(const rp_training *training, const rp_section *out,
                             riposte_error *error);

riposte_status rp_task_describe(const rp_task_model *model, json_t *description,
                                riposte_error *error);

#endif
