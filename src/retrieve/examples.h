/*
 * Example-based selection, from section 3.3 of the MERL paper: a context is the sum of its words'
 * vectors, and the reply is the one that followed the context with the highest cosine to it.
 */
#ifndef RP_RETRIEVE_EXAMPLES_H
#define RP_RETRIEVE_EXAMPLES_H

#include "system/system.h"

/* A reply's `score` is that cosine. `score` gives the cosine between a candidate and the replies of
 * the nearest examples. It needs no scratch. */
extern const rp_system rp_examples_system;

/* The rows that a search scans, in an index of so many examples. */
size_t rp_examples_effort(size_t count);

/* Answers a dev context of the run that trained the model, without the examples of the dev logs. */
riposte_status rp_examples_answer_dev(const void *model, const riposte_dialog *context,
                                      riposte_reply *reply, riposte_error *error);

#endif
