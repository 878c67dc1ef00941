/* The batches of one epoch. */
#ifndef RP_NN_SCHEDULE_H
#define RP_NN_SCHEDULE_H

#include "nn/trainer.h"

typedef struct {
    uint32_t *examples; /* batch after batch */
    uint32_t *order;    /* of the batches */
    size_t example_count, batch_count, batch_size;
    uint64_t seed;
} rp_schedule;

riposte_status rp_schedule_draw(rp_pool *pool, const rp_lesson *lesson, int64_t epoch,
                                rp_schedule *schedule, riposte_error *error);
rp_batch rp_schedule_batch(const rp_schedule *schedule, size_t position);

#endif
