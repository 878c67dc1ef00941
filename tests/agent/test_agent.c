#include "agent/consensus.h"
#include "agent/scripted.h"
#include "support/check.h"

#define SCRIPT(...) ((const riposte_reply[]){__VA_ARGS__, {0}})
#define WITH(...) ((riposte_reply_options){.word_bonus = NAN, __VA_ARGS__})

static const riposte_turn turns[] = {{RIPOSTE_USER, "help"}, {RIPOSTE_AGENT, "the truth"}};
static const riposte_dialog question = {turns, 1};

static riposte_agent *lone_agent(script_kind kind, const riposte_reply *script) {
    const riposte_model *model = scripted_model(kind, script);
    return agent_over(&model, 1);
}

static const riposte_answer *ask(riposte_agent *agent, riposte_reply_options options) {
    const riposte_answer *answer;
    ASSERT_OK(riposte_agent_reply(agent, &question, 1, &options, &answer, &test_error));
    return answer;
}

static const char *best_without(riposte_agent *agent, const char *blocked) {
    const riposte_answer *answer = ask(agent, WITH(.blocked = &blocked, .blocked_count = 1));
    return answer->reply_count ? answer->replies[0].text : "";
}

static void withholds_a_closing_agent_turn(void **state) {
    (void)state;
    const riposte_dialog dialogs[] = {{turns, 2}, {turns, 1}, {NULL, 0}};
    const riposte_answer *answers;
    ASSERT_OK(riposte_agent_reply(lone_agent(SCRIPT_RETRIEVES, SCRIPT({"hi"})), dialogs, 3, NULL,
                                  &answers, &test_error));
    assert_string_equal(answers[0].explanation, "[1,\"help\"]");
    assert_string_equal(answers[1].explanation, "[1,\"help\"]");
    assert_string_equal(answers[2].explanation, "[0,\"\"]");
}

static void keeps_the_newest_turns_of_a_long_dialog(void **state) {
    (void)state;
    riposte_turn *many = test_take(5000, sizeof *many);
    for (size_t i = 0; i < 5000; i++) many[i].text = i == 4999 ? "newest" : "old";
    const riposte_answer *answer;
    ASSERT_OK(riposte_agent_reply(lone_agent(SCRIPT_RETRIEVES, SCRIPT({"hi"})),
                                  &(riposte_dialog){many, 5000}, 1, NULL, &answer, &test_error));
    assert_string_equal(answer->explanation, "[100,\"newest\"]");
}

static void gives_each_dialog_its_own_answer_on_any_threads(void **state) {
    (void)state;
    enum { COUNT = 333 };
    riposte_turn *own = test_take(COUNT, sizeof *own);
    riposte_dialog *dialogs = test_take(COUNT, sizeof *dialogs);
    for (int i = 0; i < COUNT; i++) {
        own[i].text = rp_pool_format(test_pool(), "%d", i);
        dialogs[i] = (riposte_dialog){&own[i], 1};
    }
    riposte_agent *agent = lone_agent(SCRIPT_GENERATES, SCRIPT({"hi"}));
    for (int threads = 1; threads <= 7; threads += 3) {
        const riposte_answer *answers;
        ASSERT_OK(riposte_agent_reply(agent, dialogs, COUNT, &WITH(.threads = threads), &answers,
                                      &test_error));
        for (int i = 0; i < COUNT; i++)
            assert_string_equal(answers[i].explanation,
                                rp_pool_format(test_pool(), "[1,\"%d\"]", i));
        double loss;
        size_t words;
        ASSERT_OK(rp_agent_likelihood(agent, 0, (rp_dialogs){dialogs, COUNT}, threads, &loss,
                                      &words, &test_error));
        assert_int_equal(words, COUNT);
        ASSERT_NEAR(loss, 10 + 90 * 2 + 233 * 3, 0);
    }
    own[200].text = "can\x92t";
    const riposte_answer *answers;
    ASSERT_FAILS(
        riposte_agent_reply(agent, dialogs, COUNT, &WITH(.threads = 4), &answers, &test_error),
        "not UTF-8");
}

static void replaces_repeats_and_loops_from_further_down(void **state) {
    (void)state;
    const riposte_reply *script = SCRIPT({"We're on it!"}, {"we 're on it ."}, {""},
                                         {"so sorry so sorry so sorry"}, {"Please DM us."});
    const riposte_answer *answer = ask(lone_agent(SCRIPT_GENERATES, script), WITH(.count = 2));
    assert_int_equal(answer->reply_count, 2);
    assert_string_equal(answer->replies[0].text, "We're on it!");
    assert_string_equal(answer->replies[1].text, "Please DM us.");
    answer = ask(lone_agent(SCRIPT_RETRIEVES, script), WITH(.count = 2));
    assert_string_equal(answer->replies[1].text, "so sorry so sorry so sorry");
    answer = ask(lone_agent(SCRIPT_GENERATES, SCRIPT({"we are on it it it it"})), WITH(.count = 1));
    assert_true(answer->handoff);
    assert_string_equal(answer->replies[0].text, "we are on it it");
}

static void blocks_whole_words_in_any_case_and_spacing(void **state) {
    (void)state;
    riposte_agent *agent =
        lone_agent(SCRIPT_RETRIEVES,
                   SCRIPT({"Glad to assist, don’t worry!!! 🙄 请稍等一下"}, {"Second."}));
    const char *blocking[] = {"ASSIST", "don't  worry", "don 't", "🙄", "!!!", "稍等"};
    for (size_t i = 0; i < RP_COUNT(blocking); i++)
        assert_string_equal(best_without(agent, blocking[i]), "Second.");
    const char *harmless[] = {"ass", "worry glad", "", "  "};
    for (size_t i = 0; i < RP_COUNT(harmless); i++)
        assert_string_not_equal(best_without(agent, harmless[i]), "Second.");
}

static void hands_off_when_unsure_or_left_with_nothing(void **state) {
    (void)state;
    riposte_agent *agent = lone_agent(SCRIPT_RETRIEVES, SCRIPT({"maybe", .confidence = 0.4}));
    assert_false(ask(agent, WITH(.min_confidence = 0.3F))->handoff);
    const riposte_answer *answer = ask(agent, WITH(.min_confidence = 0.5F));
    assert_true(answer->handoff);
    assert_int_equal(answer->reply_count, 1);
    answer = ask(agent, WITH(.blocked = (const char *[]){"maybe"}, .blocked_count = 1));
    assert_true(answer->handoff);
    assert_int_equal(answer->reply_count, 0);
}

static void calls_only_the_tools_on_offer(void **state) {
    (void)state;
    riposte_call refund = {NULL, "refund", "{}"}, find = {NULL, "find", "{}"};
    riposte_agent *agent = lone_agent(SCRIPT_TASK, SCRIPT({"", &refund}, {"", &find}, {"Hello"}));
    const char *offered[] = {"find"};
    assert_string_equal(ask(agent, WITH(.count = 1))->replies[0].call->name, "refund");
    assert_string_equal(ask(agent, WITH(.tools = offered, .tool_count = 1))->replies[0].call->name,
                        "find");
    const riposte_answer *answer = ask(agent, WITH(.tools = offered));
    assert_string_equal(answer->replies[0].text, "Hello");
    assert_true(answer->handoff);
}

static void refuses_wrong_options(void **state) {
    (void)state;
    riposte_agent *agent = lone_agent(SCRIPT_RETRIEVES, SCRIPT({"hi"}));
    const riposte_answer *answer;
    ASSERT_FAILS(riposte_agent_reply(agent, &question, 1, &WITH(.count = -1), &answer, &test_error),
                 "count is -1");
    riposte_setting latin = {"name", "Ren\xe9"};
    ASSERT_FAILS(riposte_agent_reply(agent, &question, 1,
                                     &WITH(.variables = &latin, .variable_count = 1), &answer,
                                     &test_error),
                 "a variable");
}

static void combines_free_text_by_its_expected_bleu(void **state) {
    (void)state;
    const riposte_model *models[] = {
        scripted_model(SCRIPT_GENERATES, SCRIPT({"have a nice flight"})),
        scripted_model(SCRIPT_GENERATES, SCRIPT({"please send us your number"})),
        scripted_model(SCRIPT_GENERATES, SCRIPT({"please send us your order number"})),
        scripted_model(SCRIPT_GENERATES, SCRIPT({"send us your order number now"}))};
    const riposte_answer *answer = ask(agent_over(models, 4), WITH(.count = 5));
    assert_int_equal(answer->reply_count, 4);
    assert_string_equal(answer->replies[0].text, "please send us your order number");
    assert_string_equal(answer->replies[3].text, "have a nice flight");
}

static void samples_tip_the_choice_and_are_never_chosen(void **state) {
    (void)state;
    const riposte_model *model = scripted_model(SCRIPT_GENERATES, NULL);
    riposte_reply listed[] = {{"have a nice flight", .score = 0.1}, {"please send us your number"}};
    const char *drawn[] = {"please send us your order number", "send us your number now"};
    rp_opinion opinion = {{listed, 2}};
    riposte_answer answer;
    ASSERT_OK(rp_consensus(test_pool(), &model, &opinion, 1, 5, &answer, &test_error));
    assert_string_equal(answer.replies[0].text, listed[0].text);
    opinion.samples = (riposte_texts){drawn, 2};
    ASSERT_OK(rp_consensus(test_pool(), &model, &opinion, 1, 5, &answer, &test_error));
    assert_string_equal(answer.replies[0].text, listed[1].text);
    assert_int_equal(answer.reply_count, 2);
}

static void combines_calls_by_a_vote(void **state) {
    (void)state;
    riposte_call rome = {NULL, "book", "{\"city\":\"rome\"}"}, oslo = {NULL, "book", "{}"};
    const riposte_model *models[] = {scripted_model(SCRIPT_TASK, SCRIPT({"", &oslo, 0.9})),
                                     scripted_model(SCRIPT_TASK, SCRIPT({"", &rome, 0.6})),
                                     scripted_model(SCRIPT_TASK, SCRIPT({"", &rome, 0.6}))};
    const riposte_answer *answer = ask(agent_over(models, 3), WITH(.count = 1));
    assert_string_equal(answer->replies[0].call->arguments, rome.arguments);
    ASSERT_NEAR(answer->replies[0].confidence, 0.4, 1e-9);
}

static void ranks_with_no_regard_to_a_models_scale(void **state) {
    (void)state;
    const riposte_model *models[] = {scripted_model(SCRIPT_TASK, SCRIPT({"", .score = -1000})),
                                     scripted_model(SCRIPT_TASK, SCRIPT({"", .score = 1})),
                                     scripted_model(SCRIPT_TASK, SCRIPT({"", .score = 0.01}))};
    const riposte_candidate choices[] = {{NULL, "a"}, {NULL, "long"}};
    riposte_dialog dialogs[] = {{turns, 1, .candidates = choices, .candidate_count = 2},
                                {turns, 1},
                                {turns, 1, .candidates = choices + 1, .candidate_count = 1}};
    double scores[3];
    ASSERT_OK(riposte_agent_rank(agent_over(models, 3), dialogs, 3, NULL, scores, &test_error));
    ASSERT_NEAR(scores[0], -1, 1e-9);
    ASSERT_NEAR(scores[1], 1, 1e-9);
    ASSERT_NEAR(scores[2], 0, 0);

    double sums[3] = {0};
    rp_add_standard_scores((double[]){-INFINITY, -5, 7}, 3, sums);
    assert_true(isfinite(sums[0]) && sums[0] < sums[1] && sums[1] < sums[2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(withholds_a_closing_agent_turn),
        cmocka_unit_test(keeps_the_newest_turns_of_a_long_dialog),
        cmocka_unit_test(gives_each_dialog_its_own_answer_on_any_threads),
        cmocka_unit_test(replaces_repeats_and_loops_from_further_down),
        cmocka_unit_test(blocks_whole_words_in_any_case_and_spacing),
        cmocka_unit_test(hands_off_when_unsure_or_left_with_nothing),
        cmocka_unit_test(calls_only_the_tools_on_offer),
        cmocka_unit_test(refuses_wrong_options),
        cmocka_unit_test(combines_free_text_by_its_expected_bleu),
        cmocka_unit_test(samples_tip_the_choice_and_are_never_chosen),
        cmocka_unit_test(combines_calls_by_a_vote),
        cmocka_unit_test(ranks_with_no_regard_to_a_models_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
