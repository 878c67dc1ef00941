#include "task/bags.h"

#include "base/random.h"
#include "base/stored.h"

#include <string.h>

enum { ROUNDS = 8 };

uint64_t rp_bag_key(rp_bag bag) {
    uint64_t key = 0;
    for (size_t i = 0; i < bag.count; i++) key += rp_hash_mix(bag.words[i] + 1);
    return key;
}

static riposte_status learn_rarities(rp_pool *pool, const rp_bag *bags, size_t count,
                                     rp_quantizer *quantizer, riposte_error *error) {
    RP_ARRAY(float) uses = {0};
    RP_RESERVE(pool, uses, 1);
    for (const rp_bag *bag = bags; bag < bags + count; bag++)
        for (size_t i = 0; i < bag->count; i++) {
            uint32_t word;
            RP_TRY(rp_numbering_add(pool, &quantizer->words, bag->words[i], &word, error));
            if (word == uses.count) RP_PUSH(pool, uses, 0);
            uses.items[word]++;
        }
    /* The root keeps one odd word from outweighing what a turn has in common with others. */
    for (size_t i = 0; i < uses.count; i++)
        uses.items[i] = sqrtf(logf(1 + (float)count / uses.items[i]));
    quantizer->rarities = uses.items;
    return RIPOSTE_OK;
}

static float bag_length(const rp_quantizer *quantizer, rp_bag bag) {
    float squares = 1e-9F;
    for (size_t i = 0; i < bag.count; i++) {
        uint32_t word = rp_numbering_find(&quantizer->words, bag.words[i]);
        squares += word == RP_ABSENT ? 1 : quantizer->rarities[word] * quantizer->rarities[word];
    }
    return sqrtf(squares);
}

static void place_centres(const rp_quantizer *quantizer, const rp_bag *bags,
                          const uint32_t *clusters, size_t count, float *centres) {
    size_t width = quantizer->cluster_count, size = quantizer->words.keys.count * width;
    float squares[RP_MOST_CLUSTERS] = {0};
    memset(centres, 0, size * sizeof *centres);
    for (size_t b = 0; b < count; b++) {
        if (clusters[b] == RP_ABSENT) continue;
        float scale = 1 / bag_length(quantizer, bags[b]);
        for (size_t i = 0; i < bags[b].count; i++) {
            uint32_t word = rp_numbering_find(&quantizer->words, bags[b].words[i]);
            centres[word * width + clusters[b]] += scale * quantizer->rarities[word];
        }
    }
    for (size_t i = 0; i < size; i++) squares[i % width] += centres[i] * centres[i];
    for (size_t i = 0; i < size; i++) centres[i] /= sqrtf(squares[i % width] + 1e-9F);
}

typedef struct {
    uint32_t cluster, lead, count;
} majority;

/* A bag seen once tells the model nothing that its words do not. */
static riposte_status learn_bags(rp_pool *pool, const rp_bag *bags, const uint32_t *clusters,
                                 size_t count, rp_quantizer *quantizer, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_numbering keys = {0};
    RP_ARRAY(majority) votes = {0};
    uint32_t number, *bag_clusters;
    RP_RESERVE(&scratch, votes, 1);
    for (size_t i = 0; i < count; i++) {
        if (clusters[i] == RP_ABSENT) continue;
        RP_TRY(rp_numbering_add(&scratch, &keys, rp_bag_key(bags[i]), &number, error));
        if (number == votes.count) RP_PUSH(&scratch, votes, (majority){0});
        majority *vote = &votes.items[number];
        if (!vote->lead) vote->cluster = clusters[i];
        vote->lead += vote->cluster == clusters[i] ? 1 : UINT32_MAX;
        vote->count++;
    }
    RP_NEW(pool, bag_clusters, votes.count);
    for (size_t i = 0; i < votes.count; i++) {
        if (votes.items[i].count < 2) continue;
        RP_TRY(rp_numbering_add(pool, &quantizer->bags, keys.keys.items[i], &number, error));
        bag_clusters[number] = votes.items[i].cluster;
    }
    quantizer->bag_clusters = bag_clusters;
    return RIPOSTE_OK;
}

riposte_status rp_quantizer_learn(rp_pool *pool, const rp_bag *bags, const uint32_t *clusters,
                                  size_t count, uint32_t cluster_count, rp_quantizer *quantizer,
                                  riposte_error *error) {
    float *centres;
    *quantizer = (rp_quantizer){cluster_count};
    RP_TRY(learn_rarities(pool, bags, count, quantizer, error));
    RP_NEW(pool, centres, quantizer->words.keys.count * cluster_count);
    place_centres(quantizer, bags, clusters, count, centres);
    quantizer->centres = centres;
    return learn_bags(pool, bags, clusters, count, quantizer, error);
}

/* Each new centre is the farthest of a few bags drawn at random. */
static void seed_centres(const rp_quantizer *quantizer, const rp_bag *bags, size_t count,
                         uint64_t seed, uint32_t *clusters, float *centres) {
    rp_random random = rp_random_seeded(seed, count);
    float cosines[RP_MOST_CLUSTERS];
    for (size_t i = 0; i < count; i++) clusters[i] = RP_ABSENT;
    for (uint32_t cluster = 0; cluster < quantizer->cluster_count; cluster++) {
        uint32_t chosen = RP_ABSENT;
        float least = 0.95F;
        for (int draw = 0; draw < 4; draw++) {
            uint32_t bag = rp_random_below(&random, (uint32_t)count);
            uint32_t nearest = rp_quantizer_compare(quantizer, bags[bag], cosines);
            float cosine = nearest == RP_ABSENT ? 0 : cosines[nearest];
            if (cosine < least) least = cosine, chosen = bag;
        }
        if (chosen == RP_ABSENT) continue;
        clusters[chosen] = cluster;
        place_centres(quantizer, bags, clusters, count, centres);
    }
}

riposte_status rp_cluster_bags(const rp_bag *bags, size_t count, uint32_t cluster_count,
                               uint64_t seed, uint32_t *clusters, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_quantizer quantizer = {cluster_count};
    float *centres, cosines[RP_MOST_CLUSTERS];
    if (!count) return RIPOSTE_OK;
    RP_TRY(learn_rarities(&pool, bags, count, &quantizer, error));
    RP_NEW(&pool, centres, quantizer.words.keys.count * cluster_count);
    quantizer.centres = centres;
    seed_centres(&quantizer, bags, count, seed, clusters, centres);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++)
            clusters[i] = rp_quantizer_compare(&quantizer, bags[i], cosines);
        place_centres(&quantizer, bags, clusters, count, centres);
    }
    return RIPOSTE_OK;
}

uint32_t rp_quantizer_compare(const rp_quantizer *quantizer, rp_bag bag, float *cosines) {
    size_t width = quantizer->cluster_count;
    float scale = 1 / bag_length(quantizer, bag), most = 0;
    memset(cosines, 0, width * sizeof *cosines);
    for (size_t i = 0; i < bag.count; i++) {
        uint32_t word = rp_numbering_find(&quantizer->words, bag.words[i]);
        if (word == RP_ABSENT) continue;
        const float *row = quantizer->centres + word * width,
                    weight = scale * quantizer->rarities[word];
#pragma omp simd
        for (size_t cluster = 0; cluster < width; cluster++)
            cosines[cluster] += weight * row[cluster];
    }
    uint32_t nearest = RP_ABSENT;
    for (uint32_t cluster = 0; cluster < width; cluster++)
        if (cosines[cluster] > most) most = cosines[nearest = cluster];
    return nearest;
}

uint32_t rp_quantize(const rp_quantizer *quantizer, rp_bag bag) {
    uint32_t known = rp_numbering_find(&quantizer->bags, rp_bag_key(bag));
    float cosines[RP_MOST_CLUSTERS];
    return known != RP_ABSENT ? quantizer->bag_clusters[known]
                              : rp_quantizer_compare(quantizer, bag, cosines);
}

riposte_status rp_quantizer_save(const rp_quantizer *quantizer, const rp_section *out,
                                 riposte_error *error) {
    size_t words = quantizer->words.keys.count;
    RP_TRY(rp_put_vector(out, "count", RP_U32, &quantizer->cluster_count, 1, error));
    RP_TRY(rp_put_keys(out, "bags", &quantizer->bags, error));
    RP_TRY(rp_put_vector(out, "clusters", RP_U32, quantizer->bag_clusters,
                         quantizer->bags.keys.count, error));
    RP_TRY(rp_put_keys(out, "words", &quantizer->words, error));
    RP_TRY(rp_put_vector(out, "rarities", RP_F32, quantizer->rarities, words, error));
    return rp_put_vector(out, "centres", RP_F32, quantizer->centres,
                         words * quantizer->cluster_count, error);
}

riposte_status rp_quantizer_load(const rp_section *in, rp_quantizer *quantizer,
                                 riposte_error *error) {
    const uint32_t *count;
    RP_TRY(rp_get_indices(in, "count", 1, RP_MOST_CLUSTERS + 1, &count, error));
    quantizer->cluster_count = *count;
    RP_TRY(rp_get_keys(in, "bags", &quantizer->bags, error));
    RP_TRY(rp_get_indices(in, "clusters", quantizer->bags.keys.count, *count,
                          &quantizer->bag_clusters, error));
    RP_TRY(rp_get_keys(in, "words", &quantizer->words, error));
    size_t words = quantizer->words.keys.count;
    RP_TRY(rp_get_weights(in, "rarities", words, &quantizer->rarities, error));
    return rp_get_weights(in, "centres", words * *count, &quantizer->centres, error);
}
