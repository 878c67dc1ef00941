/* A dialog at the moment before an agent's turn, and the values that the turn could use. */
#ifndef RP_TASK_NEURAL_SCENE_H
#define RP_TASK_NEURAL_SCENE_H

#include "task/corpus.h"

enum { RP_MOST_USES = 32, RP_MOST_OFFERED = 16, RP_CANDIDATES_AT_ONCE = 64 };

typedef struct {
    const rp_schema *schema;
    const rp_transcript *dialog;
    const rp_step *end; /* just past its steps */
    rp_range records;   /* of the results in force */
    /* Of those, or RP_ABSENT: the one last spoken of, and the furthest that the agent has reached.
     */
    uint32_t focus, furthest;
    const rp_step *call; /* the last, or NULL */
} rp_scene;

rp_scene rp_scene_before(const rp_schema *schema, const rp_transcript *dialog, const rp_step *end);

/* A value in an agent's turn. */
typedef struct {
    uint32_t field;
    bool grounded; /* the user, a call or a result gave it before */
    rp_value value;
    const rp_mention *mention; /* or NULL */
} rp_use;

/* `step` is the scene's next, or a candidate for that. Gives the count. */
size_t rp_step_uses(const rp_scene *scene, const rp_step *step, rp_use uses[RP_MOST_USES]);

/* The distinct values that the dialog has for a field, the likelier first. Gives the count. */
size_t rp_scene_values(const rp_scene *scene, uint32_t field, rp_use values[RP_MOST_OFFERED]);

/* Reads a context with up to RP_CANDIDATES_AT_ONCE candidates. A silent one gets a NULL step. */
riposte_status rp_scene_read(rp_pool *pool, const rp_schema *schema, const riposte_dialog *context,
                             rp_scene *scene, const rp_step **candidates, riposte_error *error);

#endif
