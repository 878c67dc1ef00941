/* Where a dialog stands: the slots' values, the results offered, and the clusters so far. */
#ifndef RP_TASK_STATE_H
#define RP_TASK_STATE_H

#include "task/model.h"

enum { RP_RIVAL_VALUES = 3, RP_RECENT_MOVES = 3, RP_MOST_EXTRAS = 16 };

typedef enum { RP_FROM_USER, RP_FROM_AGENT, RP_FROM_RECORD, RP_FROM_CALL } rp_origin;

typedef struct {
    rp_value value;
    float chance;
    rp_origin origin;
    const rp_step *step;       /* where it was said, or else taken up */
    const rp_mention *mention; /* NULL for a value of a record or a call */
} rp_held_value;

typedef struct {
    rp_held_value
        values[RP_RIVAL_VALUES]; /* likeliest first; what is left of the chance is "none" */
    rp_value called;             /* in the last call that could take it */
    bool spent;                  /* it has not been given since that call */
    bool changed, dubious;       /* by the user's turn that is being answered */
} rp_belief;

/* A slot that training never saw. */
typedef struct {
    const char *name, *question;
    uint32_t field; /* RP_ABSENT if its values are unknown: the whole answer is then the value */
} rp_extra_slot;

typedef struct {
    const rp_task_model *model;
    const rp_transcript *transcript;
    rp_decision *choice; /* scratch */
    const rp_extra_slot *extras;
    size_t extra_count;
    rp_value today;                       /* if the caller gave it */
    const riposte_reply_options *options; /* NULL in training */

    size_t at;          /* steps followed */
    rp_belief *beliefs; /* the schema's slots, then the extra ones */
    uint32_t asked_extra;
    uint64_t kinds_said; /* by the user; stands in for the slots where the logs have no calls */

    /* The last of each, or NULL. `heard` is cleared when the agent speaks, and `unanswered` when
     * the user does. */
    const rp_step *heard, *unanswered, *speech, *call, *result;
    const rp_step *opening; /* the user's last turn, if it may be the one to say what is wanted */
    uint32_t moves[RP_RECENT_MOVES];   /* newest first, or RP_ABSENT */
    uint64_t made[RP_MOST_MOVES / 64]; /* a bit for each move so far */
    uint32_t *clusters;
    size_t cluster_count;

    /* Records of the results in force, or RP_ABSENT. */
    rp_range records;
    uint32_t focus, first_offer, previous_offer, last_offer, next_offer;
    uint32_t focus_move;     /* the move that spoke of the focus */
    const rp_step *reaction; /* what the user said to that */
} rp_dialog_state;

/* Set the members before `at`, and zero the rest. */
riposte_status rp_state_start(rp_pool *pool, rp_dialog_state *state, riposte_error *error);

/* Takes in the next step. */
void rp_state_follow(rp_dialog_state *state);

/* The same, where the beliefs have been brought up to date already. */
void rp_state_pass(rp_dialog_state *state);

static inline size_t rp_belief_count(const rp_dialog_state *state) {
    return state->model->schema.slot_count + state->extra_count;
}

/* The slot's value, if one is more likely than not. */
static inline const rp_held_value *rp_settled(const rp_belief *belief) {
    return belief->values[0].chance > 0.5F ? belief->values : NULL;
}

/* What the caller gave for a slot, in a variable of its name; else no value. */
rp_value rp_given_value(const rp_dialog_state *state, uint32_t slot);

/* The first extra slot with no value, or RP_ABSENT. */
uint32_t rp_missing_extra(const rp_dialog_state *state);

/* Whether it is required, and has no value in the state, in a result or by default. */
bool rp_is_missing(const rp_dialog_state *state, const rp_argument *argument);
size_t rp_missing_arguments(const rp_dialog_state *state, const rp_tool *tool);

/* Whether some tool has required arguments, and lacks none. */
bool rp_is_complete(const rp_dialog_state *state);

/* Users narrow their wishes down after a search, which may not be made again. These tell whether a
 * record agrees with every slot, and give the first from some place on that does, or RP_ABSENT. */
bool rp_fits_state(const rp_dialog_state *state, uint32_t record);
uint32_t rp_find_fitting(const rp_dialog_state *state, uint32_t from);

/* The clusters of users' turns come after the classes of moves. One is a cluster of the quantizer;
 * one with this bit is a vector of the slots known. */
#define RP_SLOTS_CLUSTER 0x80000000U

#endif
