#include "agent_options.h"

const cli_option *cli_model_options(cli_agent_options *options) {
    return cli_keep_options((cli_option[]){
        CLI_LIST("model", 'm', &options->model_paths, "MODEL",
                 "the model; give several to combine their replies"),
        CLI_LIST("require", 0, &options->required, "FIELD[=QUESTION]",
                 "a slot that training never saw, asked last and passed last; repeatable"),
        CLI_THREADS(&options->reply.threads),
        {0}});
}

const cli_option *cli_reply_options(cli_agent_options *options) {
    riposte_reply_options *reply = &options->reply;
    return cli_keep_options((cli_option[]){
        CLI_LIST("var", 0, &options->variables, "NAME=VALUE",
                 "a value for a placeholder, such as name=Ada; repeatable"),
        CLI_LIST("block", 0, &options->block_files, "FILE",
                 "never offer a reply that holds one of this file's lines; repeatable"),
        CLI_FLOAT("min-confidence", 0, &reply->min_confidence, 0, 1,
                  "hand off when the best reply's confidence is below this"),
        CLI_INT("beam", 0, &reply->beam, 1, RIPOSTE_MOST_BEAM, "width of a generator's search"),
        CLI_INT("max-words", 0, &reply->max_words, 1, RIPOSTE_MOST_WORDS,
                "longest generated reply"),
        CLI_FLOAT("word-bonus", 0, &reply->word_bonus, -100, 100,
                  "added to a generated reply's log-probability for each word"),
        CLI_FLOAT("temperature", 0, &reply->temperature, 0, 100,
                  "above 0, generators sample instead of searching"),
        CLI_SEED(&reply->seed),
        {0}});
}

void cli_settle_agent_options(cli_agent_options *options) {
    if (!options->model_paths.count) cli_wrong_call("name a model with -m MODEL");
    riposte_reply_options *reply = &options->reply;
    reply->variables = cli_settings(options->variables, "var", true);
    reply->variable_count = options->variables.count;
    reply->required = cli_settings(options->required, "require", false);
    reply->required_count = options->required.count;
    cli_list blocked = cli_read_lines(options->block_files);
    reply->blocked = blocked.items;
    reply->blocked_count = blocked.count;
}

static void free_model(void *model) {
    riposte_model_free(model);
}

static void free_agent(void *agent) {
    riposte_agent_free(agent);
}

const riposte_model *cli_open_model(const char *path) {
    riposte_model *model;
    CLI_TRY(riposte_model_open(path, &model, &error));
    return cli_keep(model, free_model);
}

const riposte_model *const *cli_open_models(cli_list paths) {
    const riposte_model **models = cli_take(paths.count, sizeof(riposte_model *));
    for (size_t i = 0; i < paths.count; i++) models[i] = cli_open_model(paths.items[i]);
    return models;
}

riposte_agent *cli_open_agent(const riposte_model *const *models, size_t count) {
    riposte_agent *agent;
    CLI_TRY(riposte_agent_open(models, count, &agent, &error));
    return cli_keep(agent, free_agent);
}
