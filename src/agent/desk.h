/*
 * The help desk, which `auto` trains on free text. A learned retriever finds the examples that
 * resemble the context. Their replies, and new rows of their stock sentences, compete by minimum
 * Bayes risk against them all.
 */
#ifndef RP_AGENT_DESK_H
#define RP_AGENT_DESK_H

#include "system/system.h"

/* A reply's `score` is the logarithm of its expected overlap with the true reply. `score` gives the
 * logarithm of how much likelier a candidate is after this context than after any, but for a
 * constant. */
extern const rp_system rp_desk_system;

#endif
