/*
 * Quantization by bag of words. A bag that the logs have goes to its cluster, and any other to the
 * nearest one, by the cosine of words weighted by their rarity.
 */
#ifndef RP_TASK_BAGS_H
#define RP_TASK_BAGS_H

#include "base/store.h"

enum { RP_MOST_CLUSTERS = 1024 };

typedef struct {
    const uint64_t *words;
    size_t count;
} rp_bag;

/* The same for any order of the words. */
uint64_t rp_bag_key(rp_bag bag);

typedef struct {
    uint32_t cluster_count;
    rp_numbering bags;
    const uint32_t *bag_clusters;
    rp_numbering words;
    const float *rarities;
    const float *centres; /* for each word, its weight in each cluster */
} rp_quantizer;

/* Learns given clusters, in `pool`. A bag whose cluster is RP_ABSENT is left out. */
riposte_status rp_quantizer_learn(rp_pool *pool, const rp_bag *bags, const uint32_t *clusters,
                                  size_t count, uint32_t cluster_count, rp_quantizer *quantizer,
                                  riposte_error *error);

/* Finds clusters by spherical k-means. Some may stay empty. */
riposte_status rp_cluster_bags(const rp_bag *bags, size_t count, uint32_t cluster_count,
                               uint64_t seed, uint32_t *clusters, riposte_error *error);

/* Fills the bag's cosine with each cluster, and gives the nearest, or RP_ABSENT if all are 0. */
uint32_t rp_quantizer_compare(const rp_quantizer *quantizer, rp_bag bag, float *cosines);

uint32_t rp_quantize(const rp_quantizer *quantizer, rp_bag bag);

static inline bool rp_quantizer_knows(const rp_quantizer *quantizer, rp_bag bag) {
    return rp_numbering_find(&quantizer->bags, rp_bag_key(bag)) != RP_ABSENT;
}

riposte_status rp_quantizer_save(const rp_quantizer *quantizer, const rp_section *out,
                                 riposte_error *error);
riposte_status rp_quantizer_load(const rp_section *in, rp_quantizer *quantizer,
                                 riposte_error *error);

#endif
