#include "retrieve/neighbours.h"

#include "retrieve/fit.h"

enum { MOST_SCANNED = 100000 };

static const float likeness = 0.7F;

typedef struct {
    const rp_style *style;
    const rp_examples *examples;
    const rp_retriever *retriever;
    const rp_example_map *old;
    const uint32_t *old_rows;
    rp_codes replies;
} map_job;

/* Keeps the reply's vector on the way. */
static riposte_status example_vector(const void *user, uint32_t id, float *vector,
                                     riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const map_job *job = user;
    float reply[RP_MOST_WIDTH];
    if (id < job->examples->first_id) {
        rp_index_add_row(&job->old->index, job->old_rows[id], vector);
        rp_codes_copy(&job->old->replies, id, &job->replies, id);
        return RIPOSTE_OK;
    }
    rp_example example = job->examples->items[id - job->examples->first_id];
    riposte_dialog context = rp_example_context(example);
    rp_bag bag = {&scratch, job->style};
    RP_TRY(rp_bag_of_context(&bag, &context, error));
    rp_retriever_encode(job->retriever, &bag, vector);
    RP_TRY(rp_bag_of_reply(&bag, rp_example_reply(example), error));
    rp_retriever_encode(job->retriever, &bag, reply);
    rp_codes_set(&job->replies, id, reply);
    job->replies.routines.dense->blend(0.5F, reply, 0.5F, vector, job->replies.width);
    return RIPOSTE_OK;
}

riposte_status rp_example_map_build(const rp_training *training, const rp_examples *examples,
                                    const rp_retriever *retriever, const rp_example_map *old,
                                    const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    map_job job = {training->style, examples, retriever, old};
    rp_section index = rp_section_of(out, "index"), replies = rp_section_of(out, "replies");
    rp_index_plan plan = {example_vector, &job, examples->id_limit, retriever->table.width,
                          training->options->threads};
    if (old) RP_TRY(rp_index_rows(&scratch, &old->index, &job.old_rows, error));
    RP_TRY(rp_codes_create(&replies, plan.count, plan.width, &job.replies, error));
    return rp_index_build(&plan, &index, error);
}

riposte_status rp_example_map_load(const rp_section *in, size_t count, int width,
                                   rp_example_map *map, riposte_error *error) {
    rp_section index = rp_section_of(in, "index"), replies = rp_section_of(in, "replies");
    RP_TRY(rp_index_load(&index, &map->index, error));
    RP_TRY(rp_codes_load(&replies, &map->replies, error));
    if (map->index.count != count || map->index.axes.width != width)
        return RP_DAMAGED(&index, "codes");
    if (map->replies.count != count || map->replies.width != width)
        return RP_DAMAGED(&replies, "codes");
    return RIPOSTE_OK;
}

riposte_status rp_neighbours_find(rp_pool *pool, const rp_example_map *map, const float *context,
                                  size_t wanted, size_t id_limit, rp_neighbours *neighbours,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_best best = {.limit = RP_MIN(wanted, map->replies.count)};
    rp_query query;
    RP_NEW(&scratch, best.items, best.limit);
    RP_TRY(rp_index_search(&map->index, (rp_index_queries){context, 1, MOST_SCANNED, id_limit},
                           &best, error));
    RP_NEW(pool, neighbours->items, best.count);
    neighbours->count = best.count;
    rp_query_set(&map->replies, context, &query);
    for (size_t i = 0; i < best.count; i++) {
        float to_reply = rp_codes_dot(&map->replies, best.items[i].index, &query);
        float to_context = 2 * best.items[i].score - to_reply;
        neighbours->items[i] = (rp_neighbour){
            best.items[i].index, {to_reply, to_context, fmaxf(to_context - likeness, 0)}};
    }
    return RIPOSTE_OK;
}

void rp_neighbours_weigh(rp_neighbours neighbours, const float weights[RP_NEIGHBOUR_SIGNALS]) {
    rp_neighbour *end = neighbours.items + neighbours.count;
    float most = -INFINITY, sum = 0;
    for (rp_neighbour *one = neighbours.items; one < end; one++) {
        one->weight = rp_weigh(weights, one->signals, RP_NEIGHBOUR_SIGNALS);
        most = RP_MAX(most, one->weight);
    }
    for (rp_neighbour *one = neighbours.items; one < end; one++)
        sum += one->weight = expf(one->weight - most);
    for (rp_neighbour *one = neighbours.items; one < end; one++) one->weight /= sum;
}

float rp_neighbours_mean(rp_neighbours neighbours, int signal) {
    float mean = 0;
    for (size_t i = 0; i < neighbours.count; i++)
        mean += neighbours.items[i].weight * neighbours.items[i].signals[signal];
    return mean;
}
