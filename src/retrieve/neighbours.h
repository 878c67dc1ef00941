/* The examples that resemble a context, each weighted by the chance that it shows the next reply.
 */
#ifndef RP_RETRIEVE_NEIGHBOURS_H
#define RP_RETRIEVE_NEIGHBOURS_H

#include "retrieve/index.h"
#include "retrieve/retriever.h"

/* Every example's two vectors. Read-only. */
typedef struct {
    rp_index index;   /* of the mean of the context's vector and the reply's */
    rp_codes replies; /* by id */
} rp_example_map;

/* `old` holds the examples before `examples->first_id`, whose vectors stay as they are. */
riposte_status rp_example_map_build(const rp_training *training, const rp_examples *examples,
                                    const rp_retriever *retriever, const rp_example_map *old,
                                    const rp_section *out, riposte_error *error);

riposte_status rp_example_map_load(const rp_section *in, size_t count, int width,
                                   rp_example_map *map, riposte_error *error);

enum {
    RP_FITS_REPLY,   /* the cosine to the example's reply */
    RP_FITS_CONTEXT, /* and to its context */
    RP_SAME_CONTEXT, /* by how much that is past the cosine of a mere likeness */
    RP_NEIGHBOUR_SIGNALS
};

typedef struct {
    uint32_t id;
    float signals[RP_NEIGHBOUR_SIGNALS];
    float weight;
} rp_neighbour;

typedef struct {
    rp_neighbour *items; /* nearest first */
    size_t count;
} rp_neighbours;

/* Finds up to `wanted` examples with ids below `id_limit`. They have no weights yet. */
riposte_status rp_neighbours_find(rp_pool *pool, const rp_example_map *map, const float *context,
                                  size_t wanted, size_t id_limit, rp_neighbours *neighbours,
                                  riposte_error *error);

/* A softmax of the weighted signals. */
void rp_neighbours_weigh(rp_neighbours neighbours, const float weights[RP_NEIGHBOUR_SIGNALS]);

/* A signal's weighted mean. */
float rp_neighbours_mean(rp_neighbours neighbours, int signal);

/* A signal's highest value, or 0. */
static inline float rp_neighbours_most(rp_neighbours neighbours, int signal) {
    float most = 0;
    for (size_t i = 0; i < neighbours.count; i++)
        most = fmaxf(most, neighbours.items[i].signals[signal]);
    return most;
}

#endif
