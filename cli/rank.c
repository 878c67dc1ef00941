#include "agent_options.h"
#include "read_options.h"

#include <stdlib.h>

typedef struct {
    cli_agent_options agent;
    riposte_read_options read;
    cli_list candidate_files;
    bool scores;
} rank_call;

typedef struct {
    double score;
    size_t index;
} placing;

enum { BATCH = 1024 };

static cli_list parse(rank_call *call, int argc, const char **argv) {
    const cli_option options[] = {
        CLI_LIST("candidates", 0, &call->candidate_files, "FILE",
                 "replies, one on a line, to rank for each dialog that has no candidates of its "
                 "own; each one's id is its number in the list"),
        CLI_FLAG("scores", 0, &call->scores, "add each candidate's score; higher is better"),
        CLI_GROUP("Models", cli_model_options(&call->agent)),
        CLI_GROUP("Reading logs", cli_read_options(&call->read)),
        {0}};
    const cli_command command = {
        "-m MODEL FILE... [OPTIONS]",
        "Orders each dialog's candidates for the next agent turn, and prints them in the answer "
        "format of DSTC6 track 1. Any model can rank.",
        "riposte rank -m bot.model dialog-task1.json > dialog-task1.answers.json\n"
        "riposte rank -m desk.model --candidates macros.txt --scores open-tickets.jsonl",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    cli_settle_agent_options(&call->agent);
    return paths;
}

static riposte_dialog *with_candidates(const rank_call *call, const riposte_dialog *dialogs,
                                       size_t count) {
    cli_list lines = cli_read_lines(call->candidate_files);
    riposte_candidate *listed = cli_take(lines.count, sizeof *listed);
    for (size_t i = 0; i < lines.count; i++) listed[i].text = lines.items[i];
    riposte_dialog *copies = cli_take(count, sizeof *copies);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        copies[i] = dialogs[i];
        if (!copies[i].candidate_count) {
            copies[i].candidates = listed;
            copies[i].candidate_count = lines.count;
        }
        any |= copies[i].candidate_count > 0;
    }
    if (count && !any)
        cli_fail("%s: no dialog has candidates; list some with --candidates FILE, or use 'riposte "
                 "reply'",
                 dialogs[0].file);
    return copies;
}

static int best_first(const void *first, const void *second) {
    const placing *one = first, *other = second;
    if (one->score != other->score) return one->score > other->score ? -1 : 1;
    return one->index < other->index ? -1 : 1;
}

static json_t *id_or_number(const char *id, size_t index) {
    return id ? json_string(id) : json_sprintf("%zu", index + 1);
}

static json_t *ranking_json(const rank_call *call, const riposte_dialog *dialog, size_t index,
                            const double *scores) {
    size_t count = dialog->candidate_count;
    placing *order = cli_need(calloc(count + 1, sizeof *order));
    for (size_t i = 0; i < count; i++)
        order[i] = (placing){isnan(scores[i]) ? -INFINITY : scores[i], i};
    qsort(order, count, sizeof *order, best_first);
    json_t *ranks = cli_need(json_array());
    for (size_t i = 0; i < count; i++) {
        json_t *id = id_or_number(dialog->candidates[order[i].index].id, order[i].index);
        json_t *score = call->scores ? cli_number(order[i].score) : NULL;
        json_array_append_new(ranks,
                              cli_need(json_pack("{s:o, s:I, s:o*}", "candidate_id", id, "rank",
                                                 (json_int_t)i + 1, "score", score)));
    }
    free(order);
    return json_pack("{s:o, s:o}", "dialog_id", id_or_number(dialog->id, index), "lst_candidate_id",
                     ranks);
}

int command_rank(int argc, const char **argv) {
    rank_call call = {CLI_AGENT_DEFAULTS};
    cli_list paths = parse(&call, argc, argv);
    cli_list model_paths = call.agent.model_paths;
    riposte_agent *agent = cli_open_agent(cli_open_models(model_paths), model_paths.count);
    size_t count, widest = 0;
    const riposte_dialog *dialogs = riposte_logs_dialogs(cli_read_logs(paths, &call.read), &count);
    dialogs = with_candidates(&call, dialogs, count);
    for (size_t i = 0; i < count; i++)
        if (dialogs[i].candidate_count > widest) widest = dialogs[i].candidate_count;
    double *scores = cli_take(widest, (count < BATCH ? count + 1 : BATCH) * sizeof *scores);

    for (size_t first = 0; first < count; first += BATCH) {
        size_t end = count - first < BATCH ? count : first + BATCH;
        CLI_TRY(riposte_agent_rank(agent, dialogs + first, end - first, &call.agent.reply, scores,
                                   &error));
        const double *own = scores;
        for (size_t i = first; i < end; own += dialogs[i++].candidate_count) {
            putchar(i ? ',' : '[');
            cli_put_json(ranking_json(&call, &dialogs[i], i, own));
        }
        cli_flush();
    }
    puts(count ? "]" : "[]");
    return 0;
}
