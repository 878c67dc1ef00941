/* DSTC6 track 1: a history without speakers, candidates for the next turn, perhaps the answer. */
#ifndef RP_LOGS_RANKING_H
#define RP_LOGS_RANKING_H

#include "logs/reader.h"
#include "logs/records.h"

typedef struct {
    riposte_dialog dialog;
    const char *answer;  /* or NULL */
    size_t first, count; /* in `history` */
    uint32_t line;
} rp_ranking_item;

/* Facts are told from speech by the whole file, so its items wait here. Zeroed it is empty. */
typedef struct {
    RP_ARRAY(rp_ranking_item) items;
    RP_ARRAY(uint32_t) history; /* numbers in `utterances` */
    rp_lexicon utterances;
} rp_ranking;

bool rp_is_ranking_record(const json_t *record);

riposte_status rp_ranking_add(rp_reader *reader, rp_ranking *ranking, const json_t *record,
                              riposte_error *error);

/* Gives every utterance its speaker and adds the dialogs. */
riposte_status rp_ranking_finish(rp_reader *reader, const rp_ranking *ranking,
                                 riposte_error *error);

#endif
