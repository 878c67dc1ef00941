#include "agent_options.h"
#include "server/chat/service.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

typedef struct {
    cli_agent_options agent;
    http_settings http;
    service_settings service;
    const char *log_path;
} serve_call;

static void parse(serve_call *call, int argc, const char **argv) {
    service_settings *settings = &call->service;
    const cli_option options[] = {
        CLI_TEXT("name", 0, &settings->name, "NAME",
                 "what clients see the model as (default: from its file's name)"),
        CLI_TEXT("handoff-message", 0, &settings->handoff_message, "TEXT",
                 "what the caller gets when a person should take the turn"),
        CLI_LIST("kb", 0, &settings->models.knowledge_files, "FILE",
                 "run calls on this knowledge base, not the one that training saw; repeatable"),
        CLI_INT("max-queue", 0, &settings->most_jobs, 1, 1000,
                "requests that may wait or be in work at once (default 256)"),
        CLI_INT("max-senders", 0, &settings->most_senders, 1, 10000000,
                "Rasa conversations to remember (default 10000)"),
        CLI_FLOAT("sender-minutes", 0, &settings->sender_minutes, 0.001, 1e6,
                  "idle time after which a Rasa conversation is forgotten (default 60)"),
        CLI_TEXT("log-conversations", 0, &call->log_path, "FILE",
                 "append each conversation and its answer, customers' details included"),
        CLI_GROUP("Network", http_options(&call->http)),
        CLI_GROUP("Models", cli_model_options(&call->agent)),
        CLI_GROUP("Replies", cli_reply_options(&call->agent)),
        {0}};
    const cli_command command = {
        "-m MODEL [OPTIONS]",
        "Answers over HTTP: a web page at /, OpenAI's protocol at /v1, Rasa's at "
        "/webhooks/rest/webhook, and /health and /metrics.\n"
        "SIGHUP loads the model, block lists and knowledge bases again without dropping a request. "
        "SIGTERM or Ctrl-C finishes the requests in flight and stops.",
        "riposte serve -m desk.model\n"
        "riposte serve -m bot.model --port 5005 --allow-origin https://shop.example\n"
        "riposte serve -m desk.model --host 0.0.0.0 --api-key-file key.txt --min-confidence 0.5",
        options};
    cli_parse(&command, argc, argv);
    cli_settle_agent_options(&call->agent);
    http_settle(&call->http);
}

/* The files' names without folder or ending, joined by plus signs. */
static const char *name_of(cli_list paths) {
    const char *name = "";
    for (size_t i = 0; i < paths.count; i++) {
        const char *file = basename(paths.items[i]), *dot = strrchr(file, '.');
        int length = (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file));
        name = cli_format("%s%s%.*s", name, i ? "+" : "", length, file);
    }
    return name;
}

static void close_log(void *log) {
    fclose(log);
}

static FILE *open_log(const serve_call *call) {
    cli_refuse_overwriting(call->log_path, call->agent.model_paths);
    cli_refuse_overwriting(call->log_path, call->agent.block_files);
    cli_refuse_overwriting(call->log_path, call->service.models.knowledge_files);
    int file = open(call->log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file < 0)
        cli_fail("%s: cannot write it: %s; check the path", call->log_path, strerror(errno));
    return cli_keep(fdopen(file, "a"), close_log);
}

static void settle_service(serve_call *call) {
    service_settings *settings = &call->service;
    const cli_agent_options *agent = &call->agent;
    settings->models.model_paths = agent->model_paths;
    settings->models.block_files = agent->block_files;
    settings->models.reply = agent->reply;
    settings->models.reply.live = true;
    settings->models.workers = agent->reply.threads ? agent->reply.threads : riposte_core_count();
    if (!settings->name) settings->name = name_of(agent->model_paths);
    if (!*settings->name || !cli_is_utf8(settings->name))
        cli_wrong_call("the model's name is empty or not UTF-8; give one with --name");
    if (!cli_is_utf8(settings->handoff_message)) cli_wrong_call("--handoff-message is not UTF-8");
    if (call->log_path) settings->log = open_log(call);
}

int command_serve(int argc, const char **argv) {
    serve_call call = {
        CLI_AGENT_DEFAULTS,
        HTTP_DEFAULTS(8080),
        {.handoff_message = "Sorry, I can't help with that one. It needs a member of our team.",
         .most_jobs = 256,
         .most_senders = 10000,
         .sender_minutes = 60}};
    parse(&call, argc, argv);
    int listener = http_listen(&call.http);
    settle_service(&call);
    http_catch_signals();
    service *running = service_open(&call.service);
    cli_note("serving %s at %s", call.service.name, http_url(&call.http));
    http_serve(&call.http, listener, &running->site);
    service_close(running);
    return 0;
}
