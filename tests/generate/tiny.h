/* Tiny generators with random weights, and three pairs for them. */
#ifndef TESTS_GENERATE_TINY_H
#define TESTS_GENERATE_TINY_H

#include "generate/loss.h"
#include "nn/slopes.h"

enum { TINY_PAIRS = 3, TINY_WORDS = 8 };

/* The pairs of make_fixture.py. */
extern const rp_phrase tiny_contexts[TINY_PAIRS], tiny_replies[TINY_PAIRS];

/* Two layers of three cells, ready to train. A tied one is pooled too. */
rp_seq2seq *tiny_generator(riposte_system kind, bool tied, int words);

float *reply_losses(const rp_seq2seq *model, const rp_exercise *exercise, bool learning,
                    rp_noise noise);

#endif
