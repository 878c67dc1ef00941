#include "server/rating/study.h"

#include "answers.h"
#include "read_options.h"
#include "score_shared.h"
#include "server/rating/ledger.h"

#include <stdlib.h>
#include <string.h>

/* Raters see the end of a long dialog. */
enum { MOST_TURNS_SHOWN = 40 };

typedef struct {
    riposte_dialog *dialogs;
    size_t *places; /* in the logs */
    size_t count, available;
    json_t *systems, *items;
} draft;

static bool ends_with_reply(const riposte_dialog *dialog) {
    return dialog->turn_count && dialog->turns[dialog->turn_count - 1].role == RIPOSTE_AGENT;
}

static size_t context_length(const riposte_dialog *dialog) {
    return dialog->turn_count - ends_with_reply(dialog);
}

static bool is_usable(const study_plan *plan, const riposte_dialog *dialog) {
    if (!context_length(dialog)) return false;
    return !plan->reference ||
           (ends_with_reply(dialog) && !dialog->turns[dialog->turn_count - 1].unlearned);
}

static void draw(const study_plan *plan, const riposte_logs *logs, draft *study) {
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &study->available);
    size_t *places = study->places = cli_take(study->available, sizeof *places), usable = 0;
    for (size_t i = 0; i < study->available; i++)
        if (is_usable(plan, &dialogs[i])) places[usable++] = i;
    if (!usable)
        cli_fail("the logs have no dialog with a turn to answer%s; name other logs",
                 plan->reference ? " that ends with the agent's own reply" : "");
    study->count = usable < (size_t)plan->items ? usable : (size_t)plan->items;
    study->dialogs = cli_take(study->count, sizeof *dialogs);
    uint64_t seed = plan->agent.reply.seed;
    unsigned short state[3] = {seed >> 32, seed, seed >> 16};
    for (size_t i = 0; i < study->count; i++) {
        size_t other = i + (size_t)(erand48(state) * (double)(usable - i)), place = places[other];
        places[other] = places[i];
        places[i] = place;
        study->dialogs[i] = dialogs[place];
    }
}

/* On one line, as `reply` prints it, so that the layout does not tell a file's replies from the
 * others. */
static json_t *turn_text(const char *text, const riposte_call *calls, size_t call_count) {
    char *line;
    size_t length;
    FILE *stream = cli_need(open_memstream(&line, &length));
    cli_put_turn(stream, text, calls, call_count);
    fclose(stream);
    json_t *value = cli_need(json_stringn(line, length));
    free(line);
    return value;
}

static json_t *new_item(const riposte_dialog *dialog, size_t place) {
    static const char *const roles[] = {"user", "assistant", "tool"};
    json_t *context = cli_need(json_array());
    size_t end = context_length(dialog);
    for (size_t i = end > MOST_TURNS_SHOWN ? end - MOST_TURNS_SHOWN : 0; i < end; i++) {
        const riposte_turn *turn = &dialog->turns[i];
        json_array_append_new(context,
                              json_pack("{s:s, s:o}", "role", roles[turn->role], "content",
                                        turn_text(turn->text, turn->calls, turn->call_count)));
    }
    return cli_need(json_pack("{s:s, s:o, s:[]}", "id",
                              dialog->id ? dialog->id : cli_format("%zu", place + 1), "context",
                              context, "replies"));
}

static void add_system(const draft *study, const char *name) {
    if (!cli_is_utf8(name)) cli_fail("the name of a model or file is not UTF-8; rename it");
    for (size_t i = 0; i < json_array_size(study->systems); i++)
        if (strcmp(json_string_value(json_array_get(study->systems, i)), name) == 0)
            cli_wrong_call("two systems are called '%s'; name each once", name);
    json_array_append_new(study->systems, cli_need(json_string(name)));
}

static void add_reply(const draft *study, size_t item, json_t *text) {
    json_array_append_new(json_object_get(json_array_get(study->items, item), "replies"), text);
}

static void add_agent(const study_plan *plan, const draft *study, const char *name,
                      const riposte_model *const *models, size_t count) {
    add_system(study, name);
    const riposte_answer *answers;
    CLI_TRY(riposte_agent_reply(cli_open_agent(models, count), study->dialogs, study->count,
                                &plan->agent.reply, &answers, &error));
    for (size_t i = 0; i < study->count; i++) {
        riposte_reply best = answers[i].reply_count ? answers[i].replies[0] : (riposte_reply){""};
        add_reply(study, i, turn_text(best.text, best.call, best.call != NULL));
    }
}

static void add_models(study_plan *plan, const draft *study) {
    cli_settle_agent_options(&plan->agent);
    cli_list paths = plan->agent.model_paths;
    const riposte_model *const *models = cli_open_models(paths);
    for (size_t i = 0; i < paths.count; i++) add_agent(plan, study, paths.items[i], &models[i], 1);
    if (plan->combined) add_agent(plan, study, "combined", models, paths.count);
}

static void add_files(const study_plan *plan, const draft *study, const char *logs) {
    const cli_reply_file like = {logs, &(riposte_reply_file){.count = study->available}};
    const cli_reply_file *files = cli_read_reply_files(plan->reply_files, NULL, &like);
    for (size_t f = 0; f < plan->reply_files.count; f++) {
        add_system(study, files[f].path);
        for (size_t i = 0; i < study->count; i++) {
            riposte_texts replies = files[f].file->items[study->places[i]].replies;
            add_reply(study, i, turn_text(replies.count ? replies.items[0] : "", NULL, 0));
        }
    }
}

static void add_reference(const draft *study) {
    add_system(study, "reference");
    for (size_t i = 0; i < study->count; i++) {
        const riposte_turn *last = &study->dialogs[i].turns[study->dialogs[i].turn_count - 1];
        add_reply(study, i, turn_text(last->text, last->calls, last->call_count));
    }
}

json_t *make_study(study_plan *plan, cli_list log_paths) {
    if (!plan->agent.model_paths.count && !plan->reply_files.count && !plan->reference)
        cli_wrong_call("name the systems to rate, with -m, --replies or --reference");
    if (plan->combined && plan->agent.model_paths.count < 2)
        cli_wrong_call("--combined needs two or more models");
    const riposte_logs *logs = cli_read_logs(log_paths, &plan->read);
    cli_note_reading(logs);
    draft study = {.systems = cli_need(json_array()), .items = cli_need(json_array())};
    json_t *whole = ledger_study(study.systems, study.items, plan->agent.reply.seed);
    draw(plan, logs, &study);
    for (size_t i = 0; i < study.count; i++)
        json_array_append_new(study.items, new_item(&study.dialogs[i], study.places[i]));
    if (plan->agent.model_paths.count) add_models(plan, &study);
    add_files(plan, &study, log_paths.count == 1 ? log_paths.items[0] : "the list of logs");
    if (plan->reference) add_reference(&study);
    return whole;
}
