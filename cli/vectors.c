#include "progress.h"
#include "read_options.h"

int command_vectors(int argc, const char **argv) {
    riposte_vector_options learning = RIPOSTE_VECTOR_DEFAULTS;
    riposte_read_options reading = {0};
    cli_progress progress = {0};
    const char *output = NULL;
    const cli_option options[] = {
        CLI_TEXT("output", 'o', &output, "FILE", "the vectors to write"),
        CLI_INT("dimensions", 0, &learning.dimensions, 1, 4096, "size of a vector (default 200)"),
        CLI_INT("window", 0, &learning.window, 1, 32, "most neighbours on each side (default 5)"),
        CLI_INT("epochs", 0, &learning.epochs, 1, 1e6, "passes (default 5; more for small logs)"),
        CLI_INT("min-count", 0, &learning.least_count, 1, 1e9,
                "rarer words get no vector (default 5; fewer for small logs)"),
        CLI_FLOAT("subsampling", 0, &learning.subsampling, 0, 1,
                  "thin out words with more than this share of the text (default 0.001; 0: none)"),
        CLI_FLAG("pretokenized", 0, &learning.pretokenized,
                 "split on spaces and mask nothing; customers' details then stay in the file"),
        CLI_FLAG("quiet", 'q', &progress.quiet, "show no progress"),
        CLI_THREADS(&learning.threads),
        CLI_SEED(&learning.seed),
        CLI_GROUP("Reading logs", cli_read_options(&reading)),
        {0}};
    const cli_command command = {
        "LOGS... -o FILE [OPTIONS]",
        "Learns word2vec vectors (skip-gram, five negative samples) from both sides of the logs, "
        "and writes them in word2vec's text format, commonest word first.",
        "riposte vectors export.csv -o words.vec\n"
        "riposte score --hypothesis replies.txt --references truth.txt --vectors words.vec",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    if (!output) cli_wrong_call("name the file to write with -o FILE");
    reading.verbatim |= learning.pretokenized;
    const riposte_logs *logs = cli_read_logs(paths, &reading);
    size_t count;
    cli_refuse_overwriting_logs(output, logs);
    cli_note_reading(logs);
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);

    learning.progress = cli_progress_show;
    learning.progress_user = &progress;
    cli_progress_begin(&progress);
    riposte_error error;
    riposte_status status = riposte_vectors_learn(dialogs, count, &learning, output, &error);
    bool stopped = cli_progress_end(&progress);
    if (status != RIPOSTE_OK) cli_fail_with(&error);
    if (stopped) cli_note("stopped; %s holds the vectors so far", output);
    return 0;
}
