#include "nn/kmeans.h"

#include "base/random.h"

enum { ROWS_AT_ONCE = 512, SAMPLED_FOR_EACH_CENTRE = 128, MOST_ROUNDS = 20 };

/* Rows nearer than this to a centre are the same but for rounding. */
static const float no_distance = 1e-5F;

riposte_status rp_nearest_centres(rp_compute *compute, rp_matrix rows, const rp_parameter *centres,
                                  rp_scored *nearest, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int count = centres->value.rows;
    float *cosines;
    RP_NEW(&scratch, cosines, (size_t)RP_MIN(rows.rows, (int)ROWS_AT_ONCE) * count);
    for (int first = 0; first < rows.rows; first += ROWS_AT_ONCE) {
        rp_matrix some = rp_rows(rows, first, RP_MIN(rows.rows - first, (int)ROWS_AT_ONCE));
        rp_compute_reset(compute);
        rp_matrix products = rp_temporary(compute, some.rows, count);
        rp_linear(compute, some, centres, NULL, products);
        rp_download(compute, products, cosines);
        RP_TRY(rp_compute_check(compute, error));
        for (int i = 0; i < some.rows; i++) {
            const float *row = cosines + (size_t)i * count;
            rp_scored best = {row[0], 0};
            for (int c = 1; c < count; c++)
                if (row[c] > best.score) best = (rp_scored){row[c], (uint32_t)c};
            nearest[first + i] = best;
        }
    }
    return RIPOSTE_OK;
}

static int draw(rp_random *random, const float *weights, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += weights[i];
    double left = total * rp_random_uniform(random);
    for (int i = 0; i < count; i++)
        if ((left -= weights[i]) < 0) return i;
    return -1;
}

/* k-means++: each centre is a row, drawn by its squared distance from the centres so far. */
static riposte_status first_centres(rp_compute *compute, rp_matrix rows, rp_random *random,
                                    rp_matrix *centres, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    float *distances, *cosines;
    RP_NEW(&scratch, distances, rows.rows);
    RP_NEW(&scratch, cosines, rows.rows);
    for (int i = 0; i < rows.rows; i++) distances[i] = 2;
    rp_parameter all = {rows};
    RP_TRY(rp_freeze(&scratch, &all, error));
    rp_matrix products = rp_temporary(compute, 1, rows.rows);
    int count = 0, row;
    while (count < centres->rows && (row = draw(random, distances, rows.rows)) >= 0) {
        rp_copy(compute, rp_rows(rows, row, 1), rp_rows(*centres, count++, 1));
        rp_linear(compute, rp_rows(rows, row, 1), &all, NULL, products);
        rp_download(compute, products, cosines);
        for (int i = 0; i < rows.rows; i++) {
            float distance = cosines[i] < 1 - no_distance ? 1 - cosines[i] : 0;
            distances[i] = RP_MIN(distances[i], distance);
        }
    }
    centres->rows = RP_MAX(count, 1);
    return rp_compute_check(compute, error);
}

/* One of Lloyd's rounds. A centre that has lost all its rows stays where it is. */
static riposte_status move_centres(rp_compute *compute, rp_matrix rows, rp_matrix centres,
                                   int *homes, int *moved, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scored *nearest;
    rp_parameter frozen = {centres};
    RP_NEW(&scratch, nearest, rows.rows);
    RP_TRY(rp_freeze(&scratch, &frozen, error));
    RP_TRY(rp_nearest_centres(compute, rows, &frozen, nearest, error));
    *moved = 0;
    for (int i = 0; i < rows.rows; i++) {
        *moved += homes[i] != (int)nearest[i].index;
        homes[i] = (int)nearest[i].index;
    }
    rp_blend(compute, 0, centres, 1e-4F, centres);
    rp_scatter(compute, rows, (rp_picks){homes}, centres, NULL);
    rp_normalise(compute, centres, 1, centres);
    return rp_compute_check(compute, error);
}

riposte_status rp_kmeans(rp_pool *pool, rp_compute *compute, rp_matrix rows, int wanted,
                         uint64_t seed, rp_matrix *centres, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_random random = {seed};
    int count = (int)RP_MIN((int64_t)rows.rows, (int64_t)wanted * SAMPLED_FOR_EACH_CENTRE), *homes;
    uint32_t *order;
    rp_matrix sample;
    RP_TRY(rp_matrix_new(pool, RP_MAX(RP_MIN(wanted, count), 1), rows.columns, centres, error));
    if (!count) return RIPOSTE_OK;
    RP_TRY(rp_matrix_new(&scratch, count, rows.columns, &sample, error));
    RP_NEW(&scratch, order, rows.rows);
    RP_NEW(&scratch, homes, count);
    rp_random_permutation(&random, order, (size_t)rows.rows);
    rp_compute_reset(compute);
    rp_gather(compute, rows, (rp_picks){(const int *)order}, sample);
    RP_TRY(first_centres(compute, sample, &random, centres, error));
    for (int round = 0, moved = count; round < MOST_ROUNDS && moved > count / 200; round++)
        RP_TRY(move_centres(compute, sample, *centres, homes, &moved, error));
    return RIPOSTE_OK;
}
