/* The negative log-likelihood of replies, and its gradient. */
#ifndef RP_GENERATE_LOSS_H
#define RP_GENERATE_LOSS_H

#include "generate/shortlist.h"

typedef struct {
    const rp_phrase *contexts;
    int context_count;
    const rp_phrase *replies; /* the same number for each context, context after context */
    int reply_count;
    const float *weights;          /* of each reply's gradient, or NULL */
    const rp_shortlist *shortlist; /* when learning: the words of the softmax, or NULL for all */
    bool reply_words_only;         /* when not learning: the softmax that a search uses */
} rp_exercise;

/* Gives each reply's loss, its end included. A learning pass adds the gradients. */
riposte_status rp_reply_losses(const rp_pass *pass, const rp_exercise *exercise, float **losses,
                               riposte_error *error);

/* Adds up the losses of any number of pairs under the full softmax, and the words predicted. */
riposte_status rp_total_loss(const rp_seq2seq *model, rp_compute *compute, rp_pairs pairs,
                             double *loss, size_t *words, riposte_error *error);

#endif
