/*
 * Minimum Bayes risk against hundreds of weighted replies at once. CIDEr, and BLEU near a given
 * score, are sums over n-grams. So the neighbours are folded into one expected count for each
 * n-gram, and a candidate's expected score then costs one pass over the candidate.
 */
#ifndef RP_RETRIEVE_FORECAST_H
#define RP_RETRIEVE_FORECAST_H

#include "retrieve/grams.h"
#include "retrieve/neighbours.h"

/* One thread's working memory. */
typedef struct rp_forecast rp_forecast;

riposte_status rp_forecast_open(rp_pool *pool, const rp_phrasebook *book, const rp_grams *grams,
                                rp_forecast **forecast, riposte_error *error);

/* Forgets the last context. */
riposte_status rp_forecast_make(rp_forecast *self, rp_neighbours neighbours, riposte_error *error);

/* The expected CIDEr plus a share of the expected BLEU, less `length_price` for a reply of the
 * usual length. */
float rp_forecast_utility(rp_forecast *self, rp_list sentences, float length_price);

float rp_forecast_cider(rp_forecast *self, rp_list sentences);

/* How much a sentence promises wherever it stands, for its length. */
float rp_forecast_promise(const rp_forecast *self, uint32_t sentence);

#endif
