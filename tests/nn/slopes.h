/* Checking gradients by finite differences. */
#ifndef TESTS_NN_SLOPES_H
#define TESTS_NN_SLOPES_H

#include "nn/network.h"
#include "support/check.h"

/* In full precision, whatever the CPU has. */
rp_compute *exact_compute(void);

/* Compares the gradients that a network holds with the slopes of `loss`, element by element. */
void check_gradients(const rp_network *network, double (*loss)(void *), void *user,
                     double tolerance);

#endif
