/* Where a training run stands: all that a checkpoint holds. Private to the trainer. */
#ifndef RP_NN_COURSE_H
#define RP_NN_COURSE_H

#include "nn/trainer.h"

typedef struct {
    int64_t epochs_done;
    int64_t batches_done; /* of the epoch under way */
    int64_t best_epoch;
    double best_cost;
    rp_outcome totals; /* of the epoch under way */
} rp_position;

typedef struct {
    const rp_lesson *lesson;
    rp_optimiser optimiser;
    rp_matrix *best;
    rp_matrix *average; /* or NULL */
    rp_position at;
    json_t *curve;
} rp_course;

riposte_status rp_checkpoint_write(const rp_course *course, riposte_error *error);
riposte_status rp_checkpoint_read(rp_course *course, riposte_error *error);

#endif
