#include "nn/course.h"

#include <string.h>

/* A checkpoint goes on only with the data and settings that made it. */
static uint64_t fingerprint(const rp_lesson *lesson) {
    uint64_t parts[] = {lesson->fingerprint,
                        lesson->options->seed,
                        lesson->example_count,
                        (uint64_t)lesson->batch,
                        (uint64_t)RP_MAX(lesson->options->accumulate, 1),
                        rp_hash(&lesson->optimiser.rate, sizeof lesson->optimiser.rate),
                        rp_network_size(lesson->network)};
    return rp_hash(parts, sizeof parts);
}

enum { COUNTER_COUNT = 4, SUM_COUNT = 1 + sizeof(rp_outcome) / sizeof(double) };

riposte_status rp_checkpoint_write(const rp_course *course, riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    RP_SCOPED_POOL(scratch);
    rp_section root;
    RP_TRY(rp_store_create(&scratch, &root, error));
    const rp_position *at = &course->at;
    uint64_t counters[COUNTER_COUNT] = {fingerprint(lesson), (uint64_t)at->epochs_done,
                                        (uint64_t)at->batches_done, (uint64_t)at->best_epoch};
    double sums[SUM_COUNT] = {at->best_cost};
    memcpy(sums + 1, &at->totals, sizeof at->totals);
    RP_TRY(
        rp_section_lend(&root, "counters", (rp_stored){RP_U64, COUNTER_COUNT, 0, counters}, error));
    RP_TRY(rp_section_lend(&root, "sums", (rp_stored){RP_F64, SUM_COUNT, 0, sums}, error));
    RP_TRY(rp_section_put_json(&root, "curve", json_incref(course->curve), error));

    rp_section best = rp_section_of(&root, "best"), average = rp_section_of(&root, "average"),
               companion = rp_section_of(&root, "companion");
    RP_TRY(rp_optimiser_lend(&course->optimiser, &root, error));
    RP_TRY(rp_network_lend(lesson->network, course->best, &best, error));
    if (course->average) RP_TRY(rp_network_lend(lesson->network, course->average, &average, error));
    if (lesson->companion) RP_TRY(rp_optimiser_lend(lesson->companion, &companion, error));
    rp_section carried = rp_section_of(&root, "carried");
    if (lesson->carried) RP_TRY(rp_network_lend(lesson->carried, NULL, &carried, error));
    return rp_store_write(root.store, lesson->checkpoint, error);
}

static riposte_status read_position(rp_course *course, const rp_section *root,
                                    riposte_error *error) {
    rp_stored stored_counters = {RP_U64, COUNTER_COUNT}, stored_sums = {RP_F64, SUM_COUNT};
    json_t *curve;
    RP_TRY(rp_section_get(root, "counters", &stored_counters, error));
    RP_TRY(rp_section_get(root, "sums", &stored_sums, error));
    RP_TRY(rp_section_get_json(root, "curve", &curve, error));
    const uint64_t *counters = stored_counters.data;
    const double *sums = stored_sums.data;
    if (counters[0] != fingerprint(course->lesson))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: this checkpoint was made from other logs or settings; repeat the first "
                       "command with --resume, or use --from to learn from new logs",
                       course->lesson->checkpoint);
    if (counters[1] > INT32_MAX || counters[2] > UINT32_MAX || counters[3] > counters[1] + 1 ||
        json_array_extend(course->curve, curve) != 0)
        return RP_DAMAGED(root, "counters");
    course->at =
        (rp_position){(int64_t)counters[1], (int64_t)counters[2], (int64_t)counters[3], sums[0]};
    memcpy(&course->at.totals, sums + 1, sizeof course->at.totals);
    return RIPOSTE_OK;
}

riposte_status rp_checkpoint_read(rp_course *course, riposte_error *error) {
    const rp_lesson *lesson = course->lesson;
    rp_compute *compute = lesson->compute;
    RP_SCOPED_POOL(scratch);
    rp_section root;
    RP_TRY(rp_store_read(&scratch, lesson->checkpoint, &root, error));
    RP_TRY(read_position(course, &root, error));

    rp_section best = rp_section_of(&root, "best"), average = rp_section_of(&root, "average"),
               companion = rp_section_of(&root, "companion");
    RP_TRY(rp_optimiser_restore(&course->optimiser, compute, &root, error));
    RP_TRY(rp_network_restore(lesson->network, compute, course->best, &best, error));
    if (course->average)
        RP_TRY(rp_network_restore(lesson->network, compute, course->average, &average, error));
    if (lesson->companion)
        RP_TRY(rp_optimiser_restore(lesson->companion, compute, &companion, error));
    rp_section carried = rp_section_of(&root, "carried");
    if (lesson->carried)
        RP_TRY(rp_network_restore(lesson->carried, compute, NULL, &carried, error));
    return RIPOSTE_OK;
}
