/*
 * The calls that every system offers. The commands are written once, against these.
 *
 * Training writes into a section of the model file and loading reads it back, so a fresh model and
 * a saved one cannot differ, and one system can hold others in sections of its own.
 */
#ifndef RP_SYSTEM_SYSTEM_H
#define RP_SYSTEM_SYSTEM_H

#include "base/progress.h"
#include "base/store.h"
#include "logs/knowledge.h"
#include "metrics/word_vectors.h"
#include "text/style.h"

typedef struct {
    const riposte_dialog *items;
    size_t count;
} rp_dialogs;

typedef struct {
    const riposte_train_options *options; /* `threads` is 1 or more */
    rp_dialogs train;
    rp_dialogs dev;        /* empty only where the logs are too few to spare any */
    const rp_style *style; /* for free-text systems */
    const rp_facts *knowledge;
    const rp_section *from; /* what this system wrote into the model to go on from, or NULL */
    const char *checkpoint; /* the file for this system's checkpoints, or NULL for none */
    const rp_word_vectors *vectors; /* for adversarial training's cosine reward, or NULL */
    /* In a team, this rank's run of the training dialogs. `train` then has what rp_teamwork says.
     */
    rp_dialogs share;
} rp_training;

static inline rp_dialogs rp_own_share(const rp_training *training) {
    return training->options->team ? training->share : training->train;
}

/* Histories to answer. Each ends just before the agent's turn, and may be empty. */
typedef struct {
    rp_dialogs contexts;
    const riposte_reply_options *options; /* `count` is 1 or more */
    rp_pool *pool;                        /* for the results */

    /* Optional. Whether the caller would offer a masked reply to the context at `place`. A system
     * that leaves out replies like the ones it has chosen must ask before it chooses. */
    riposte_status (*admits)(const void *judge, size_t place, const char *reply, bool *admitted,
                             riposte_error *error);
    const void *judge;
} rp_request;

/*
 * `model` is read-only and shared. `scratch` belongs to the calling thread: the calls that take it
 * start no threads, and give a context the same result whatever else is in the request.
 */
typedef struct rp_system {
    const char *name; /* stored in the model file */

    /* Sees masked dialogs, and gives masked replies that the agent finishes. A task system sees
     * dialogs as they are and keeps customers' values out of its section itself. */
    bool free_text;

    riposte_status (*train)(const rp_training *training, const rp_section *out,
                            riposte_error *error);

    /* The model lives in the pool of the section's store. */
    riposte_status (*load)(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error);

    /* Optional. Working memory that lasts between requests, in `pool`. */
    riposte_status (*open_scratch)(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error);

    /* Fills one zeroed answer for each context, with up to `options->count` replies. */
    riposte_status (*propose)(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error);

    /* One score for each candidate of each context, in order; higher is better. */
    riposte_status (*score)(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error);

    /* Optional. Adds the negative log-likelihood of every agent turn, and the words predicted. */
    riposte_status (*likelihood)(const void *model, void *scratch, rp_dialogs dialogs, double *loss,
                                 size_t *words, riposte_error *error);

    /* Optional. The model's own word vectors, in or outliving `pool`; their `mean` may be NULL. */
    riposte_status (*word_vectors)(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                   riposte_error *error);

    /* Adds what `inspect` shows to a JSON object. Under "curves", each trained part may list its
     * figures by epoch: {"lstm": [{"epoch": 1, "loss": 4.1, "dev_perplexity": 40.2}, ...]}. */
    riposte_status (*describe)(const void *model, json_t *description, riposte_error *error);
} rp_system;

/* Whether a turn is an example to learn from. */
static inline bool rp_is_example(const riposte_turn *turn) {
    return turn->role == RIPOSTE_AGENT && !turn->unlearned;
}

#endif
