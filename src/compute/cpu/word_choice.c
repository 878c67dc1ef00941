/* The output layer at reply time: the likeliest words, or a drawn one. */
#include "compute/cpu/cpu.h"

enum { BLOCK_ROWS = 24, WORDS_SKIPPED_TOGETHER = 64 };

typedef struct choice_task {
    void (*choose)(const rp_kernels *kernels, const struct choice_task *task, float *logits,
                   int row);
    rp_matrix x;
    const rp_choice *choice;
    rp_scored *words;
    int count;
    float *ends;
    float temperature;
    bool may_end;
    const float *draws;
} choice_task;

static void project(const rp_kernels *kernels, const rp_choice *choice, rp_matrix x,
                    rp_matrix logits) {
    const float *packed = choice->weight->packed, *bias = choice->bias->value.data;
    if (!choice->weight->rounded) {
        kernels->multiply(rp_plain(x), packed, bias, false, logits);
        return;
    }
    for (int i = 0; i < x.rows; i++) kernels->blend(1, bias, 0, rp_row(logits, i), logits.columns);
    kernels->multiply_fixed(rp_plain(x), packed, true, logits);
}

static void choice_job(rp_worker *worker, const void *argument) {
    const choice_task *task = argument;
    const rp_choice *choice = task->choice;
    rp_range rows = rp_share(worker, task->x.rows, 6);
    rp_matrix logits = rp_worker_matrix(worker, BLOCK_ROWS, choice->weight->value.rows);
    for (int done = 0; done < rows.count && logits.data; done += BLOCK_ROWS) {
        rp_matrix x =
            rp_rows(task->x, rows.first + done, RP_MIN((int)BLOCK_ROWS, rows.count - done));
        project(worker->kernels, choice, x, logits);
        for (int i = 0; i < x.rows; i++)
            task->choose(worker->kernels, task, rp_row(logits, i), rows.first + done + i);
    }
}

static void run_choice(rp_compute *compute, const choice_task *task) {
    rp_parallel(compute, (size_t)task->x.rows * task->choice->weight->value.rows, choice_job, task);
}

static void choose_top(const rp_kernels *kernels, const choice_task *task, float *logits, int row) {
    const rp_choice *choice = task->choice;
    int words = choice->weight->value.rows;
    rp_best best = {task->words + (size_t)row * task->count, 0, (size_t)task->count};
    for (int word = choice->first_word;
         (word = kernels->first_above(logits, word, words, rp_best_floor(&best))) < words; word++)
        rp_best_offer(&best, logits[word], (uint32_t)word);
    rp_sort_scored(best.items, best.count);
    float most = kernels->maximum(logits, choice->first_word);
    if (best.count) most = RP_MAX(most, best.items[0].score);
    float normaliser = most + logf(kernels->exponentiate(logits, most, 1, NULL, words));
    for (size_t i = 0; i < best.limit; i++) {
        if (i < best.count) best.items[i].score -= normaliser;
        else best.items[i] = (rp_scored){-INFINITY, (uint32_t)choice->end_word};
    }
    task->ends[row] = logits[choice->end_word] - normaliser;
}

void rp_top_words(rp_compute *compute, rp_matrix x, const rp_choice *choice, int count,
                  rp_scored *words, float *ends) {
    run_choice(compute, &(choice_task){choose_top, x, choice, words, count, ends});
}

static void choose_drawn(const rp_kernels *kernels, const choice_task *task, float *logits,
                         int row) {
    const rp_choice *choice = task->choice;
    int words = choice->weight->value.rows;
    for (int word = 0; word < choice->first_word; word++)
        if (word != choice->end_word || !task->may_end) logits[word] = -INFINITY;
    float most = kernels->maximum(logits, words), scale = 1 / task->temperature;
    float sum = kernels->exponentiate(logits, most, scale, NULL, words);
    float left = task->draws[row] * sum;
    int word = 0, chosen = choice->end_word;
    for (; word + WORDS_SKIPPED_TOGETHER < words; word += WORDS_SKIPPED_TOGETHER) {
        float mass =
            kernels->exponentiate(logits + word, most, scale, NULL, WORDS_SKIPPED_TOGETHER);
        if (mass > left) break;
        left -= mass;
    }
    for (; word < words && left >= 0; word++) {
        float mass = expf(scale * (logits[word] - most));
        if (mass > 0) chosen = word;
        left -= mass;
    }
    task->words[row] = (rp_scored){scale * (logits[chosen] - most) - logf(sum), (uint32_t)chosen};
}

void rp_sample_words(rp_compute *compute, rp_matrix x, const rp_choice *choice, float temperature,
                     bool may_end, const float *draws, rp_scored *words) {
    run_choice(compute, &(choice_task){choose_drawn, x, choice, words, .temperature = temperature,
                                       .may_end = may_end, .draws = draws});
}
