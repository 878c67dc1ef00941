/*
 * What the agent can say. An act is a cluster of delexicalised turns, and holds the templates that
 * may stand for it. Scripted logs have an act for each template; in free text an act is the turns
 * that tell the same fields, ask for the same slots or use like words.
 */
#ifndef RP_TASK_ACTS_H
#define RP_TASK_ACTS_H

#include "task/bags.h"
#include "task/corpus.h"

enum { RP_MOST_ACTS = 512, RP_MOST_ASKED = 4, RP_MOST_GAPS = 32, RP_FARTHEST_RECORD = 4 };

/* In place of a field: how many records were found. */
#define RP_FOUND_FIELD (RP_ABSENT - 1)

typedef struct {
    const char *before; /* the text since the last gap */
    uint32_t field;
    uint32_t offset; /* records after the one spoken of */
} rp_gap;

typedef struct {
    rp_gap *gaps;
    size_t gap_count;
    const char *tail;
    double typicality;
    rp_bag conditions; /* facts of the record that held whenever it was said */
    rp_bag cue;        /* the user's words before it */
} rp_template;

typedef struct {
    uint32_t asks[RP_MOST_ASKED]; /* slots */
    size_t ask_count;
    rp_template *templates; /* none if no wording was safe to keep */
    size_t template_count;
    uint32_t uses;
    uint32_t family;   /* the first act that means the same */
    uint32_t leads_to; /* the tool that is mostly called after the user's answer, or RP_ABSENT */
    bool keeps_turn;   /* the user stays silent */
    bool reports;      /* mostly said just after a result */
    bool needs_record; /* never said but of a record */
    bool needs_result; /* never said but just after one */
    bool needs_all;    /* never said while a call lacks an argument */
} rp_act;

typedef struct {
    rp_act *items; /* questions first; the last stands for all that is too rare to learn */
    size_t count, question_count;
    bool scripted;       /* the agent repeats its turns word for word */
    bool scripted_users; /* and so do the users */
    rp_quantizer agent, user;
} rp_acts;

riposte_status rp_acts_save(const rp_acts *acts, const rp_section *out, riposte_error *error);
riposte_status rp_acts_load(const rp_section *in, const rp_schema *schema, rp_acts *acts,
                            riposte_error *error);

/* The act's first template with {field} in its gaps, or NULL if memory ran out. */
const char *rp_act_label(rp_pool *pool, const rp_schema *schema, const rp_act *act);

static inline rp_bag rp_step_bag(const rp_step *step) {
    return step ? (rp_bag){step->symbols, step->symbol_count} : (rp_bag){0};
}

/* The facts of a record that wordings may depend on, such as a flag or a status. Gives the count.
 */
size_t rp_record_facts(const rp_schema *schema, const rp_transcript *transcript, uint32_t record,
                       uint64_t facts[RP_MOST_GAPS]);

/* ---- Learning ---- */

/* A value in an agent's turn, and the field that it was with hindsight. */
typedef struct {
    rp_value value;
    uint32_t field, offset;
    uint16_t first, end; /* terms */
    bool grounded;       /* found in the results, a call or the user's words */
    bool foreseen;       /* only in the call that followed */
    bool quantity;
} rp_filled_gap;

typedef struct {
    const rp_transcript *dialog;
    const rp_step *step;
    rp_filled_gap *gaps;
    size_t gap_count;
    uint32_t focus;    /* the record last spoken of */
    uint64_t wording;  /* the same for the same template */
    uint64_t contents; /* the same for the same fields */
    bool stray_name;   /* a name is left in the template */
    bool unsound;      /* a number or part of a value is left in it, or a gap is in doubt */
    uint32_t act;
} rp_utterance;

/* Every agent turn of the corpus that is an example, in order. */
typedef struct {
    rp_utterance *items;
    size_t count, taught;
} rp_utterances;

riposte_status rp_delexicalise(rp_pool *pool, const rp_task_corpus *corpus, const rp_schema *schema,
                               rp_utterances *utterances, riposte_error *error);

/* Gives each utterance its act. */
riposte_status rp_acts_learn(rp_pool *pool, const rp_task_corpus *corpus, const rp_schema *schema,
                             rp_utterances *utterances, const riposte_train_options *options,
                             rp_acts *acts, riposte_error *error);

/* The last stage of that: picks each act's templates, and finds the families. */
riposte_status rp_learn_templates(rp_pool *pool, const rp_schema *schema,
                                  const rp_utterances *utterances, rp_acts *acts,
                                  riposte_error *error);

#endif
