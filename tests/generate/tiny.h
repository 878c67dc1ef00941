/* Tiny generators with random weights, and three pairs for them. */
#ifndef TESTS_GENERATE_TINY_H
#define TESTS_GENERATE_TINY_H

#include "generate/loss.h"
#include "support/check.h"

enum { TINY_PAIRS = 3, TINY_WORDS = 8 };

/* The pairs of make_fixture.py. */
extern const rp_phrase tiny_contexts[TINY_PAIRS], tiny_replies[TINY_PAIRS];

/* In full precision, whatever the CPU has. */
rp_compute *exact_compute(void);

/* Two layers of three cells, ready to train. */
rp_seq2seq *tiny_generator(riposte_system kind, bool tied, int words);

float *reply_losses(const rp_seq2seq *model, const rp_exercise *exercise, bool learning,
                    rp_noise noise);

/* Compares the gradients that a network holds with the slopes of `loss`, element by element. */
void check_gradients(const rp_network *network, double (*loss)(void *), void *user,
                     double tolerance);

#endif
