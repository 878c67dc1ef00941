/* The cosine between the mean word vectors of two replies: equation 9's Sim. */
#ifndef RP_GENERATE_SIMILARITY_H
#define RP_GENERATE_SIMILARITY_H

#include "generate/pairs.h"

typedef struct {
    const float **rows; /* for each of the generator's words; NULL where it has no vector */
    size_t dimensions;
    float *sums; /* room for two vectors */
} rp_similarity;

riposte_status rp_similarity_open(rp_pool *pool, const rp_word_vectors *vectors,
                                  const rp_vocabulary *vocabulary, rp_similarity *similarity,
                                  riposte_error *error);

/* 0 where a reply has no word with a vector. */
float rp_similarity_of(const rp_similarity *similarity, rp_phrase first, rp_phrase second);

#endif
