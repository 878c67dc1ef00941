#include "agent_options.h"
#include "answers.h"
#include "progress.h"
#include "read_options.h"
#include "score_shared.h"
#include "team.h"

#include <stdlib.h>

typedef struct {
    cli_agent_options agent;
    riposte_read_options read;
    riposte_evaluate_options options;
    bool json, intervals, errors;
    cli_list names; /* of the systems */
    const riposte_dialog *dialogs;
} eval_call;

static cli_list parse(eval_call *call, int argc, const char **argv) {
    const cli_option options[] = {
        CLI_FLAG("json", 0, &call->json, "print one JSON object, with 95% intervals"),
        CLI_TEXT("report", 0, &call->options.report, "FILE.html",
                 "also write a page with charts and masked examples"),
        CLI_FLAG("errors", 0, &call->errors, "list the turns of a task that were wrong"),
        CLI_FLAG("intervals", 0, &call->intervals, "show 95% intervals for a single model too"),
        CLI_INT("ranked-turns", 0, &call->options.ranked_turns, 0, INT_MAX,
                "turns on which to pick the true reply out of 100 (default 3000, or 200 with a "
                "generator; 0 skips it)"),
        CLI_GROUP("Models", cli_model_options(&call->agent)),
        CLI_GROUP("Measures", cli_measure_options(&call->options.score)),
        CLI_GROUP("Replies", cli_reply_options(&call->agent)),
        CLI_GROUP("Reading logs", cli_read_options(&call->read)),
        {0}};
    const cli_command command = {
        "-m MODEL LOGS... [OPTIONS]",
        "Answers each agent turn of the logs from the true history, and prints every measure that "
        "applies. Use logs that the model was not trained on.\n"
        "Several models are shown side by side, and then combined as 'reply' would.",
        "riposte eval -m desk.model last-week.jsonl --report desk.html\n"
        "riposte eval -m old.model -m new.model last-week.jsonl\n"
        "riposte eval -m bot.model calls-dev.jsonl --errors",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    cli_settle_agent_options(&call->agent);
    cli_list models = call->agent.model_paths;
    for (size_t m = 0; m < models.count; m++) cli_list_add(&call->names, models.items[m]);
    if (models.count > 1) cli_list_add(&call->names, "combined");
    call->options.reply = call->agent.reply;
    call->options.names = call->names.items;

    if (call->options.report) cli_refuse_overwriting(call->options.report, models);
    return paths;
}

static json_t *turn_json(const char *text, const riposte_call *calls, size_t call_count) {
    char *line = NULL;
    size_t length;
    FILE *stream = cli_need(open_memstream(&line, &length));
    cli_put_turn(stream, text, calls, call_count);
    fclose(stream);
    json_t *value = json_string(cli_need(line));
    free(line);
    return value;
}

static json_t *mistake_json(const eval_call *call, const riposte_mistake *mistake) {
    const riposte_dialog *dialog = &call->dialogs[mistake->dialog];
    const riposte_turn *truth = &dialog->turns[mistake->turn];
    const riposte_reply *given = &mistake->given;
    return cli_need(json_pack(
        "{s:s, s:o*, s:o*, s:I, s:o*, s:I, s:s*, s:o?, s:o?, s:o}", "kind", mistake->kind, "model",
        call->names.count > 1 ? json_string(call->names.items[mistake->system]) : NULL, "file",
        json_string(dialog->file), "line", (json_int_t)truth->line, "id", json_string(dialog->id),
        "turn", (json_int_t)mistake->turn + 1, "after", mistake->turn ? truth[-1].text : NULL,
        "expected", turn_json(truth->text, truth->calls, truth->call_count), "given",
        turn_json(given->text, given->call, given->call != NULL), "confidence",
        cli_number(given->confidence)));
}

static void put_labelled(const char *label, const char *text, const riposte_call *calls,
                         size_t call_count) {
    printf("  %-10s", label);
    cli_put_turn(stdout, text, calls, call_count);
    putchar('\n');
}

static void put_mistake(const eval_call *call, const riposte_mistake *mistake) {
    const riposte_dialog *dialog = &call->dialogs[mistake->dialog];
    const riposte_turn *truth = &dialog->turns[mistake->turn];
    const riposte_reply *given = &mistake->given;
    printf("\n%s: ", mistake->kind);
    cli_put_text(stdout, dialog->file ? dialog->file : "");
    if (truth->line) printf(":%u", truth->line);
    fputs(", dialog ", stdout);
    if (dialog->id) cli_put_text(stdout, dialog->id);
    else printf("%zu", mistake->dialog + 1);
    printf(", turn %zu", mistake->turn + 1);
    if (!isnan(given->confidence)) printf(", confidence %.2f", given->confidence);
    putchar('\n');
    if (call->names.count > 1) put_labelled("model", call->names.items[mistake->system], NULL, 0);
    if (mistake->turn && truth[-1].role == RIPOSTE_USER)
        put_labelled("user", truth[-1].text, NULL, 0);
    put_labelled("expected", truth->text, truth->calls, truth->call_count);
    put_labelled("given", given->text, given->call, given->call != NULL);
}

static void put_json(const eval_call *call, const riposte_results *results) {
    json_t *whole = cli_results_json(results, call->names.items);
    if (call->errors) {
        json_t *errors = cli_need(json_array());
        for (size_t i = 0; i < results->mistake_count; i++)
            json_array_append_new(errors, mistake_json(call, &results->mistakes[i]));
        json_object_set_new(whole, "errors", errors);
    }
    cli_put_json(whole);
}

int command_eval(int argc, const char **argv) {
    eval_call call = {CLI_AGENT_DEFAULTS, .options = RIPOSTE_EVALUATE_DEFAULTS};
    cli_list paths = parse(&call, argc, argv);
    const riposte_model *const *models = cli_open_models(call.agent.model_paths);
    const riposte_logs *logs = cli_read_logs(paths, &call.read);
    if (call.options.report) cli_refuse_overwriting_logs(call.options.report, logs);
    if (!cli_team_rank()) cli_note_reading(logs);
    size_t count;
    call.dialogs = riposte_logs_dialogs(logs, &count);

    cli_progress progress = {0};
    riposte_results *results;
    riposte_error error;
    call.options.team = cli_team();
    call.options.progress = cli_progress_show;
    call.options.progress_user = &progress;
    cli_progress_begin(&progress);
    riposte_status status = riposte_evaluate(models, call.agent.model_paths.count, call.dialogs,
                                             count, &call.options, &results, &error);
    cli_progress_end(&progress);
    if (status != RIPOSTE_OK) cli_fail_with(&error);
    if (cli_team_rank()) {
        riposte_results_free(results);
        return 0;
    }
    cli_take_results(results);
    if (call.json) {
        put_json(&call, results);
        return 0;
    }
    printf("turns: %zu\n", results->item_count);
    cli_put_results(results, call.names.items, call.intervals);
    for (size_t i = 0; call.errors && i < results->mistake_count; i++)
        put_mistake(&call, &results->mistakes[i]);
    return 0;
}
