#include "progress.h"
#include "read_options.h"
#include "team.h"

typedef struct {
    riposte_train_options train;
    riposte_read_options read;
    cli_progress progress;
    const char *output;
} encoder_call;

static cli_list parse(encoder_call *call, int argc, const char **argv) {
    riposte_train_options *train = &call->train;
    const cli_option options[] = {
        CLI_TEXT("output", 'o', &call->output, "FILE", "the encoder to write"),
        CLI_INT("epochs", 0, &train->epochs, 1, 1e6, "the most passes over the logs"),
        CLI_INT("cells", 0, &train->cells, 1, 8192, "size of a sentence's vector"),
        CLI_FLAG("pretokenized", 0, &train->pretokenized, "split on spaces and mask nothing"),
        CLI_FLAG("quiet", 'q', &call->progress.quiet, "show no progress"),
        CLI_THREADS(&train->threads),
        CLI_SEED(&train->seed),
        CLI_GROUP("Reading logs", cli_read_options(&call->read)),
        {0}};
    const cli_command command = {
        "LOGS... -o FILE [OPTIONS]",
        "Learns a skip-thought encoder from the logs: a turn's vector must predict the turns "
        "before and after it. 'score' and 'eval' measure similarity with it.",
        "riposte encoder export.csv -o desk.encoder\n"
        "riposte eval -m desk.model last-week.csv --encoder desk.encoder",
        options,
        1,
        SIZE_MAX};
    cli_list paths = cli_parse(&command, argc, argv);
    if (!call->output) cli_wrong_call("name the encoder to write with -o FILE");
    call->read.verbatim |= train->pretokenized;
    train->team = call->read.share = cli_team();
    train->progress = cli_progress_show;
    train->progress_user = &call->progress;
    return paths;
}

int command_encoder(int argc, const char **argv) {
    encoder_call call = {RIPOSTE_TRAIN_DEFAULTS};
    cli_list paths = parse(&call, argc, argv);
    const riposte_logs *logs = cli_read_logs(paths, &call.read);
    cli_refuse_overwriting_logs(call.output, logs);
    cli_note_reading(logs);
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);

    riposte_error error;
    cli_progress_begin(&call.progress);
    riposte_status status = riposte_train_encoder(dialogs, count, &call.train, call.output, &error);
    cli_progress_end(&call.progress);
    if (status != RIPOSTE_OK) cli_fail_with(&error);
    return 0;
}
