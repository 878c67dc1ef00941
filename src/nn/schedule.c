#include "nn/schedule.h"

/* Sorting within so many batches keeps recurrences full and batches different in each epoch. */
enum { BATCHES_SORTED_TOGETHER = 8 };

static riposte_status group_by_length(rp_pool *pool, const int *lengths, rp_schedule *schedule,
                                      riposte_error *error) {
    size_t window = RP_MIN(schedule->batch_size * BATCHES_SORTED_TOGETHER, schedule->example_count);
    rp_scored *sorted;
    RP_NEW(pool, sorted, window);
    for (size_t start = 0; start < schedule->example_count; start += window) {
        uint32_t *examples = schedule->examples + start;
        size_t count = RP_MIN(window, schedule->example_count - start);
        for (size_t i = 0; i < count; i++)
            sorted[i] = (rp_scored){(float)lengths[examples[i]], examples[i]};
        rp_sort_scored(sorted, count);
        for (size_t i = 0; i < count; i++) examples[i] = sorted[i].index;
    }
    return RIPOSTE_OK;
}

riposte_status rp_schedule_draw(rp_pool *pool, const rp_lesson *lesson, int64_t epoch,
                                rp_schedule *schedule, riposte_error *error) {
    size_t count = lesson->example_count, size = (size_t)lesson->batch;
    if (lesson->epoch_examples) count = RP_MIN(count, lesson->epoch_examples);
    rp_random random = rp_random_seeded(lesson->options->seed, (uint64_t)epoch);
    *schedule = (rp_schedule){.example_count = count,
                              .batch_count = (count + size - 1) / size,
                              .batch_size = size,
                              .seed = rp_random_next(&random)};
    RP_NEW(pool, schedule->examples, lesson->example_count);
    RP_NEW(pool, schedule->order, schedule->batch_count);
    rp_random_permutation(&random, schedule->examples, lesson->example_count);
    rp_random_permutation(&random, schedule->order, schedule->batch_count);
    return lesson->lengths ? group_by_length(pool, lesson->lengths, schedule, error) : RIPOSTE_OK;
}

rp_batch rp_schedule_batch(const rp_schedule *schedule, size_t position) {
    size_t start = schedule->order[position] * schedule->batch_size;
    return (rp_batch){schedule->examples + start,
                      (int)RP_MIN(schedule->batch_size, schedule->example_count - start),
                      rp_hash_pair(schedule->seed, position)};
}
