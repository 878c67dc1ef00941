#include "retrieve/centres.h"

#include "base/stored.h"
#include "nn/kmeans.h"

/* Grouping by the axes that hold just over half of the variance keeps near vectors together at
 * least as well as grouping by all. */
static int axes_used(const rp_axes *axes) {
    const float share = 0.6F;
    float left = share * axes->routines.dense->dot(axes->spreads, axes->spreads, axes->width);
    int count = 0;
    for (; left > 0 && count < axes->width - 1; count++)
        left -= axes->spreads[count] * axes->spreads[count];
    return count;
}

/* The mean is put back as one more number, since the angles that matter are seen from the origin.
 */
riposte_status rp_centres_learn(const rp_axes *axes, rp_matrix sample, int wanted, int threads,
                                const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int used = axes_used(axes);
    float mean = sqrtf(axes->routines.dense->dot(axes->mean, axes->mean, axes->width));
    rp_compute *compute;
    rp_matrix centres;
    sample = rp_columns(sample, 0, used + 1);
    for (int i = 0; i < sample.rows; i++) rp_row(sample, i)[used] = mean;
    RP_TRY(rp_compute_open(&scratch, threads, &compute, error));
    rp_normalise(compute, sample, 1, sample);
    RP_TRY(rp_compute_check(compute, error));
    RP_TRY(rp_kmeans(&scratch, compute, sample, wanted, 1, &centres, error));
    for (int i = 0; i < centres.rows; i++) rp_row(centres, i)[used] *= mean;
    return rp_section_put(out, "centres",
                          (rp_stored){RP_F32, (size_t)centres.rows, (size_t)used + 1, centres.data},
                          error);
}

riposte_status rp_centres_load(const rp_section *in, const rp_axes *axes, rp_centres *centres,
                               riposte_error *error) {
    rp_stored stored = {RP_F32, RP_ANY_SIZE, RP_ANY_SIZE};
    float *biases;
    RP_TRY(rp_section_get(in, "centres", &stored, error));
    if (stored.rows > UINT16_MAX || stored.columns < 2 || stored.columns > (size_t)axes->width)
        return RP_DAMAGED(in, "centres");
    int used = (int)stored.columns - 1;
    rp_matrix directions = {(float *)stored.data, (int)stored.rows, used, used + 1};
    RP_NEW(in->store->pool, biases, stored.rows);
    for (int i = 0; i < directions.rows; i++) biases[i] = rp_row(directions, i)[used];
    *centres = (rp_centres){{directions}, biases};
    return rp_freeze(in->store->pool, &centres->directions, error);
}

riposte_status rp_centres_compare(rp_pool *pool, const rp_axes *axes, const rp_centres *centres,
                                  rp_matrix places, rp_matrix *likeness, riposte_error *error) {
    rp_matrix directions = centres->directions.value;
    RP_TRY(rp_matrix_new(pool, places.rows, directions.rows, likeness, error));
    rp_multiply_rows(axes->routines, rp_columns(places, 0, directions.columns),
                     &centres->directions, centres->biases, *likeness);
    return RIPOSTE_OK;
}
