#include "retrieve/axes.h"

#include "base/random.h"
#include "base/stored.h"

enum { ROUNDS = 5 };

/* Gram and Schmidt's method. A second sweep removes what the first one's rounding left. */
static void make_orthonormal(rp_routines routines, rp_matrix rows, int sweeps) {
    for (int i = 0; i < rows.rows; i++) {
        float *row = rp_row(rows, i);
        for (int sweep = 0; sweep < sweeps; sweep++) {
            for (int earlier = 0; earlier < i; earlier++) {
                const float *other = rp_row(rows, earlier);
                float shared = routines.dense->dot(row, other, rows.columns);
                routines.dense->blend(-shared, other, 1, row, rows.columns);
            }
            rp_make_unit(routines, row, rows.columns);
        }
    }
}

/* A little is added in every direction, for the vectors that the sample lacks. */
static riposte_status find_covariance(rp_pool *pool, const rp_kernels *dense, rp_matrix sample,
                                      rp_parameter *covariance, riposte_error *error) {
    enum { ROWS_AT_ONCE = 256 };
    const float added_share = 0.02F, least_added = 1e-7F;
    int width = sample.columns;
    rp_matrix *sums = &covariance->value;
    RP_TRY(rp_matrix_new(pool, width, width, sums, error));
    for (int first = 0; first < sample.rows; first += ROWS_AT_ONCE) {
        RP_SCOPED_POOL(scratch);
        int count = RP_MIN(sample.rows - first, (int)ROWS_AT_ONCE);
        float *packed, *rows = rp_row(sample, first);
        RP_NEW(&scratch, packed, count * (width + dense->panel));
        dense->pack((rp_operand){rows, count, width, sample.stride, 1}, packed);
        dense->multiply((rp_operand){rows, width, count, 1, sample.stride}, packed, NULL, true,
                        *sums);
    }
    float variance = 0;
    for (int i = 0; i < width; i++) {
        dense->blend(1 / (float)sample.rows, rp_row(*sums, i), 0, rp_row(*sums, i), width);
        variance += rp_row(*sums, i)[i] / (float)width;
    }
    for (int i = 0; i < width; i++) rp_row(*sums, i)[i] += added_share * variance + least_added;
    return rp_freeze(pool, covariance, error);
}

riposte_status rp_axes_learn(rp_matrix sample, int principal, const rp_section *out,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int width = sample.columns;
    float mean[RP_MOST_WIDTH] = {0}, spreads[RP_MOST_WIDTH];
    rp_routines routines;
    RP_TRY(rp_routines_choose(&routines, error));
    const rp_kernels *dense = routines.dense;
    for (int i = 0; i < sample.rows; i++)
        dense->blend(1 / (float)sample.rows, rp_row(sample, i), 1, mean, width);
    for (int i = 0; i < sample.rows; i++) dense->blend(-1, mean, 1, rp_row(sample, i), width);

    rp_parameter covariance = {0};
    rp_matrix axes, stretched;
    rp_random random = {1};
    RP_TRY(find_covariance(&scratch, dense, sample, &covariance, error));
    RP_TRY(rp_matrix_new(&scratch, width, width, &axes, error));
    RP_TRY(rp_matrix_new(&scratch, width, width, &stretched, error));
    for (int i = 0; i < width; i++)
        for (int k = 0; k < width; k++) rp_row(axes, i)[k] = rp_random_uniform(&random) - 0.5F;
    /* Subspace iteration: each product with the covariance turns the axes toward the widest. */
    rp_matrix first = rp_rows(axes, 0, principal);
    for (int round = 0; round < ROUNDS; round++) {
        rp_multiply_rows(routines, first, &covariance, NULL, stretched);
        memcpy(first.data, stretched.data, (size_t)principal * first.stride * sizeof(float));
        make_orthonormal(routines, first, 1);
    }
    make_orthonormal(routines, axes, 2);
    rp_multiply_rows(routines, axes, &covariance, NULL, stretched);
    for (int i = 0; i < width; i++)
        spreads[i] = sqrtf(dense->dot(rp_row(axes, i), rp_row(stretched, i), width));

    RP_TRY(rp_put_vector(out, "mean", RP_F32, mean, (size_t)width, error));
    RP_TRY(rp_put_vector(out, "spreads", RP_F32, spreads, (size_t)width, error));
    return rp_put_vector(out, "axes", RP_F32, axes.data, (size_t)width * (size_t)width, error);
}

riposte_status rp_axes_load(const rp_section *in, rp_axes *axes, riposte_error *error) {
    rp_stored mean = {RP_F32, RP_ANY_SIZE};
    RP_TRY(rp_section_get(in, "mean", &mean, error));
    size_t width = mean.rows;
    if (!width || width > RP_MOST_WIDTH || width % RP_WIDTH_STEP) return RP_DAMAGED(in, "mean");
    axes->width = (int)width;
    RP_TRY(rp_get_weights(in, "mean", width, &axes->mean, error));
    RP_TRY(rp_get_weights(in, "spreads", width, &axes->spreads, error));
    RP_TRY(rp_get_weights(in, "axes", width * width, &axes->axes, error));
    return rp_routines_choose(&axes->routines, error);
}
