/* A loaded model, and an agent's working memory over its models. */
#ifndef RP_AGENT_MODEL_H
#define RP_AGENT_MODEL_H

#include "system/system.h"
#include "text/privacy.h"

struct riposte_model {
    rp_pool pool;
    rp_section root;
    const rp_system *system;
    const void *loaded;        /* what `system->load` gave */
    const rp_style *style;     /* never NULL; pretokenized where nothing is masked */
    const rp_privacy *privacy; /* NULL where nothing is masked */
    bool masked;               /* false for pretokenized text, and for a task system on a task */
    bool pretokenized;
    json_t *facts;         /* how it was trained */
    double dev_perplexity; /* of a generator, when it was last trained; else 0 */
};

/* Reads the file and its settings into `model->pool`, without loading the system itself. */
riposte_status rp_model_read(const char *path, riposte_model *model, riposte_error *error);

/* Loads all the rest from `root`, whose store lives in `model->pool`. */
riposte_status rp_model_load(riposte_model *model, riposte_error *error);

/* Loads `privacy` and `style` from `root`, or sets them for a model that masks nothing. */
riposte_status rp_model_load_privacy(riposte_model *model, riposte_error *error);
riposte_status rp_model_load_style(riposte_model *model, riposte_error *error);

/* Dialogs to answer, as the model's system must see them: masked copies in `pool`, or the same
 * ones. */
riposte_status rp_model_mask(const riposte_model *model, rp_pool *pool, rp_dialogs dialogs,
                             rp_dialogs *masked, riposte_error *error);

/* The history that is answered: the dialog without a closing agent turn. */
static inline riposte_dialog rp_withhold(riposte_dialog dialog) {
    if (dialog.turn_count && dialog.turns[dialog.turn_count - 1].role == RIPOSTE_AGENT)
        dialog.turn_count--;
    return dialog;
}

/* The negative log-likelihood of all agent turns of unmasked dialogs under one of the agent's
 * models, and the words predicted: 0 where its system has no likelihood. `threads` of 0 is all. */
riposte_status rp_agent_likelihood(riposte_agent *agent, size_t model, rp_dialogs dialogs,
                                   int threads, double *loss, size_t *words, riposte_error *error);

#endif
