/*
 * The archive's replies as sentences and words, with what the logs show of how sentences combine.
 * Read-only.
 */
#ifndef RP_RETRIEVE_PHRASEBOOK_H
#define RP_RETRIEVE_PHRASEBOOK_H

#include "metrics/sentence.h"
#include "retrieve/archive.h"
#include "retrieve/lists.h"

enum { RP_MOST_REPLY_TOKENS = 160 }; /* later ones are not compared */

/* What is known of a sentence. */
enum {
    RP_STOCK = 1,   /* it was sent in different replies, and stands by itself */
    RP_OPENS = 2,   /* it has begun a reply, */
    RP_FOLLOWS = 4, /* come after another sentence, */
    RP_LEADS = 8,   /* come before one, */
    RP_CLOSES = 16  /* or ended a reply */
};

typedef struct {
    const char **words;
    size_t word_count;
    const char **texts;    /* by sentence */
    const uint8_t *traits; /* by sentence */
    rp_lists tokens;       /* by sentence: its words */
    rp_lists logged;       /* by example: its sentences, with their placeholders */
    rp_lists mended;       /* by example: its sentences as sent where nothing can be filled in */
} rp_phrasebook;

/* Only the examples below `id_limit` show how sentences are used. */
riposte_status rp_phrasebook_build(const rp_archive *archive, size_t id_limit,
                                   const rp_style *style, const rp_section *out,
                                   riposte_error *error);
riposte_status rp_phrasebook_load(const rp_section *in, size_t example_count, rp_phrasebook *book,
                                  riposte_error *error);

/* The words of some sentences, in `room`. */
rp_sentence rp_phrasebook_spell(const rp_phrasebook *book, rp_list sentences,
                                uint32_t room[RP_MOST_REPLY_TOKENS]);

/* Starts bringing these sentences' words into the cache. */
void rp_phrasebook_fetch(const rp_phrasebook *book, rp_list sentences);

#endif
