/* A task's turns are right or wrong: whole responses, whole dialogs, and tool calls. */
#include "agent/evaluate.h"

#include <string.h>

static const double PRECISION_TO_ACT_ALONE = 0.95;

bool rp_same_words(const char *first, const char *second) {
    static const char spaces[] = " \t\r\n";
    for (;;) {
        first += strspn(first, spaces);
        second += strspn(second, spaces);
        size_t length = strcspn(first, spaces);
        if (length != strcspn(second, spaces) || memcmp(first, second, length) != 0) return false;
        if (!length) return true;
        first += length;
        second += length;
    }
}

riposte_status rp_add_mistake(rp_evaluation *job, size_t asked, size_t system, const char *kind,
                              riposte_reply given, riposte_error *error) {
    rp_asked place = job->asked.items[asked];
    RP_PUSH(&job->results->pool, job->mistakes,
            (riposte_mistake){system, place.dialog, place.turn, kind, given});
    job->results->shown.mistakes = job->mistakes.items;
    job->results->shown.mistake_count = job->mistakes.count;
    return RIPOSTE_OK;
}

/* One turn's counts. Each ratio's two columns are side by side. */
enum {
    RIGHT_TOOL,
    CALLS_MADE,
    RIGHT_TOOL_AGAIN,
    TRUE_CALLS,
    EXACT_CALLS,
    TRUE_CALLS_AGAIN,
    RIGHT_ARGUMENTS,
    ARGUMENTS,
    RIGHT_RESPONSE,
    COLUMNS
};

static double call_f1(const double *sums, size_t items, int detail) {
    (void)items, (void)detail;
    return 2 * sums[RIGHT_TOOL] / (sums[CALLS_MADE] + sums[TRUE_CALLS]);
}

/* Counts the names that either call has, and those with the same value in both. */
static void compare_arguments(const riposte_call *given, const riposte_call *truth, double *same,
                              double *all) {
    RP_SCOPED_POOL(scratch);
    json_t *ours =
        rp_json_keep(&scratch, json_loads(given->arguments, JSON_DECODE_INT_AS_REAL, NULL));
    json_t *theirs =
        rp_json_keep(&scratch, json_loads(truth->arguments, JSON_DECODE_INT_AS_REAL, NULL));
    const char *name;
    json_t *value;
    *same = 0;
    *all = (double)json_object_size(ours);
    json_object_foreach (theirs, name, value) {
        json_t *our_value = json_object_get(ours, name);
        *same += json_equal(our_value, value);
        *all += !our_value;
    }
}

/* Of parallel calls, the reply is held against the one that it comes nearest to. */
static void count_call(const riposte_reply *reply, const riposte_turn *truth, double *row) {
    row[CALLS_MADE] = reply->call != NULL;
    row[TRUE_CALLS] = row[TRUE_CALLS_AGAIN] = (double)truth->call_count;
    for (size_t c = 0; reply->call && c < truth->call_count; c++) {
        double same, all;
        if (strcmp(reply->call->name, truth->calls[c].name) != 0) continue;
        compare_arguments(reply->call, &truth->calls[c], &same, &all);
        if (row[RIGHT_TOOL] && all - same >= row[ARGUMENTS] - row[RIGHT_ARGUMENTS]) continue;
        row[RIGHT_TOOL] = row[RIGHT_TOOL_AGAIN] = 1;
        row[RIGHT_ARGUMENTS] = same;
        row[ARGUMENTS] = all;
        row[EXACT_CALLS] = same == all;
    }
}

static const char *kind_of_mistake(const double *row) {
    if (!row[TRUE_CALLS]) return row[CALLS_MADE] ? "extra_call" : "reply";
    if (!row[CALLS_MADE]) return "missed_call";
    return row[RIGHT_TOOL] ? "arguments" : "tool";
}

static riposte_status judge(rp_evaluation *job, size_t asked, size_t system, double *row,
                            riposte_error *error) {
    rp_outcome *outcome = rp_outcome_of(job, asked, system);
    const riposte_turn *truth = rp_true_turn(job, asked);
    bool same_text = rp_same_words(outcome->reply.text, truth->text);
    count_call(&outcome->reply, truth, row);
    if (job->scripted && truth->call_count) { /* the text is the call, whatever names it is given */
        if (same_text) row[CALLS_MADE] = row[RIGHT_TOOL] = row[RIGHT_TOOL_AGAIN] = 1;
        if (same_text) row[RIGHT_ARGUMENTS] = row[ARGUMENTS];
        row[EXACT_CALLS] = same_text;
    }
    if (job->scripted) outcome->right = same_text;
    else outcome->right = truth->call_count ? row[EXACT_CALLS] > 0 : same_text && !row[CALLS_MADE];
    row[RIGHT_RESPONSE] = outcome->right;
    if (outcome->right || !(job->scripted || row[TRUE_CALLS] || row[CALLS_MADE])) return RIPOSTE_OK;
    return rp_add_mistake(job, asked, system, job->has_calls ? kind_of_mistake(row) : "reply",
                          outcome->reply, error);
}

static riposte_status add_dialog_accuracy(rp_pool *pool, rp_evaluation *job, riposte_error *error) {
    rp_tally tally;
    RP_TRY(rp_tally_create(pool, job->results, job->dialogs.count, 1, &tally, error));
    tally.items = 0;
    for (size_t i = 0; i < job->asked.count; i++) {
        bool opens = !i || job->asked.items[i].dialog != job->asked.items[i - 1].dialog;
        tally.items += opens;
        for (size_t s = 0; s < job->system_count; s++) {
            double *right = rp_tally_row(&tally, tally.items - 1, s);
            *right = (opens || *right > 0) && rp_outcome_of(job, i, s)->right;
        }
    }
    return rp_results_add_tally(job->results, &tally,
                                &(rp_formula){"per_dialog_accuracy", rp_column_mean}, 1, error);
}

static riposte_status add_responses(rp_pool *pool, rp_evaluation *job, const rp_tally *tally,
                                    riposte_error *error) {
    rp_formula formula = {"per_response_accuracy", rp_column_mean, RIGHT_RESPONSE};
    double *values;
    RP_TRY(rp_results_add_tally(job->results, tally, &formula, 1, error));
    RP_TRY(add_dialog_accuracy(pool, job, error));
    if (!job->scripted) return RIPOSTE_OK;
    RP_NEW(pool, values, job->asked.count * job->system_count);
    for (size_t i = 0; i < job->asked.count * job->system_count; i++)
        values[i] = job->outcomes[i].right;
    return rp_add_curve(job, "Responses right", "confident_fifth_accuracy", values, error);
}

/* Finds the lowest confidence from which the calls, hand-offs aside, are precise enough. */
static riposte_status find_threshold(const rp_evaluation *job, size_t system, const double *exact,
                                     double *right_calls, double *threshold, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scored *order;
    size_t count;
    RP_TRY(rp_order_by_confidence(&scratch, job, system, exact, &order, &count, error));
    *threshold = NAN;
    double right = 0;
    for (size_t i = 0; i < count && order[i].score >= 0; i++) {
        right += exact[order[i].index * job->system_count + system];
        if (i + 1 < count && order[i + 1].score == order[i].score) continue;
        if (right < PRECISION_TO_ACT_ALONE * (double)(i + 1)) continue;
        *right_calls = right;
        *threshold = order[i].score;
    }
    return RIPOSTE_OK;
}

static riposte_status add_calls_alone(rp_pool *pool, rp_evaluation *job, const rp_tally *tally,
                                      riposte_error *error) {
    double *exact, *shares, *thresholds, true_calls = 0;
    RP_NEW(pool, exact, job->asked.count * job->system_count);
    RP_NEW(pool, shares, job->system_count);
    RP_NEW(pool, thresholds, job->system_count);
    for (size_t i = 0; i < job->asked.count * job->system_count; i++) {
        const double *row = tally->cells + i * COLUMNS;
        exact[i] = row[CALLS_MADE] ? row[EXACT_CALLS] : NAN;
    }
    for (size_t i = 0; i < job->asked.count; i++)
        true_calls += rp_tally_row(tally, i, 0)[TRUE_CALLS];
    for (size_t s = 0; s < job->system_count; s++) {
        RP_TRY(find_threshold(job, s, exact, &shares[s], &thresholds[s], error));
        shares[s] /= true_calls;
    }
    RP_TRY(rp_results_add(job->results, "calls_alone_at_95_precision", shares, error));
    RP_TRY(rp_results_add(job->results, "confidence_for_95_precision", thresholds, error));
    if (job->scripted) return RIPOSTE_OK;
    return rp_add_curve(job, "Calls exactly right", "confident_fifth_exact_calls", exact, error);
}

riposte_status rp_evaluate_task(rp_evaluation *job, riposte_error *error) {
    static const rp_formula of_calls[] = {{"call_f1", call_f1},
                                          {"call_precision", rp_column_ratio, RIGHT_TOOL},
                                          {"call_recall", rp_column_ratio, RIGHT_TOOL_AGAIN},
                                          {"argument_accuracy", rp_column_ratio, RIGHT_ARGUMENTS},
                                          {"exact_call_accuracy", rp_column_ratio, EXACT_CALLS}};
    RP_SCOPED_POOL(pool);
    rp_tally tally;
    RP_TRY(rp_tally_create(&pool, job->results, job->asked.count, COLUMNS, &tally, error));
    for (size_t s = 0; s < job->system_count; s++)
        for (size_t i = 0; i < job->asked.count; i++)
            RP_TRY(judge(job, i, s, rp_tally_row(&tally, i, s), error));
    if (job->has_calls) {
        RP_TRY(rp_results_add_tally(job->results, &tally, of_calls, RP_COUNT(of_calls), error));
        RP_TRY(add_calls_alone(&pool, job, &tally, error));
    }
    return add_responses(&pool, job, &tally, error);
}
