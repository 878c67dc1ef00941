/* The replies seen in training, with gaps where the dialog gave a value. */
#ifndef RP_TASK_NEURAL_PATTERNS_H
#define RP_TASK_NEURAL_PATTERNS_H

#include "task/neural/features.h"

/* A value in a text, or an argument of a call. */
typedef struct {
    const char *before; /* the text since the last part */
    uint32_t field;
    const char *fixed; /* NULL for a gap */
} rp_pattern_part;

typedef struct {
    uint32_t tool; /* or RP_ABSENT */
    rp_pattern_part *parts;
    size_t part_count;
    const char *tail;
    rp_phrase words;
} rp_pattern;

typedef RP_ARRAY(rp_pattern) rp_patterns;

/* Keeps the commonest of those that several of the first `count` dialogs have, in the bagger's
 * pool. The bagger has a census. */
riposte_status rp_patterns_learn(rp_bagger *bagger, const rp_schema *schema,
                                 const rp_transcript *dialogs, size_t count, rp_patterns *patterns,
                                 riposte_error *error);

riposte_status rp_patterns_save(const rp_patterns *patterns, const rp_section *out,
                                riposte_error *error);
riposte_status rp_patterns_load(const rp_section *in, const rp_schema *schema, int features,
                                rp_patterns *patterns, riposte_error *error);

/* Gives each gap the dialog's likeliest value, or none. False if some gap has none. */
bool rp_pattern_fill(const rp_pattern *pattern, const rp_scene *scene, rp_use uses[RP_MOST_USES]);

/* Fills the reply's `text` and `call`. */
riposte_status rp_pattern_write(rp_pool *pool, const rp_schema *schema, const rp_pattern *pattern,
                                const rp_use *uses, riposte_reply *reply, riposte_error *error);

static inline bool rp_is_agents_example(const rp_step *step) {
    return (step->type == RP_SPEECH_STEP || step->tool != RP_ABSENT) && rp_is_example(step->turn);
}

#endif
