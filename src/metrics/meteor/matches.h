/* Finding every way in which a reply's words and phrases match a reference's. */
#ifndef RP_METRICS_METEOR_MATCHES_H
#define RP_METRICS_METEOR_MATCHES_H

#include "metrics/meteor/relations.h"

/* The search is quadratic in a text's length at worst. */
enum { RP_METEOR_MOST_WORDS = 2000 };

enum { RP_REPLY_SIDE, RP_REFERENCE_SIDE, RP_SIDES };

typedef struct {
    uint16_t start[RP_SIDES], length[RP_SIDES];
    uint8_t matcher;
    uint64_t rank; /* among those that start at one word of the reference */
} rp_match;

typedef struct {
    const rp_relation *relation;
    uint32_t next; /* for the same phrase, from 1 */
    uint16_t start, length;
} rp_offer;

/* One thread's working memory. Zeroed but for `pool` and `relations`, it is ready. */
typedef struct {
    rp_pool *pool;
    const rp_relations *relations;
    rp_sentence reply;
    RP_ARRAY(rp_offer) offers; /* the phrases that the reply's can stand for */
    uint32_t *latest_offers;   /* by phrase, from 1 */
    RP_ARRAY(rp_match) matches;
} rp_match_finder;

riposte_status rp_match_finder_set_reply(rp_match_finder *finder, rp_sentence reply,
                                         riposte_error *error);

/* Fills `matches`, by their start in the reference and then in the order of METEOR's own search,
 * which decides its ties. */
riposte_status rp_find_matches(rp_match_finder *finder, rp_sentence reference,
                               riposte_error *error);

#endif
