/* How much a customer's message resembles those of the logs. */
#ifndef RP_RETRIEVE_FAMILIARITY_H
#define RP_RETRIEVE_FAMILIARITY_H

#include "retrieve/neighbours.h"

/* What a message is measured against. Read-only. */
typedef struct {
    const rp_retriever *retriever;
    rp_numbering general_words;
    float listed; /* from 0 to 1: how well those cover the language of the logs */
    float size;   /* from 0 for a few dozen dialogs to 1 for ten thousand */
} rp_usual_talk;

riposte_status rp_usual_talk_open(rp_pool *pool, const rp_retriever *retriever, rp_usual_talk *talk,
                                  riposte_error *error);

/* About the log-odds that the message is on the logs' subject. It changes the neighbours' weights.
 */
float rp_message_familiarity(const rp_usual_talk *talk, const rp_bag *context,
                             rp_neighbours neighbours);

/* The familiarity below which a turn is handed off, given that of real held-out turns: at most
 * about an eighth of real turns fall below it. */
riposte_status rp_least_familiarity(const float *held_out, size_t count, float *least,
                                    riposte_error *error);

#endif
