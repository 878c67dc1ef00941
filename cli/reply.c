#include "agent_options.h"
#include "answers.h"
#include "read_options.h"
#include "team.h"

/* Answers are printed batch by batch, so memory does not grow with the logs. */
enum { BATCH = 2048 };

typedef struct {
    cli_agent_options agent;
    riposte_read_options read;
    bool json, dstc6, every_turn;
} reply_call;

typedef struct {
    riposte_dialog dialogs[BATCH]; /* with the true reply, if there is one, as the last turn */
    size_t numbers[BATCH];         /* of the dialogs in the logs, from 1 */
    size_t count;
} batch;

static cli_list parse(reply_call *call, int argc, const char **argv) {
    riposte_reply_options *reply = &call->agent.reply;
    const cli_option options[] = {
        CLI_INT("count", 'n', &reply->count, 1, RIPOSTE_MOST_REPLIES,
                "replies for each dialog, best first; as text they are separated by tabs"),
        CLI_FLAG("every-turn", 0, &call->every_turn,
                 "answer at each agent turn, from the true history"),
        CLI_FLAG("json", 0, &call->json, "print JSON, with confidence, source and hand-off"),
        CLI_FLAG("dstc6", 0, &call->dstc6, "print each context with S_REF and S_HYP lines"),
        CLI_FLAG("explain", 0, &reply->explain, "show why: in the JSON, or else on standard error"),
        CLI_GROUP("Models", cli_model_options(&call->agent)),
        CLI_GROUP("Replies", cli_reply_options(&call->agent)),
        CLI_GROUP("Reading logs", cli_read_options(&call->read)),
        {0}};
    const cli_command command = {
        "-m MODEL LOGS... [OPTIONS]",
        "Prints the next agent turn of each dialog, one line for each. A dialog that ends with an "
        "agent turn has that turn withheld. LOGS are files, folders, or - for standard input.\n"
        "Text output holds the best guess even where the model would hand off; --json tells which "
        "those are. With --min-confidence, a hand-off is an empty line.",
        "riposte reply -m desk.model open-tickets.jsonl\n"
        "echo 'U: where is my parcel?' | riposte reply -m desk.model -n 3 --json -\n"
        "riposte reply -m lstm.model -m blstm.model -m hred.model --dstc6 test.txt",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    cli_settle_agent_options(&call->agent);
    if (call->json && call->dstc6) cli_wrong_call("choose one of --json and --dstc6");
    if (call->dstc6 && reply->count > 1)
        cli_wrong_call("DSTC6's format holds one reply for each dialog; leave out -n");
    return paths;
}

static void put_line_of_replies(const reply_call *call, const riposte_answer *answer) {
    bool withheld = answer->handoff && call->agent.reply.min_confidence > 0;
    for (size_t i = 0; i < answer->reply_count && !withheld; i++) {
        if (i) putchar('\t');
        cli_put_reply(stdout, &answer->replies[i]);
    }
    putchar('\n');
}

static void put_dstc6_context(const riposte_dialog *dialog) {
    for (size_t i = 0; i < dialog->turn_count; i++) {
        const riposte_turn *turn = &dialog->turns[i];
        bool agent = turn->role == RIPOSTE_AGENT, withheld = agent && i + 1 == dialog->turn_count;
        if (withheld && !*turn->text && !turn->call_count) break;
        fputs(withheld ? "S_REF: " : agent ? "S: " : "U: ", stdout);
        cli_put_turn(stdout, turn->text, turn->calls, turn->call_count);
        putchar('\n');
    }
}

static void put_json(const reply_call *call, const riposte_dialog *dialog, size_t number,
                     const riposte_answer *answer) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", number);
    json_t *record = cli_answer_json(dialog->id ? dialog->id : digits, answer);
    if (call->every_turn)
        json_object_set_new(record, "turn", json_integer((json_int_t)dialog->turn_count));
    cli_put_json(record);
}

static void put_answer(const reply_call *call, const riposte_dialog *dialog, size_t number,
                       const riposte_answer *answer) {
    if (call->json) {
        put_json(call, dialog, number, answer);
        return;
    }
    if (call->dstc6) {
        put_dstc6_context(dialog);
        fputs("S_HYP: ", stdout);
    }
    put_line_of_replies(call, answer);
    if (call->dstc6) putchar('\n');
    if (answer->explanation) cli_flush();
    cli_put_explanation(stderr, answer);
}

static void answer_batch(const reply_call *call, riposte_agent *agent, batch *waiting) {
    const riposte_answer *answers;
    CLI_TRY(riposte_agent_reply(agent, waiting->dialogs, waiting->count, &call->agent.reply,
                                &answers, &error));
    for (size_t i = 0; i < waiting->count; i++)
        put_answer(call, &waiting->dialogs[i], waiting->numbers[i], &answers[i]);
    waiting->count = 0;
    cli_flush();
}

int command_reply(int argc, const char **argv) {
    reply_call call = {CLI_AGENT_DEFAULTS};
    cli_list paths = parse(&call, argc, argv);
    cli_list model_paths = call.agent.model_paths;
    riposte_agent *agent = cli_open_agent(cli_open_models(model_paths), model_paths.count);
    size_t count;
    call.read.share = cli_team();
    const riposte_dialog *dialogs = riposte_logs_dialogs(cli_read_logs(paths, &call.read), &count);
    size_t before = cli_team_before(count);
    cli_team_hold_output();

    batch *waiting = cli_take(1, sizeof *waiting);
    for (size_t i = 0; i < count; i++) {
        size_t turns = dialogs[i].turn_count;
        for (size_t end = call.every_turn ? 1 : turns; end <= turns; end++) {
            if (call.every_turn && dialogs[i].turns[end - 1].role != RIPOSTE_AGENT) continue;
            riposte_dialog *asked = &waiting->dialogs[waiting->count];
            *asked =
                (riposte_dialog){dialogs[i].turns, end, dialogs[i].id, .file = dialogs[i].file};
            waiting->numbers[waiting->count++] = before + i + 1;
            if (waiting->count == BATCH) answer_batch(&call, agent, waiting);
        }
    }
    answer_batch(&call, agent, waiting);
    cli_team_release_output();
    return 0;
}
