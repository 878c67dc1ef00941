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

enum { QUERIES_AT_ONCE = 256 };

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
    RP_SCOPED_POOL(scratch);
    const search_job *job = shared;
    size_t count = end - first, width = (size_t)job->index.axes.width;
    float *vectors;
    rp_scored nearest[QUERIES_AT_ONCE];
    rp_best lists[QUERIES_AT_ONCE];
    RP_NEW(&scratch, vectors, count * width);
    for (size_t i = 0; i < count; i++) {
        lists[i] = (rp_best){&nearest[i], .limit = 1};
        RP_TRY(copy_row(&job->queries, (uint32_t)(first + i), vectors + i * width, error));
    }
    rp_index_queries queries = {vectors, count, rp_examples_effort(job->index.count), SIZE_MAX};
    RP_TRY(rp_index_search(&job->index, queries, lists, error));
    for (size_t i = 0; i < count; i++) job->nearest[first + i] = nearest[i].index;
    return RIPOSTE_OK;
}

/* As in process.py, one thread is timed by the CPU's clock. */
static double now(int threads) {
    return threads == 1 ? (double)clock() / CLOCKS_PER_SEC : rp_clock();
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

    double start = now(threads);
    rp_index_plan plan = {copy_row, &vectors, vectors.count, (int)rp_padded_width(dimensions),
                          threads};
    RP_TRY(rp_index_build(&plan, &root, error));
    RP_TRY(rp_index_load(&root, &job.index, error));
    double built = now(threads);
    RP_TRY(rp_share_work(search_some, &job, job.queries.count, QUERIES_AT_ONCE, threads, error));
    for (size_t i = 0; i < root.store->tensors.count; i++)
        bytes += rp_stored_bytes(&root.store->tensors.items[i]);
    printf("{\"build_s\": %f, \"search_s\": %f, \"bytes\": %zu}\n", built - start,
           now(threads) - built, bytes);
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
