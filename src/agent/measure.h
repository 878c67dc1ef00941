/* What scoring files and evaluating models share. */
#ifndef RP_AGENT_MEASURE_H
#define RP_AGENT_MEASURE_H

#include "metrics/scoring.h"

/* The encoder lives in `pool`. A NULL path gives none. */
riposte_status rp_encoder_read(rp_pool *pool, const char *path, const rp_sentence_encoder **encoder,
                               riposte_error *error);

/* Tokenises the texts if the options ask, and adds every text measure. */
riposte_status rp_measure_texts(rp_scoring scoring, rp_results *results, riposte_error *error);

/* Hands the results over if `status` is a success, and frees them otherwise. */
riposte_status rp_finish_results(riposte_status status, rp_results *made,
                                 riposte_results **results);

#endif
