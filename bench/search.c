/*
 * Builds the example index and searches it, for bench/retrieval.py.
 *
 *     bench_search VECTORS QUERIES DIMENSIONS THREADS NEAREST
 *
 * The first two files are rows of floats. NEAREST gets a 32-bit id for each query.
 */
#include "base/clock.h"
#include "base/file.h"
#include "base/threads.h"
#include "retrieve/examples.h"
#include "retrieve/index.h"

#include <stdlib.h>

typedef struct {
    const float *values;
    size_t count, dimensions;
} rows;

typedef struct {
    rp_index index;
    rows queries;
    uint32_t *nearest;
} search_job;

static riposte_status read_rows(rp_pool *pool, const char *path, size_t dimensions, rows *read,
                                riposte_error *error) {
    rp_buffer file;
    RP_TRY(rp_file_read(pool, path, SIZE_MAX / 4, &file, error));
    *read = (rows){(const float *)file.items, file.count / sizeof(float) / dimensions, dimensions};
    return read->count ? RIPOSTE_OK : RP_FAIL(RIPOSTE_BAD_INPUT, "%s holds no vector", path);
}

static riposte_status copy_row(const void *user, uint32_t id, float *vector, riposte_error *error) {
    (void)error;
    const rows *all = user;
    memcpy(vector, all->values + id * all->dimensions, all->dimensions * sizeof *vector);
    return RIPOSTE_OK;
}

static riposte_status search_some(void *shared, int thread, size_t first, size_t end,
                                  riposte_error *error) {
    (void)thread;
    const search_job *job = shared;
    float vector[RP_MOST_WIDTH] = {0};
    rp_index_query query = {vector, rp_examples_effort(job->index.rows.count), SIZE_MAX};
    for (size_t i = first; i < end; i++) {
        rp_best best = {&(rp_scored){0}, .limit = 1};
        RP_TRY(copy_row(&job->queries, (uint32_t)i, vector, error));
        RP_TRY(rp_index_search(&job->index, query, &best, error));
        job->nearest[i] = best.items[0].index;
    }
    return RIPOSTE_OK;
}

static riposte_status run(char **argv, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t dimensions = strtoul(argv[3], NULL, 10), bytes = 0;
    int threads = rp_thread_count((int)strtol(argv[4], NULL, 10));
    if (!dimensions || dimensions > RP_MOST_WIDTH)
        return RP_FAIL(RIPOSTE_BAD_CALL, "bad DIMENSIONS");
    rows vectors;
    search_job job;
    rp_section root;
    rp_new_file *out;
    RP_TRY(read_rows(&pool, argv[1], dimensions, &vectors, error));
    RP_TRY(read_rows(&pool, argv[2], dimensions, &job.queries, error));
    RP_NEW(&pool, job.nearest, job.queries.count);
    RP_TRY(rp_store_create(&pool, &root, error));

    double start = rp_clock();
    rp_index_plan plan = {copy_row, &vectors, vectors.count, (int)rp_padded_width(dimensions),
                          threads};
    RP_TRY(rp_index_build(&plan, &root, error));
    RP_TRY(rp_index_load(&root, &job.index, error));
    double built = rp_clock();
    RP_TRY(rp_share_work(search_some, &job, job.queries.count, 64, threads, error));
    for (size_t i = 0; i < root.store->tensors.count; i++)
        bytes += rp_stored_bytes(&root.store->tensors.items[i]);
    printf("{\"build_s\": %f, \"search_s\": %f, \"bytes\": %zu}\n", built - start,
           rp_clock() - built, bytes);
    RP_TRY(rp_file_begin(&pool, argv[5], &out, error));
    fwrite(job.nearest, sizeof *job.nearest, job.queries.count, out->stream);
    return rp_file_commit(out, error);
}

int main(int argc, char **argv) {
    riposte_error error = {.message = "usage: VECTORS QUERIES DIMENSIONS THREADS NEAREST"};
    if (argc == 6 && run(argv, &error) == RIPOSTE_OK) return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
