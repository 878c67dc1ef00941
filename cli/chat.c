#include "agent_options.h"
#include "answers.h"
#include "prompt.h"

#include <stdlib.h>
#include <string.h>

/* A model that never stops calling must still give the turn back. */
enum { MOST_TURNS_RUNNING = 8 };

typedef struct {
    cli_agent_options options;
    cli_list knowledge;
    bool json, manual, echo;
    riposte_agent *agent;
    riposte_turn *turns;
    size_t turn_count, room;
} conversation;

static void parse(conversation *chat, int argc, const char **argv) {
    riposte_reply_options *reply = &chat->options.reply;
    reply->live = true;
    const cli_option options[] = {
        CLI_INT("count", 'n', &reply->count, 1, RIPOSTE_MOST_REPLIES,
                "show this many replies; the conversation goes on with the first"),
        CLI_LIST("kb", 0, &chat->knowledge, "FILE",
                 "run calls on this knowledge base, not the one that training saw; repeatable"),
        CLI_FLAG("manual-calls", 0, &chat->manual, "always ask for a call's result"),
        CLI_FLAG("explain", 0, &reply->explain, "show each reply's confidence, source and reasons"),
        CLI_FLAG("json", 0, &chat->json, "print each answer as 'riposte reply --json' does"),
        CLI_FLAG("echo", 0, &chat->echo, "print piped input too, as a transcript"),
        CLI_GROUP("Models", cli_model_options(&chat->options)),
        CLI_GROUP("Replies", cli_reply_options(&chat->options)),
        {0}};
    const cli_command command = {
        "-m MODEL [OPTIONS]",
        "Holds a conversation in the terminal, or with the lines of standard input. When the agent "
        "calls a tool, the knowledge base answers if it can; otherwise the next line is the "
        "result.\n"
        "/new starts again, and /quit or Ctrl-D ends.",
        "riposte chat -m desk.model -n 3\n"
        "riposte chat -m bot.model --kb restaurants.csv --explain",
        options};
    cli_parse(&command, argc, argv);
    cli_settle_agent_options(&chat->options);
}

static void add_turn(conversation *chat, riposte_turn turn) {
    if (chat->turn_count == chat->room) {
        riposte_turn *more = cli_take(chat->room = 2 * chat->room + 16, sizeof *more);
        if (chat->turn_count) memcpy(more, chat->turns, chat->turn_count * sizeof *more);
        chat->turns = more;
    }
    chat->turns[chat->turn_count++] = turn;
}

static bool is_labelled(const conversation *chat) {
    return chat->echo || cli_is_interactive();
}

static void put_labelled(const conversation *chat, const char *label, const char *text) {
    if (is_labelled(chat)) fputs(label, stdout);
    cli_put_text(stdout, text);
    putchar('\n');
}

/* NULL once the person has left. */
static const char *ask(const conversation *chat, const char *prompt) {
    for (const char *line; (line = cli_prompt(prompt));) {
        if (strcmp(line, "/quit") == 0) break;
        if (cli_is_utf8(line)) {
            if (chat->echo && !cli_is_interactive()) put_labelled(chat, prompt, line);
            return line;
        }
        if (!cli_is_interactive()) cli_fail("standard input is not UTF-8; convert it with iconv");
        cli_note("that line is not UTF-8; set the terminal to UTF-8");
    }
    return NULL;
}

static void show(const conversation *chat, const riposte_answer *answer) {
    if (chat->json) {
        cli_put_json(cli_answer_json(NULL, answer));
        return;
    }
    if (!answer->reply_count) put_labelled(chat, "agent> ", "[hand-off to a person]");
    for (size_t i = 0; i < answer->reply_count; i++) {
        const riposte_reply *reply = &answer->replies[i];
        if (is_labelled(chat)) fputs(i ? "   or> " : "agent> ", stdout);
        if (answer->handoff && !i) fputs("[hand-off to a person; best guess] ", stdout);
        cli_put_reply(stdout, reply);
        putchar('\n');
        if (!chat->options.reply.explain) continue;
        printf("    confidence %.2f, from ", reply->confidence);
        cli_put_text(stdout, reply->source);
        putchar('\n');
    }
    cli_put_explanation(stdout, answer);
}

static const riposte_call *remember(conversation *chat, const riposte_reply *reply) {
    riposte_call *call = NULL;
    if (reply->call) {
        call = cli_take(1, sizeof *call);
        *call = (riposte_call){cli_format("call_%zu", chat->turn_count),
                               cli_format("%s", reply->call->name),
                               cli_format("%s", reply->call->arguments)};
    }
    add_turn(chat,
             (riposte_turn){RIPOSTE_AGENT, cli_format("%s", reply->text), call, call != NULL});
    return call;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (const char *at = text; *at; at++) count += at == text || at[-1] == '\n';
    return count;
}

/* Returns false if the person has left. */
static bool take_result(conversation *chat, const riposte_call *call) {
    const char *result = NULL;
    if (!chat->manual) CLI_TRY(riposte_agent_run_call(chat->agent, call, &result, &error));
    if (result && is_labelled(chat) && !chat->json)
        printf("result> [%zu line%s from the knowledge base]\n", count_lines(result),
               count_lines(result) == 1 ? "" : "s");
    if (!result) result = ask(chat, "result> ");
    if (!result) return false;
    add_turn(chat, (riposte_turn){RIPOSTE_TOOL, cli_format("%s", result), .call_id = call->id});
    return true;
}

/* Lets the agent speak until it waits for the user. Returns false if the person has left. */
static bool respond(conversation *chat) {
    for (int turn = 0; turn < MOST_TURNS_RUNNING; turn++) {
        riposte_dialog dialog = {chat->turns, chat->turn_count};
        const riposte_answer *answer;
        CLI_TRY(
            riposte_agent_reply(chat->agent, &dialog, 1, &chat->options.reply, &answer, &error));
        show(chat, answer);
        bool unsafe = answer->handoff && (!answer->reply_count || answer->replies->call);
        if (unsafe) break; /* a guessed call is never run */
        const riposte_call *call = remember(chat, answer->replies);
        if (call && !take_result(chat, call)) return false;
        if (call) continue;
        if (answer->handoff || !riposte_agent_keeps_turn(chat->agent, answer->replies)) break;
        add_turn(chat, (riposte_turn){RIPOSTE_USER, ""});
    }
    return true;
}

int command_chat(int argc, const char **argv) {
    conversation chat = {CLI_AGENT_DEFAULTS};
    parse(&chat, argc, argv);
    cli_list model_paths = chat.options.model_paths;
    chat.agent = cli_open_agent(cli_open_models(model_paths), model_paths.count);
    for (size_t i = 0; i < chat.knowledge.count; i++)
        CLI_TRY(riposte_agent_add_knowledge(chat.agent, chat.knowledge.items[i], &error));
    if (cli_is_interactive()) puts("Type as a customer would. /new starts again; Ctrl-D ends.");
    for (const char *line; (line = ask(&chat, "  you> "));) {
        if (strcmp(line, "/new") == 0) {
            chat.turn_count = 0;
            continue;
        }
        add_turn(&chat, (riposte_turn){RIPOSTE_USER, line});
        if (!respond(&chat)) break;
    }
    return 0;
}
