/* The replies to choose from: the neighbours' own, and new rows of the team's stock sentences. */
#ifndef RP_RETRIEVE_DRAFTS_H
#define RP_RETRIEVE_DRAFTS_H

#include "retrieve/clashes.h"
#include "retrieve/forecast.h"

enum { RP_MOST_JOINED = 5 };

/* A sentence, and where it was found. */
typedef struct {
    uint32_t sentence;
    uint32_t example;
    uint32_t place; /* in that example's mended reply */
} rp_part;

typedef struct {
    float utility;
    float lead;       /* the weight of the neighbours that gave just this reply, past a fifth */
    uint32_t example; /* whose whole reply it is, or RP_ABSENT */
    rp_list sentences;
    const rp_part *parts; /* one for each sentence, unless it is a whole reply */
} rp_draft;

typedef RP_ARRAY(rp_draft) rp_drafts;

typedef struct {
    const rp_phrasebook *book;
    const rp_clashes *clashes;
    const rp_codes *replies; /* each example's reply vector */
    rp_forecast *forecast;   /* made from `neighbours` */
    rp_neighbours neighbours;
    float length_price;
    size_t most_whole; /* distinct replies of the nearest neighbours to consider */
} rp_drafting;

/* Best first. */
riposte_status rp_drafts_make(rp_pool *pool, const rp_drafting *drafting, rp_drafts *drafts,
                              riposte_error *error);

/* Appends replies made by adding, dropping and replacing sentences in the best whole ones. */
riposte_status rp_drafts_compose(rp_pool *pool, const rp_drafting *drafting, rp_drafts *drafts,
                                 riposte_error *error);

/* A joined draft's masked text. One sentence may keep its placeholders, such as a greeting. */
riposte_status rp_draft_text(rp_pool *pool, const rp_phrasebook *book, const rp_draft *draft,
                             const char **text, riposte_error *error);

#endif
