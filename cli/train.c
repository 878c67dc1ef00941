#include "progress.h"
#include "read_options.h"
#include "team.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    riposte_train_options train;
    riposte_read_options read;
    const char *output;
    cli_list dev, knowledge, kept;
    int system, recipe, device;
    cli_progress progress;
} train_call;

static const char *const systems[] = {"auto",     "lstm", "blstm", "hred",   "baseline",
                                      "examples", "qdlm", "ffnn",  "memnet", NULL};
static const char *const recipes[] = {"best", "paper", NULL};
static const char *const devices[] = {"cpu", NULL};

static const cli_option *recipe_options(train_call *call) {
    riposte_train_options *train = &call->train;
    return cli_keep_options((cli_option[]){
        CLI_CHOICE("recipe", 0, &call->recipe, recipes,
                   "best (default), or paper for the papers' sizes and settings"),
        CLI_FLAG("pretokenized", 0, &train->pretokenized,
                 "split on spaces and mask nothing, to reproduce published figures; customers' "
                 "details then stay in the model"),
        CLI_INT("epochs", 0, &train->epochs, 1, 1e6, "most passes over the logs"),
        CLI_INT("patience", 0, &train->patience, 1, 1e6,
                "stop after this many epochs with no better dev result"),
        CLI_INT("batch", 0, &train->batch, 1, 1 << 20, "examples in a batch, over all ranks"),
        CLI_INT("accumulate", 0, &train->accumulate, 1, 1 << 20,
                "batches summed into one update; ranks then talk less often"),
        CLI_INT("vocab", 0, &train->vocabulary, 1, 1 << 22, "most words in the vocabulary"),
        CLI_INT("layers", 0, &train->layers, 1, 64, "layers of the network"),
        CLI_INT("cells", 0, &train->cells, 1, 1 << 14, "cells in a layer"),
        CLI_INT("embedding", 0, &train->embedding, 1, 1 << 14, "size of a word's vector"),
        CLI_FLOAT("dropout", 0, &train->dropout, 0, 0.99, "share of activations dropped"),
        CLI_FLOAT("learning-rate", 0, &train->learning_rate, 0, 1e30, "Adam's step size"),
        CLI_INT("history", 0, &train->history, 1, 1000, "clusters that qdlm looks back"),
        CLI_INT("clusters", 0, &train->clusters, 1, 1 << 20, "k-means clusters over free text"),
        {0}});
}

static const cli_option *generator_options(riposte_train_options *train) {
    return cli_keep_options(
        (cli_option[]){CLI_FLAG("adversarial", 0, &train->adversarial,
                                "train the --from generator against a discriminator"),
                       CLI_FLOAT("similarity-weight", 0, &train->similarity_weight, 0, 1e6,
                                 "weight of the cosine reward in adversarial training"),
                       CLI_FLAG("examples-first", 0, &train->examples_first,
                                "answer from a close example where there is one, else generate"),
                       CLI_FLAG("steer", 0, &train->steer,
                                "rerank the generator's replies by the quantized-dialog model"),
                       {0}});
}

/* `train -o jan.csv feb.csv` is a slip that would cost January's logs. */
static void refuse_replacing_logs(const char *output) {
    static const char *const endings[] = {".csv", ".tsv", ".json", ".jsonl", ".gz", ".xlsx"};
    const char *ending = strrchr(output, '.');
    struct stat facts;
    if (!ending || stat(output, &facts) != 0 || !facts.st_size) return;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(ending, endings[i]) == 0)
            cli_wrong_call("%s is named like logs, and -o would replace it with the model; choose "
                           "another name, such as desk.model",
                           output);
}

static cli_list parse(train_call *call, int argc, const char **argv) {
    riposte_train_options *train = &call->train;
    const cli_option options[] = {
        CLI_TEXT("output", 'o', &call->output, "MODEL",
                 "the model to write; one that is there is replaced once the new one is whole"),
        CLI_CHOICE("system", 0, &call->system, systems,
                   "auto (default), lstm, blstm, hred, baseline, examples, qdlm, ffnn or memnet"),
        CLI_LIST("dev", 0, &call->dev, "LOGS",
                 "held-out logs; by default whole conversations are set aside; repeatable"),
        CLI_LIST("kb", 0, &call->knowledge, "FILE",
                 "a knowledge base, as bAbI facts, CSV or JSON; repeatable"),
        CLI_LIST("keep", 0, &call->kept, "TEXT",
                 "a product name, link or number of the team's own, not to be masked however "
                 "rare; repeatable"),
        CLI_TEXT("from", 0, &train->from, "MODEL", "go on learning from this model"),
        CLI_FLAG("resume", 0, &train->resume, "continue from MODEL.checkpoint"),
        CLI_FLAG("json", 0, &call->progress.json, "print a line of JSON for each epoch"),
        CLI_FLAG("quiet", 'q', &call->progress.quiet, "show no progress"),
        CLI_CHOICE("device", 0, &call->device, devices, "where to train: cpu"),
        CLI_THREADS(&train->threads),
        CLI_SEED(&train->seed),
        CLI_GROUP("Recipe (each system has its own defaults)", recipe_options(call)),
        CLI_GROUP("Generators", generator_options(train)),
        CLI_GROUP("Reading logs", cli_read_options(&call->read)),
        {0}};
    const cli_command command = {
        "LOGS... -o MODEL [OPTIONS]",
        "Learns a model from conversation logs. LOGS are files, plain or gzip, folders of them, or "
        "- for standard input. By default, logs with tool calls or a knowledge base give a task "
        "agent, and other logs a help desk that holds no customer's details.\n"
        "Ctrl-C stops and keeps the best model so far.",
        "riposte train export.csv -o desk.model\n"
        "riposte train bookings.jsonl --kb restaurants.csv -o bot.model\n"
        "riposte train chats/ --system lstm --epochs 10 -o lstm.model\n"
        "riposte train chats/ --from lstm.model --adversarial -o sharper.model",
        options,
        1,
        SIZE_MAX};
    cli_list logs = cli_parse(&command, argc, argv);
    if (!call->output) cli_wrong_call("name the model to write with -o MODEL");
    cli_refuse_overwriting(call->output, call->knowledge);
    call->read.verbatim |= train->pretokenized;
    train->system = (riposte_system)call->system;
    train->paper_recipe = call->recipe == 1;
    train->knowledge_files = call->knowledge.items;
    train->knowledge_file_count = call->knowledge.count;
    train->kept = call->kept.items;
    train->kept_count = call->kept.count;
    train->team = cli_team();
    train->progress = cli_progress_show;
    train->progress_user = &call->progress;
    return logs;
}

static const riposte_logs *read_logs(train_call *call, cli_list paths, const riposte_team *share) {
    call->read.share = share;
    const riposte_logs *logs = cli_read_logs(paths, &call->read);
    cli_refuse_overwriting_logs(call->output, logs);
    if (share || !cli_team_rank()) cli_note_reading(logs);
    return logs;
}

static bool is_task_corpus(const riposte_logs *logs) {
    size_t count;
    const riposte_log_file *files = riposte_logs_files(logs, &count);
    size_t others = 0;
    for (size_t i = 0; i < count; i++) others += !files[i].task_corpus;
    return !cli_team_total(others);
}

int command_train(int argc, const char **argv) {
    double began = cli_seconds();
    train_call call = {RIPOSTE_TRAIN_DEFAULTS};
    cli_list paths = parse(&call, argc, argv);
    const riposte_logs *logs = read_logs(&call, paths, cli_team());
    refuse_replacing_logs(call.output);
    if (!call.train.from && is_task_corpus(logs)) call.train.pretokenized = true;
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    if (call.dev.count)
        call.train.dev =
            riposte_logs_dialogs(read_logs(&call, call.dev, NULL), &call.train.dev_count);

    cli_progress_begin(&call.progress);
    riposte_error error;
    riposte_status status = riposte_train(dialogs, count, &call.train, call.output, &error);
    bool stopped = cli_progress_end(&call.progress);
    if (status != RIPOSTE_OK) cli_fail_with(&error);
    count = cli_team_total(count);
    if (cli_team_rank()) return 0;
    if (stopped) cli_note("stopped; %s holds the best model so far", call.output);
    else if (call.progress.quiet) return 0;
    else if (call.train.resume && !call.progress.epochs_ended) cli_note("wrote %s", call.output);
    else
        cli_note("learned from %zu dialog%s in %s, and wrote %s", count, count == 1 ? "" : "s",
                 cli_format_duration(cli_seconds() - began).text, call.output);
    return 0;
}
