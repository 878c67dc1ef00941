/* The runs of one to four words that several replies share, and how rare each is. Read-only. */
#ifndef RP_RETRIEVE_GRAMS_H
#define RP_RETRIEVE_GRAMS_H

#include "retrieve/phrasebook.h"

typedef struct {
    float rarity; /* the square of CIDEr's idf */
    float trust;  /* below 1: an n-gram of few replies recurs less than its count suggests */
} rp_gram;

typedef struct {
    size_t count;
    const rp_gram *items;
    const struct rp_gram_bucket *buckets; /* from an n-gram's hash to its number */
    size_t bucket_count;
    float unknown_rarity;
} rp_grams;

/* Learns from the examples with ids below `id_limit`, or a sample of them. */
riposte_status rp_grams_learn(const rp_phrasebook *book, size_t id_limit, const rp_section *out,
                              riposte_error *error);
riposte_status rp_grams_load(const rp_section *in, rp_grams *grams, riposte_error *error);

/* A reply's n-grams, by order. */
typedef struct {
    uint32_t known[RP_ORDERS][RP_MOST_REPLY_TOKENS];
    size_t counts[RP_ORDERS];
    size_t length;
} rp_reply_grams;

void rp_grams_find(const rp_grams *grams, rp_sentence reply, rp_reply_grams *found);

/* Of a reply's words. */
float rp_mean_idf(const rp_grams *grams, rp_sentence reply);

/* The cosine between two replies' words, weighted by idf. */
float rp_word_cosine(const rp_grams *grams, rp_sentence one, rp_sentence other);

#endif
