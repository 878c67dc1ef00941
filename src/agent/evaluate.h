/* An evaluation under way: the turns asked, what each system answered, and what was found. */
#ifndef RP_AGENT_EVALUATE_H
#define RP_AGENT_EVALUATE_H

#include "agent/measure.h"
#include "agent/model.h"
#include "base/best.h"

typedef struct {
    size_t dialog, turn;
} rp_asked;

typedef struct {
    riposte_reply reply; /* the best guess, even on a hand-off; in the results' pool */
    bool handoff;
    bool right;   /* word for word, or the very call */
    double cider; /* NAN where the true turn is no text */
} rp_outcome;

/* The mean quality of the most confident twentieth of the answers, two twentieths, and so on. */
enum { RP_CURVE_POINTS = 20 };

typedef struct {
    const char *quality;
    double (*points)[RP_CURVE_POINTS]; /* by system */
} rp_curve;

typedef struct {
    rp_pool *pool;
    riposte_evaluate_options options;
    const riposte_model *const *models;
    size_t model_count, system_count;
    riposte_agent **agents;             /* by system */
    const rp_sentence_encoder *encoder; /* or NULL */
    rp_dialogs dialogs;
    RP_ARRAY(rp_asked) asked;
    rp_outcome *outcomes; /* by turn asked and system */

    bool has_calls, has_candidates;
    bool task;     /* the logs or a model say so */
    bool scripted; /* a task whose turns have one right wording */

    rp_results *results;
    RP_ARRAY(riposte_mistake) mistakes; /* in the results' pool */
    RP_ARRAY(rp_curve) curves;
} rp_evaluation;

static inline rp_outcome *rp_outcome_of(const rp_evaluation *job, size_t asked, size_t system) {
    return &job->outcomes[asked * job->system_count + system];
}

static inline const riposte_turn *rp_true_turn(const rp_evaluation *job, size_t asked) {
    return &job->dialogs.items[job->asked.items[asked].dialog].turns[job->asked.items[asked].turn];
}

/* The dialog up to and with the true turn, without candidates. */
riposte_dialog rp_asked_dialog(const rp_evaluation *job, size_t asked);

/* Tells the caller how far a stage is, and fails if they ask to stop. */
riposte_status rp_evaluation_progress(const rp_evaluation *job, const char *stage, double fraction,
                                      riposte_error *error);

/* Whether two texts have the same words, however they are spaced. */
bool rp_same_words(const char *first, const char *second);

riposte_status rp_add_mistake(rp_evaluation *job, size_t asked, size_t system, const char *kind,
                              riposte_reply given, riposte_error *error);

/* Adds a curve of `values` (by turn and system; NAN for one that does not count), and the measure
 * `fifth_name` of its most confident fifth. */
riposte_status rp_add_curve(rp_evaluation *job, const char *quality, const char *fifth_name,
                            const double *values, riposte_error *error);

/* The turns that count for a system, most confident first; hand-offs come last. */
riposte_status rp_order_by_confidence(rp_pool *pool, const rp_evaluation *job, size_t system,
                                      const double *values, rp_scored **order, size_t *count,
                                      riposte_error *error);

/* The last `most_turns` of the asked dialog, with `text` in place of the true turn's. */
riposte_status rp_dialog_with_reply(rp_pool *pool, const rp_evaluation *job, size_t asked,
                                    const char *text, size_t most_turns, riposte_dialog *dialog,
                                    riposte_error *error);

riposte_status rp_evaluate_ranking(rp_evaluation *job, riposte_error *error);
riposte_status rp_evaluate_task(rp_evaluation *job, riposte_error *error);
riposte_status rp_evaluate_text(rp_evaluation *job, riposte_error *error);

#endif
