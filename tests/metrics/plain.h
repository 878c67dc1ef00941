/* Random sentences, and the metrics' building blocks as plain loops. */
#ifndef TESTS_METRICS_PLAIN_H
#define TESTS_METRICS_PLAIN_H

#include "base/random.h"
#include "metrics/sentence.h"
#include "support/check.h"

/* Each has up to `longest` tokens, all below `vocabulary`. */
rp_sentences random_sentences(rp_random *random, size_t count, uint32_t longest,
                              uint32_t vocabulary);

/* How often the n-gram of `order` + 1 tokens occurs. */
size_t plain_uses(rp_sentence sentence, const uint32_t *gram, int order);

/* BLEU's clipped matches. */
double plain_matches(rp_sentence reply, rp_sentences references, int order);

#endif
