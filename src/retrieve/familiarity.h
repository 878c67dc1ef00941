/* How much a customer's message resembles those of the logs. */
#ifndef RP_RETRIEVE_FAMILIARITY_H
#define RP_RETRIEVE_FAMILIARITY_H

#include "retrieve/neighbours.h"

/* Higher is more familiar; the scale is the same for all logs. It changes the neighbours' weights.
 */
float rp_message_familiarity(const rp_retriever *retriever, const rp_bag *context,
                             rp_neighbours neighbours);

/* The familiarity below which a turn is handed off, given that of real held-out turns: at most
 * about an eighth of real turns fall below it. */
riposte_status rp_least_familiarity(const rp_retriever *retriever, const float *held_out,
                                    size_t count, float *least, riposte_error *error);

#endif
