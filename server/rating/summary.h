#ifndef SERVER_RATING_SUMMARY_H
#define SERVER_RATING_SUMMARY_H

#include "server/rating/ledger.h"

/*
 * {"raters", "items", "systems": [{"name", "ratings", "rating", "gain"}]}. "rating" is the mean and
 * "gain" the paired difference from the first system, each {"items", "mean", "low", "high"}, with
 * null for what the ratings are too few to tell.
 *
 * Ratings of one item are not independent, so each item counts once, by its own mean, and the 95%
 * intervals are Student's over items.
 */
json_t *summarise_ratings(const ledger *book);

#endif
