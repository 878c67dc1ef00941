#include "agent_options.h"
#include "answers.h"
#include "inspect_logs.h"
#include "read_options.h"

static json_t *describe(const char *path) {
    char *text;
    CLI_TRY(riposte_model_describe(cli_open_model(path), &text, &error));
    return cli_keep_json(json_loads(cli_keep(text, riposte_free), 0, NULL));
}

static void inspect_model(const char *path, bool json, bool flow) {
    json_t *description = describe(path);
    const char *graph = json_string_value(json_object_get(description, "flow"));
    if (flow && !graph)
        cli_fail("%s: this model has no dialog flow; train one with --system qdlm", path);
    if (flow) fputs(graph, stdout);
    else if (json) cli_put_json(json_incref(description));
    else {
        if (graph) json_object_set_new(description, "flow", json_string("drawn by --flow"));
        cli_put_outline(stdout, description, 0);
    }
}

int command_inspect(int argc, const char **argv) {
    riposte_read_options read = {0};
    bool json = false, flow = false, export = false;
    const cli_option options[] = {
        CLI_FLAG("json", 0, &json, "print JSON"),
        CLI_FLAG("flow", 0, &flow, "print a task model's learned flow for Graphviz"),
        CLI_FLAG("export", 0, &export, "print every dialog of the logs as chat JSON Lines"),
        CLI_GROUP("Reading logs", cli_read_options(&read)),
        {0}};
    const cli_command command = {
        "MODEL | LOGS... [OPTIONS]",
        "Shows what a model holds, or what was understood of logs: their format, the first "
        "dialogs, and what was dropped and why.",
        "riposte inspect export.csv\n"
        "riposte inspect desk.model\n"
        "riposte inspect bot.model --flow | dot -Tsvg > flow.svg",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    if (flow || riposte_is_model(paths.items[0])) {
        if (paths.count > 1) cli_wrong_call("inspect one model at a time");
        if (export) cli_wrong_call("--export is for logs, not for a model");
        inspect_model(paths.items[0], json, flow);
    } else if (export) cli_export_logs(cli_read_logs(paths, &read));
    else cli_inspect_logs(cli_read_logs(paths, &read), json);
    return 0;
}
