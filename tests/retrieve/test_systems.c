/* The two retrieving systems through the system interface: stopping, and damaged models. */
#include "agent/desk.h"
#include "base/random.h"
#include "retrieve/examples.h"
#include "support/check.h"

enum { DIALOGS = 24, DEV = 4 };

static const rp_system *const systems[] = {&rp_desk_system, &rp_examples_system};

static const riposte_dialog *small_logs(void) {
    static const char *const things[] = {"bag", "seat", "meal", "pet"};
    riposte_dialog *dialogs = test_take(DIALOGS, sizeof *dialogs);
    for (int i = 0; i < DIALOGS; i++) {
        riposte_turn *turns = test_take(2, sizeof *turns);
        turns[0] =
            (riposte_turn){RIPOSTE_USER, rp_pool_format(test_pool(), "my %s", things[i % 4])};
        turns[1] =
            (riposte_turn){RIPOSTE_AGENT, rp_pool_format(test_pool(), "%s . the %s is fine .",
                                                         i % 3 ? "hello" : "sorry", things[i % 4])};
        dialogs[i] = (riposte_dialog){turns, 2};
    }
    return dialogs;
}

static rp_section train(const rp_system *system, riposte_progress_fn progress) {
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    options.threads = 1;
    options.embedding = 16;
    options.epochs = 5;
    options.progress = progress;
    const riposte_dialog *dialogs = small_logs();
    rp_training training = {&options,
                            {dialogs, DIALOGS - DEV},
                            {dialogs + DIALOGS - DEV, DEV},
                            rp_style_pretokenized()};
    rp_section root;
    ASSERT_OK(rp_store_create(test_pool(), &root, &test_error));
    ASSERT_OK(system->train(&training, &root, &test_error));
    return root;
}

static riposte_status ask(const rp_system *system, const rp_section *root, size_t *reply_count,
                          riposte_error *error) {
    RP_SCOPED_POOL(pool);
    riposte_reply_options options = {.count = 3, .explain = true};
    riposte_dialog context = {&(riposte_turn){.text = "my bag"}, 1,
                              .candidates = &(riposte_candidate){.text = "hello"},
                              .candidate_count = 1};
    rp_request request = {{&context, 1}, &options, &pool};
    riposte_answer answer = {0};
    const void *model;
    void *scratch = NULL;
    RP_TRY(system->load(root, rp_style_pretokenized(), &model, error));
    if (system->open_scratch) RP_TRY(system->open_scratch(model, &pool, &scratch, error));
    RP_TRY(system->propose(model, scratch, &request, &answer, error));
    *reply_count = answer.reply_count;
    return system->score(model, scratch, &request, &(double){0}, error);
}

static bool stop_at_once(const riposte_progress *progress, void *user) {
    (void)progress, (void)user;
    return false;
}

static void a_stopped_run_leaves_a_model_that_answers(void **state) {
    (void)state;
    for (size_t i = 0; i < RP_COUNT(systems); i++) {
        rp_section root = train(systems[i], stop_at_once);
        size_t count = 0;
        ASSERT_OK(ask(systems[i], &root, &count, &test_error));
        assert_true(count > 0);
    }
}

/* The sanitizers judge the changed bytes that a loader has no reason to refuse. */
static void damage_is_refused_or_harmless(void **state) {
    (void)state;
    rp_random random = {5};
    for (size_t i = 0; i < RP_COUNT(systems); i++) {
        rp_section root = train(systems[i], NULL);
        size_t count;
        for (size_t k = 0; k < root.store->tensors.count; k++) {
            rp_stored *tensor = &root.store->tensors.items[k], whole = *tensor;
            size_t bytes = rp_stored_bytes(tensor);
            tensor->rows = 0;
            ASSERT_FAILS(ask(systems[i], &root, &count, &test_error), "damaged");
            uint8_t *changed = test_take(bytes / 8 + 1, 8);
            *tensor = (rp_stored){whole.element, whole.rows, whole.columns, changed};
            for (int round = 0; round < 6; round++) {
                memcpy(changed, whole.data, bytes);
                for (int n = 0; n < 1 << round; n++)
                    changed[rp_random_below(&random, (uint32_t)bytes)] =
                        (uint8_t)rp_random_next(&random);
                assert_int_not_equal(ask(systems[i], &root, &count, &test_error), RIPOSTE_FAILED);
            }
            *tensor = whole;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stopped_run_leaves_a_model_that_answers),
                                       cmocka_unit_test(damage_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
