/* The training loop, on a lesson so small that every figure is known: one weight, pulled to 1. */
#include "nn/slopes.h"
#include "nn/trainer.h"

enum { EXAMPLES = 23, BATCH = 5, BATCHES = 5 };

typedef struct {
    riposte_train_options options;
    rp_network network;
    rp_parameter weight;
    rp_lesson lesson;
    int uses[EXAMPLES];
    int steps, stop_after, judgements;
    const double *costs; /* one for each judgement, or NULL for the distance from 1 */
    float judged[8];
    json_t *curve;
} pupil;

static riposte_status step(void *user, rp_batch batch, rp_outcome *outcome, riposte_error *error) {
    (void)error;
    pupil *p = user;
    float noise = rp_random_uniform(&(rp_random){batch.seed});
    for (int i = 0; i < batch.count; i++) {
        p->uses[batch.examples[i]]++;
        *p->weight.gradient.data +=
            (*p->weight.value.data - 1) * (noise + (float)batch.examples[i]);
    }
    p->steps++;
    *outcome = (rp_outcome){noise, batch.count};
    return RIPOSTE_OK;
}

static riposte_status judge(void *user, rp_verdict *verdict, riposte_error *error) {
    (void)error;
    pupil *p = user;
    p->judged[p->judgements] = *p->weight.value.data;
    verdict->cost = p->costs ? p->costs[p->judgements] : fabsf(*p->weight.value.data - 1);
    p->judgements++;
    return RIPOSTE_OK;
}

static bool go_on(const riposte_progress *progress, void *user) {
    (void)progress;
    const pupil *p = user;
    return !p->stop_after || p->steps < p->stop_after;
}

static pupil *new_pupil(int epochs, const char *checkpoint) {
    static const int lengths[EXAMPLES] = {3, 1, 4, 1, 5, 9, 2, 6};
    pupil *p = test_take(1, sizeof *p);
    p->options = (riposte_train_options){.seed = 1, .progress = go_on, .progress_user = p};
    p->network = (rp_network){test_pool(), .training = true};
    ASSERT_OK(
        rp_network_declare(&p->network, &p->weight, (rp_shape){RP_BIAS, 1, 1}, "w", &test_error));
    p->lesson = (rp_lesson){.stage = "pupil",
                            .options = &p->options,
                            .checkpoint = checkpoint ? scratch_path(checkpoint) : NULL,
                            .compute = exact_compute(),
                            .network = &p->network,
                            .optimiser = {.rate = 0.02F},
                            .example_count = EXAMPLES,
                            .lengths = lengths,
                            .batch = BATCH,
                            .epochs = epochs,
                            .rate_decay = 0.9F,
                            .average_span = 20,
                            .user = p,
                            .step = step,
                            .judge = judge};
    return p;
}

static float taught(pupil *p) {
    ASSERT_OK(rp_train(&p->lesson, &p->curve, &test_error));
    return *p->weight.value.data;
}

static void each_epoch_uses_each_example_once(void **state) {
    (void)state;
    pupil *p = new_pupil(3, NULL);
    p->options.accumulate = 2;
    assert_true(taught(p) > 0.1F);
    for (int i = 0; i < EXAMPLES; i++) assert_int_equal(p->uses[i], 3);
}

static void the_best_epoch_is_kept_and_patience_ends_the_run(void **state) {
    (void)state;
    pupil *p = new_pupil(8, NULL);
    p->costs = (const double[]){3, 1, 2, INFINITY, 0};
    p->lesson.patience = 2;
    float kept = taught(p);
    assert_int_equal(p->judgements, 4);
    assert_true(kept == p->judged[1] && kept != p->judged[3]);
    assert_non_null(json_object_get(json_array_get(p->curve, 1), "kept"));
}

static void a_run_stopped_at_any_step_resumes_to_the_same_end(void **state) {
    (void)state;
    pupil *unbroken = new_pupil(3, NULL);
    float expected = taught(unbroken);
    for (int stop = 1; stop <= 3 * BATCHES; stop++) {
        pupil *first = new_pupil(3, "checkpoint"), *second = new_pupil(3, "checkpoint");
        first->stop_after = stop;
        assert_true(taught(first) > 0);
        second->options.resume = true;
        assert_true(taught(second) == expected);
        assert_int_equal(first->steps + second->steps, 3 * BATCHES);
        assert_true(json_equal(second->curve, unbroken->curve));
    }
}

static void another_runs_checkpoint_is_refused(void **state) {
    (void)state;
    taught(new_pupil(1, "other"));
    pupil *p = new_pupil(2, "other");
    p->options.resume = true;
    p->lesson.fingerprint = 1;
    ASSERT_FAILS(rp_train(&p->lesson, &p->curve, &test_error), "other logs or settings");
}

static void a_gradient_that_is_not_finite_is_an_error(void **state) {
    (void)state;
    pupil *p = new_pupil(1, NULL);
    *p->weight.value.data = INFINITY;
    ASSERT_FAILS(rp_train(&p->lesson, &p->curve, &test_error), "diverged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_epoch_uses_each_example_once),
        cmocka_unit_test(the_best_epoch_is_kept_and_patience_ends_the_run),
        cmocka_unit_test(a_run_stopped_at_any_step_resumes_to_the_same_end),
        cmocka_unit_test(another_runs_checkpoint_is_refused),
        cmocka_unit_test(a_gradient_that_is_not_finite_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
