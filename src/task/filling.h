/*
 * Filling a move: which record it speaks of, and which value each argument or gap takes. Every
 * value comes from this dialog, or is the one that the logs show as the default.
 */
#ifndef RP_TASK_FILLING_H
#define RP_TASK_FILLING_H

#include "task/state.h"

enum { RP_MOST_POINTED = 8, RP_MOST_FILLERS = 24 };

/* Fills the state's choice with the records that an act could speak of. Gives their count. */
size_t rp_record_options(const rp_dialog_state *state, uint32_t move,
                         uint32_t records[RP_MOST_POINTED]);

/* An argument of a call, or a gap of an act. */
typedef struct {
    uint32_t move, field;
    uint32_t record; /* or RP_ABSENT */
    bool optional;
} rp_site;

static inline rp_site rp_argument_site(const rp_dialog_state *state, uint32_t tool, size_t place) {
    const rp_argument *argument = &state->model->schema.tools.items[tool].arguments[place];
    return (rp_site){tool, argument->slot, state->focus, !argument->required};
}

/* Fills the state's choice with the values that a site could take. The first option is no value.
 * The last is some value that is not on offer: never taken, it makes the others less sure. */
void rp_value_options(const rp_dialog_state *state, rp_site site,
                      rp_held_value values[RP_MOST_FILLERS]);

/* The likeliest of them, with its chance. */
rp_held_value rp_fill(const rp_dialog_state *state, rp_site site);

/* The value as the field spells it, or NULL if memory ran out. */
const char *rp_spell(rp_pool *pool, const rp_field *field, const rp_held_value *value);

/* Fills the state's choice with two options for the answer heard: it does not agree, and it does.
 */
void rp_agreement_options(const rp_dialog_state *state);

/* Whether its first words are like those with which users agree to calls. */
bool rp_agrees(const rp_dialog_state *state);

/* Whether a call with these values, one for each argument, was just put to the user, who left them.
 */
bool rp_is_confirmed(const rp_dialog_state *state, uint32_t tool, const rp_held_value *values);

#endif
