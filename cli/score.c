#include "score_shared.h"

#include <string.h>

typedef struct {
    cli_list hypotheses, references;
    riposte_score_options options;
    const char *encoding;
    bool json, intervals, no_glove, no_skip_thoughts;
} score_call;

static void parse(score_call *call, int argc, const char **argv) {
    const cli_option options[] = {
        CLI_LIST("hypothesis", 0, &call->hypotheses, "FILE",
                 "a system's replies; give several to compare each with the first"),
        CLI_LIST("references", 0, &call->references, "FILE",
                 "true replies; give it once for each file"),
        CLI_FLAG("tokenize", 0, &call->options.tokenize,
                 "lower-case and split off punctuation first; for text that is not yet tokens"),
        CLI_FLAG("intervals", 0, &call->intervals, "show 95% intervals for a single system too"),
        CLI_FLAG("json", 0, &call->json, "print one JSON object"),
        CLI_REPLY_ENCODING(&call->encoding),
        CLI_SEED(&call->options.seed),
        CLI_THREADS(&call->options.threads),
        CLI_FLAG("no-glove", 0, &call->no_glove, NULL), /* nlg-eval's, for scripts that pass them */
        CLI_FLAG("no-skipthoughts", 0, &call->no_skip_thoughts, NULL),
        CLI_GROUP("Measures", cli_measure_options(&call->options)),
        {0}};
    const cli_command command = {
        "--hypothesis FILE --references FILE [--references FILE...] [OPTIONS]",
        "Scores replies against references, as nlg-eval does. Each file has one text on each line, "
        "and empty lines count. DSTC6 files with S_HYP lines, n-best lists and JSON Lines are read "
        "too; a DSTC6 file brings its own references.\n"
        "Several systems are shown with 95% intervals, and with their lead over the first by a "
        "paired bootstrap.",
        "riposte score --hypothesis replies.txt --references a.txt --references b.txt\n"
        "riposte score --hypothesis old.txt --hypothesis new.txt --references true.txt --tokenize",
        options,
        0,
        0};
    cli_parse(&command, argc, argv);
    if (!call->hypotheses.count) cli_wrong_call("give the replies to score with --hypothesis FILE");
    if (call->no_glove) call->options.vectors = NULL;
    if (call->no_skip_thoughts) call->options.encoder = NULL;
    if (call->hypotheses.count == 1 && !call->intervals) call->options.resamples = 0;
}

static riposte_texts best_replies(const cli_reply_file *source) {
    const riposte_reply_file *file = source->file;
    const char **replies = cli_take(file->count, sizeof *replies);
    size_t tabbed = 0;
    for (size_t i = 0; i < file->count; i++) {
        riposte_texts own = file->items[i].replies;
        if (!own.count && file->dstc6)
            cli_fail("%s: dialog %zu has no S_HYP line; give it one", source->path, i + 1);
        replies[i] = own.count ? own.items[0] : "";
        tabbed += strchr(replies[i], '\t') != NULL;
    }
    if (2 * tabbed > file->count)
        cli_note("%s: most lines hold tabs, and each is scored whole as one reply", source->path);
    return (riposte_texts){replies, file->count};
}

/* DSTC6 leaves out an S_REF that is empty, so an item with no reference gets an empty one. */
static riposte_texts *gather_references(const cli_reply_file *files, size_t file_count) {
    size_t count = files->file->count, total = 0;
    for (size_t f = 0; f < file_count; f++) {
        size_t before = total;
        for (size_t i = 0; i < count; i++) total += files[f].file->items[i].references.count;
        if (total == before)
            cli_fail("%s: it has no S_REF lines; give true replies with --references",
                     files[f].path);
    }
    riposte_texts *references = cli_take(count, sizeof *references);
    const char **next = cli_take(total + count, sizeof *next);
    for (size_t i = 0; i < count; i++) {
        const char **first = next;
        for (size_t f = 0; f < file_count; f++) {
            riposte_texts own = files[f].file->items[i].references;
            for (size_t r = 0; r < own.count; r++) *next++ = own.items[r];
        }
        if (next == first) *next++ = "";
        references[i] = (riposte_texts){first, (size_t)(next - first)};
    }
    return references;
}

int command_score(int argc, const char **argv) {
    score_call call = {.options = {.resamples = 1000, .seed = 1}};
    parse(&call, argc, argv);
    cli_list paths = {0};
    for (size_t i = 0; i < call.hypotheses.count; i++)
        cli_list_add(&paths, call.hypotheses.items[i]);
    for (size_t i = 0; i < call.references.count; i++)
        cli_list_add(&paths, call.references.items[i]);
    const cli_reply_file *files = cli_read_reply_files(paths, call.encoding, NULL);
    if (!call.references.count && !files->file->dstc6)
        cli_wrong_call("give the true replies with --references FILE");
    riposte_texts *systems = cli_take(call.hypotheses.count, sizeof *systems);
    for (size_t s = 0; s < call.hypotheses.count; s++) systems[s] = best_replies(&files[s]);
    const riposte_texts *references =
        call.references.count
            ? gather_references(files + call.hypotheses.count, call.references.count)
            : gather_references(files, 1);

    riposte_results *results;
    CLI_TRY(riposte_score(systems, call.hypotheses.count, references, files->file->count,
                          &call.options, &results, &error));
    cli_take_results(results);
    if (call.json) cli_put_json(cli_results_json(results, call.hypotheses.items));
    else cli_put_results(results, call.hypotheses.items, call.intervals);
    return 0;
}
