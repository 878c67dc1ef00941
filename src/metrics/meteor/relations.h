/* Which words and phrases of a corpus may stand for each other, and why. */
#ifndef RP_METRICS_METEOR_RELATIONS_H
#define RP_METRICS_METEOR_RELATIONS_H

#include "metrics/corpus.h"

typedef enum { RP_EXACT, RP_STEM, RP_SYNONYM, RP_PARAPHRASE, RP_MATCHERS } rp_matcher;

/* The phrase `from` in a reply matches the phrase `to` in a reference. */
typedef struct {
    uint32_t from, to;
    uint32_t entry; /* a paraphrase's place in its table */
    uint8_t matcher;
    bool listed_first; /* the table has `from` before `to` */
} rp_relation;

typedef struct {
    rp_pool *pool;
    const rp_corpus *corpus;
    rp_numbering phrases; /* by rp_gram_key; a word's phrase has the word's own number */
    RP_ARRAY(rp_relation) items;
    size_t *starts; /* of each phrase's relations, and their end */
} rp_relations;

/* `paraphrases` may be NULL. */
riposte_status rp_relations_find(rp_pool *pool, const rp_corpus *corpus, const char *wordnet,
                                 const char *paraphrases, rp_relations *relations,
                                 riposte_error *error);

/* A word's membership of a group, such as a synset, in one number that sorts by group. */
typedef RP_ARRAY(uint64_t) rp_memberships;

/* Appends the synsets of each word and of its base form. */
riposte_status rp_wordnet_synsets(rp_pool *pool, const char *folder, const rp_lexicon *words,
                                  rp_memberships *synsets, riposte_error *error);

/* The folder that WordNet is installed in, or NULL. */
const char *rp_wordnet_folder(void);

/* Adds the table's pairs whose phrases are both in the corpus. */
riposte_status rp_relate_paraphrases(rp_relations *relations, const char *path,
                                     riposte_error *error);

#endif
