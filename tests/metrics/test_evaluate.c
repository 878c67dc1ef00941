/* Evaluates a model that answers as each test dictates, so that every measure is known. */
#include "agent/model.h"
#include "base/file.h"
#include "metrics/look_up.h"

#include <stdio.h>

typedef struct {
    const char *asked;
    const char *true_text;
    riposte_call true_call;
    const char *given_text;
    riposte_call given_call;
    double confidence;
    bool handoff;
} exchange;

typedef struct {
    const exchange *items;
    size_t count;
} script;

static const exchange *exchange_for(const script *all, const riposte_dialog *context) {
    const char *asked = context->turns[context->turn_count - 1].text;
    const exchange *found = all->items;
    while (found + 1 < all->items + all->count && strcmp(found->asked, asked) != 0) found++;
    return found;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    (void)scratch;
    for (size_t i = 0; i < request->contexts.count; i++) {
        const exchange *own = exchange_for(model, &request->contexts.items[i]);
        answers[i] = (riposte_answer){.reply_count = 1, own->handoff};
        RP_NEW(request->pool, answers[i].replies, 1);
        *answers[i].replies =
            (riposte_reply){own->given_text ? own->given_text : "",
                            own->given_call.name ? &own->given_call : NULL, own->confidence};
    }
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    (void)scratch, (void)error;
    for (size_t i = 0; i < request->contexts.count; i++) {
        const riposte_dialog *context = &request->contexts.items[i];
        for (size_t c = 0; c < context->candidate_count; c++)
            *scores++ =
                strcmp(context->candidates[c].text, exchange_for(model, context)->given_text) == 0;
    }
    return RIPOSTE_OK;
}

static riposte_status likelihood(const void *model, void *scratch, rp_dialogs dialogs, double *loss,
                                 size_t *words, riposte_error *error) {
    (void)model, (void)scratch, (void)error;
    *loss += 3 * log(20) * (double)dialogs.count;
    *words += 3 * dialogs.count;
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    (void)model;
    const char *curves = "{\"<part>\": [{\"epoch\": 1, \"loss\": 4}, {\"epoch\": 2, \"loss\": 3}]}";
    RP_NEED(json_object_set_new(description, "curves", json_loads(curves, 0, NULL)) == 0);
    return RIPOSTE_OK;
}

static const rp_system task = {"task", .propose = propose, .score = score, .describe = describe};
static const rp_system free_text = {"free",
                                    true,
                                    .propose = propose,
                                    .score = score,
                                    .likelihood = likelihood,
                                    .describe = describe};

static const riposte_model *model_of(const rp_system *system, const exchange *items, size_t count) {
    riposte_model *model = test_take(1, sizeof *model);
    script *all = test_take(1, sizeof *all);
    *all = (script){items, count};
    *model = (riposte_model){
        .system = system, .loaded = all, .style = rp_style_pretokenized(), .pretokenized = true};
    return model;
}

static riposte_dialog *dialogs_of(const exchange *items, size_t count, size_t in_each) {
    riposte_dialog *dialogs = test_take(count / in_each, sizeof *dialogs);
    riposte_turn *turns = test_take(2 * count, sizeof *turns);
    for (size_t i = 0; i < count; i++) {
        const exchange *own = &items[i];
        turns[2 * i] = (riposte_turn){RIPOSTE_USER, own->asked};
        turns[2 * i + 1] = (riposte_turn){RIPOSTE_AGENT, own->true_text ? own->true_text : "",
                                          &own->true_call, own->true_call.name != NULL};
        if (i % in_each == 0) dialogs[i / in_each] = (riposte_dialog){turns + 2 * i, 2 * in_each};
    }
    return dialogs;
}

static const riposte_results *evaluate(const riposte_model *const *models, size_t model_count,
                                       const riposte_dialog *dialogs, size_t count) {
    riposte_evaluate_options options = RIPOSTE_EVALUATE_DEFAULTS;
    options.reply.threads = 1;
    options.score = (riposte_score_options){.no_meteor = true, .resamples = 50};
    options.report = scratch_path("report.html");
    options.names = (const char *[]){"<b>first", "second"};
    riposte_results *results;
    ASSERT_OK(
        riposte_evaluate(models, model_count, dialogs, count, &options, &results, &test_error));
    return keep_results(results);
}

static const riposte_results *play(const rp_system *system, const exchange *items, size_t count,
                                   size_t in_each) {
    const riposte_model *model = model_of(system, items, count);
    return evaluate(&model, 1, dialogs_of(items, count, in_each), count / in_each);
}

static const char *last_report(void) {
    rp_buffer page;
    ASSERT_OK(rp_file_read(test_pool(), scratch_path("report.html"), 1 << 20, &page, &test_error));
    return page.items;
}

static void responses_and_dialogs(void **state) {
    (void)state;
    const exchange items[] = {{"a", "which city", {0}, "which  city", .confidence = 0.9},
                              {"b", "api_call rome", {0}, "api_call rome", .confidence = 0.5},
                              {"c", "which city", {0}, "which city", .confidence = 0.5},
                              {"d", "api_call rome", {0}, "api_call paris", .handoff = true}};
    const riposte_results *results = play(&task, items, 4, 2);
    ASSERT_NEAR(measured(results, "per_response_accuracy"), 0.75, 0);
    ASSERT_NEAR(measured(results, "per_dialog_accuracy"), 0.5, 0);
    ASSERT_NEAR(measured(results, "handoff_share"), 0.25, 0);
    assert_null(find_measure(results, "perplexity"));
    assert_int_equal(results->mistake_count, 1);
    assert_int_equal(results->mistakes->dialog, 1);
    assert_int_equal(results->mistakes->turn, 3);
    assert_string_equal(results->mistakes->given.text, "api_call paris");
}

#define BOOK(arguments)                                                                            \
    { NULL, "book", arguments }

static void tool_calls(void **state) {
    (void)state;
    const exchange items[] = {{"a", NULL, BOOK("{\"n\": 2, \"at\": \"Zermatt\"}"), NULL,
                               BOOK("{\"at\":\"Zermatt\",\"n\":2.0}"), 0.9},
                              {"b", NULL, BOOK("{\"n\": 2, \"at\": \"x\"}"), NULL,
                               BOOK("{\"n\": 2, \"by\": \"x\"}"), 0.8},
                              {"c", NULL, BOOK("{\"n\": 1}"), NULL, BOOK("{\"n\": 1}"), 0.8},
                              {"d", NULL, BOOK("{}"), NULL, {NULL, "cancel", "{}"}, 0.5},
                              {"e", NULL, BOOK("{}"), "for how many?", .confidence = 0.99},
                              {"f", "for how many?", {0}, NULL, BOOK("{}"), 0.4},
                              {"g", NULL, BOOK("{}"), NULL, BOOK("{}"), 1, true},
                              {"h", "good bye", {0}, "bye now", .confidence = 0.9}};
    const riposte_results *results = play(&task, items, 8, 1);
    ASSERT_NEAR(measured(results, "call_f1"), 4.0 / 6, 1e-12);
    ASSERT_NEAR(measured(results, "argument_accuracy"), 4.0 / 6, 1e-12);
    ASSERT_NEAR(measured(results, "exact_call_accuracy"), 3.0 / 6, 1e-12);
    ASSERT_NEAR(measured(results, "calls_alone_at_95_precision"), 1.0 / 6, 1e-12);
    ASSERT_NEAR(measured(results, "confidence_for_95_precision"), 0.9, 1e-6);
    const char *kinds[] = {"arguments", "tool", "missed_call", "extra_call"};
    assert_int_equal(results->mistake_count, RP_COUNT(kinds));
    for (size_t i = 0; i < RP_COUNT(kinds); i++)
        assert_string_equal(results->mistakes[i].kind, kinds[i]);
    assert_non_null(strstr(last_report(), "book(n, at)"));
    assert_null(strstr(last_report(), "Zermatt"));
}

static void the_report_hides_the_values_of_calls_however_common(void **state) {
    (void)state;
    exchange items[40];
    for (size_t i = 0; i < RP_COUNT(items); i++)
        items[i] = (exchange){"a table for maria at 1,550 please",          NULL,
                              BOOK("{\"for\": [\"Maria\"], \"at\": 1550}"), NULL,
                              BOOK("{\"for\": [\"Maria\"], \"at\": 15}"),   1};
    play(&task, items, RP_COUNT(items), 1);
    assert_null(strcasestr(last_report(), "maria"));
    assert_null(strstr(last_report(), "1,550"));
    assert_non_null(strstr(last_report(), "book(for, <mark>at</mark>)"));
}

static void only_the_last_turn_of_a_dialog_with_candidates_counts(void **state) {
    (void)state;
    const exchange items[] = {{"", "x", {0}, "y"}, {"a", "two", {0}, "two"},
                              {"", "x", {0}, "y"}, {"b", "one", {0}, "two"},
                              {"", "x", {0}, "y"}, {"c", "three", {0}, "two"}};
    const riposte_candidate candidates[] = {
        {"1", "one"}, {"2", "two"}, {"3", "three"}, {"4", "two"}};
    riposte_dialog *dialogs = dialogs_of(items, 6, 2);
    for (size_t d = 0; d < 3; d++)
        dialogs[d].candidates = candidates, dialogs[d].candidate_count = 3 + !d;
    const riposte_model *model = model_of(&task, items, 6);
    const riposte_results *results = evaluate(&model, 1, dialogs, 3);
    assert_int_equal(results->item_count, 3);
    ASSERT_NEAR(measured(results, "precision_at_1"), 1.0 / 3, 1e-12);
    ASSERT_NEAR(measured(results, "precision_at_2"), 2.0 / 3, 1e-12);
    ASSERT_NEAR(measured(results, "precision_at_5"), 1, 0);
}

static void free_text_side_by_side(void **state) {
    (void)state;
    enum { COUNT = 200 };
    exchange *good = test_take(COUNT, sizeof *good), *dull = test_take(COUNT, sizeof *dull);
    for (int i = 0; i < COUNT; i++) {
        const char *text = rp_pool_format(test_pool(), "a%d b%d c%d d%d", i, i, i, i);
        good[i] = (exchange){
            text, text, {0}, i % 5 < 2 ? text : "please dm us", .confidence = i % 5 ? 0.2 : 0.9};
        dull[i] = (exchange){text, text, {0}, "please dm us", .confidence = 0.1};
    }
    const riposte_model *models[] = {model_of(&free_text, good, COUNT),
                                     model_of(&free_text, dull, COUNT)};
    const riposte_results *results = evaluate(models, 2, dialogs_of(good, COUNT, 1), COUNT);
    assert_int_equal(results->system_count, 3);
    ASSERT_NEAR(measured(results, "perplexity"), 20, 1e-9);
    assert_true(isnan(find_measure(results, "perplexity")[2].value));
    ASSERT_NEAR(measured(results, "CIDEr"), 4, 1e-9);
    ASSERT_NEAR(measured(results, "confident_fifth_cider"), 10, 1e-9);
    ASSERT_NEAR(measured(results, "commonest_reply_share"), 0.6, 1e-12);
    ASSERT_NEAR(measured(results, "true_reply_of_100"), 0.405, 0.0051);
    ASSERT_NEAR(find_measure(results, "true_reply_of_100")[1].value, 0.01, 1e-12); /* chance */
    assert_null(find_measure(results, "per_response_accuracy"));
}

static void the_report_keeps_text_as_text_and_details_out(void **state) {
    (void)state;
    exchange items[40] = {{"where is order #48213? I'm at priya@example.com",
                           "Hi Priya, #48213 goes to 9 Elm Rd.",
                           {0},
                           "Hi Priya, #48213 is late.",
                           .confidence = 1}};
    for (size_t i = 1; i < RP_COUNT(items); i++)
        items[i] = (exchange){"<script>alert</script>",
                              "so <img src=x> it is",
                              {0},
                              "so <img src=x> it is",
                              .confidence = 1};
    play(&task, items, RP_COUNT(items), 1);
    const char *page = last_report();
    const char *absent[] = {"Priya",   "priya", "48213",    "Elm",
                            "<script", "<img",  "<b>first", "<part>"};
    for (size_t i = 0; i < RP_COUNT(absent); i++) assert_null(strstr(page, absent[i]));
    const char *present[] = {"Dialog 1, turn 2", "&#60;script&#62;",
                             "&#60;b&#62;first (&#60;part&#62;)", "Learning curves"};
    for (size_t i = 0; i < RP_COUNT(present); i++) assert_non_null(strstr(page, present[i]));
}

static void logs_with_no_true_reply_are_refused(void **state) {
    (void)state;
    const riposte_turn turns[] = {{RIPOSTE_USER, "hi"},
                                  {RIPOSTE_AGENT, "hidden", .unlearned = true}};
    const riposte_model *model = model_of(&task, NULL, 0);
    riposte_results *results;
    ASSERT_FAILS(riposte_evaluate(&model, 1, &(riposte_dialog){turns, 2, .file = "open.txt"}, 1,
                                  NULL, &results, &test_error),
                 "open.txt: no true agent turns");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(responses_and_dialogs),
        cmocka_unit_test(tool_calls),
        cmocka_unit_test(the_report_hides_the_values_of_calls_however_common),
        cmocka_unit_test(only_the_last_turn_of_a_dialog_with_candidates_counts),
        cmocka_unit_test(free_text_side_by_side),
        cmocka_unit_test(the_report_keeps_text_as_text_and_details_out),
        cmocka_unit_test(logs_with_no_true_reply_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
