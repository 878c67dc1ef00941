/* A softmax over some of the words: a sample that stands in for all, or just those of replies. */
#ifndef RP_GENERATE_SHORTLIST_H
#define RP_GENERATE_SHORTLIST_H

#include "generate/seq2seq.h"
#include "generate/stock.h"

typedef struct {
    RP_ARRAY(int) words;
    RP_ARRAY(float) offsets; /* added to their logits */
    int *places;             /* for each word of the vocabulary, where it is listed */
    float temperature;
} rp_shortlist;

/* Each word's chance of being sampled, such that about `count` are. */
riposte_status rp_shortlist_chances(rp_pool *pool, const rp_stock *stock, int vocabulary, int count,
                                    float **chances, riposte_error *error);

/* The replies' own words and a sample of the others, each counted for those that it stands for:
 * the softmax's sum is then right on average. */
riposte_status rp_shortlist_sample(const rp_pass *pass, const float *chances, rp_pairs pairs,
                                   rp_random *random, rp_shortlist *list, riposte_error *error);

/* The distribution that replies are drawn from at a temperature. */
riposte_status rp_shortlist_of_replies(const rp_pass *pass, float temperature, rp_shortlist *list,
                                       riposte_error *error);

/* As rp_word_loss, with gradients. `targets.classes` are places in the list; `x` is spoiled. */
void rp_shortlist_loss(const rp_pass *pass, const rp_shortlist *list, rp_matrix x,
                       rp_targets targets, rp_matrix dx);

#endif
