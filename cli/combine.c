#include "score_shared.h"

#include <stdlib.h>
#include <string.h>

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_DSTC6 } output_format;
static const char *const formats[] = {"text", "json", "dstc6", NULL};

typedef struct {
    cli_list paths, weight_texts;
    const char *encoding;
    float scale;
    int format;
    bool json, tokenize;
    double *weights; /* by file */
    const cli_reply_file *files;
} combine_call;

static void parse_weights(combine_call *call) {
    if (call->weight_texts.count && call->weight_texts.count != call->paths.count)
        cli_wrong_call("give --weight once for each of the %zu files", call->paths.count);
    call->weights = cli_take(call->paths.count, sizeof *call->weights);
    for (size_t f = 0; f < call->paths.count; f++) {
        const char *text = call->weight_texts.count ? call->weight_texts.items[f] : "1";
        char *end;
        call->weights[f] = strtod(text, &end);
        if (end == text || *end || !(call->weights[f] > 0 && call->weights[f] < 1e12))
            cli_wrong_call("--weight must be a number above 0, not '%s'", text);
    }
}

static void parse(combine_call *call, int argc, const char **argv) {
    const cli_option options[] = {
        CLI_LIST("weight", 0, &call->weight_texts, "X",
                 "how much a file counts; once for each, in their order (default: all alike)"),
        CLI_FLOAT(
            "scale", 0, &call->scale, 0, 1e6,
            "multiplies an n-best list's scores before they become probabilities (default 1)"),
        CLI_FLAG(
            "tokenize", 0, &call->tokenize,
            "compare in lower case with punctuation split off; for text that is not yet tokens"),
        CLI_FLAG("json", 0, &call->json, "the same as --format json"),
        CLI_CHOICE("format", 0, &call->format, formats,
                   "text (default); json, with the reply's file and expected BLEU; or dstc6"),
        CLI_REPLY_ENCODING(&call->encoding),
        {0}};
    const cli_command command = {
        "FILE... [OPTIONS]",
        "For each dialog, prints the reply with the highest expected BLEU against all the files' "
        "replies (minimum Bayes risk).\n"
        "A file has one dialog on each line, with tabs between several replies; or it is an n-best "
        "list (0 ||| text ||| score), the output of 'reply --json', or a DSTC6 file with S_HYP "
        "lines.",
        "riposte combine lstm.txt blstm.txt hred.txt\n"
        "riposte reply -m a.model -n 20 --json test.txt | riposte combine - other.nbest",
        options,
        1,
        SIZE_MAX};
    call->paths = cli_parse(&command, argc, argv);
    if (call->json) call->format = FORMAT_JSON;
    parse_weights(call);
}

/* One dialog's replies, from all files. */
typedef struct {
    const char **texts;
    double *weights, *expected;
    size_t *files;
    size_t count;
} ballot;

static size_t most_replies(const combine_call *call) {
    size_t most = 0;
    for (size_t i = 0; i < call->files->file->count; i++) {
        size_t count = 0;
        for (size_t f = 0; f < call->paths.count; f++) {
            riposte_texts replies = call->files[f].file->items[i].replies;
            count += replies.count;
            for (const char *at = replies.count ? replies.items[0] : ""; (at = strchr(at, '\t'));
                 at++)
                count++;
        }
        if (count > most) most = count;
    }
    return most;
}

/* An empty reply is a system that had nothing to say, so it has no vote. */
static void add_reply(ballot *all, size_t file, const char *text, double score) {
    if (!*text) return;
    all->texts[all->count] = text;
    all->files[all->count] = file;
    all->weights[all->count++] = score;
}

static void add_replies(const combine_call *call, size_t file, const riposte_item *item,
                        ballot *all) {
    size_t first = all->count;
    if (call->files[file].file->plain && strchr(item->replies.items[0], '\t'))
        for (char *rest = cli_format("%s", item->replies.items[0]); rest;)
            add_reply(all, file, strsep(&rest, "\t"), 0);
    else
        for (size_t r = 0; r < item->replies.count; r++)
            add_reply(all, file, item->replies.items[r], item->scores ? item->scores[r] : 0);
    double best = -INFINITY, total = 0;
    for (size_t r = first; r < all->count; r++) best = fmax(best, all->weights[r]);
    for (size_t r = first; r < all->count; r++)
        total += all->weights[r] = exp(call->scale * fmax(all->weights[r] - best, -1e9));
    for (size_t r = first; r < all->count; r++) all->weights[r] *= call->weights[file] / total;
}

static void put_lines(const char *prefix, riposte_texts lines) {
    for (size_t i = 0; i < lines.count; i++) {
        fputs(prefix, stdout);
        cli_put_text(stdout, lines.items[i]);
        putchar('\n');
    }
}

static void put_dstc6(const combine_call *call, size_t item, const char *text) {
    for (size_t f = 0; f < call->paths.count; f++) {
        if (!call->files[f].file->dstc6) continue;
        put_lines("", call->files[f].file->items[item].context);
        put_lines("S_REF: ", call->files[f].file->items[item].references);
        break;
    }
    put_lines("S_HYP: ", (riposte_texts){&text, 1});
    putchar('\n');
}

static void combine_item(const combine_call *call, size_t item, ballot *all) {
    all->count = 0;
    for (size_t f = 0; f < call->paths.count; f++)
        add_replies(call, f, &call->files[f].file->items[item], all);
    CLI_TRY(riposte_expected_bleu((riposte_texts){all->texts, all->count}, all->weights,
                                  call->tokenize, all->expected, &error));
    size_t best = 0;
    for (size_t r = 1; r < all->count; r++)
        if (all->expected[r] > all->expected[best]) best = r;
    const char *text = all->count ? all->texts[best] : "";
    if (call->format == FORMAT_TEXT) put_lines("", (riposte_texts){&text, 1});
    else if (call->format == FORMAT_DSTC6) put_dstc6(call, item, text);
    else if (!all->count) cli_put_json(json_pack("{s:[]}", "replies"));
    else
        cli_put_json(json_pack("{s:[{s:s, s:f, s:o?}]}", "replies", "text", text, "expected_bleu",
                               all->expected[best], "source",
                               json_string(call->paths.items[all->files[best]])));
}

int command_combine(int argc, const char **argv) {
    combine_call call = {.scale = 1};
    parse(&call, argc, argv);
    call.files = cli_read_reply_files(call.paths, call.encoding, NULL);
    size_t most = most_replies(&call);
    ballot all = {cli_take(most, sizeof *all.texts), cli_take(most, sizeof *all.weights),
                  cli_take(most, sizeof *all.expected), cli_take(most, sizeof *all.files)};
    for (size_t i = 0; i < call.files->file->count; i++) combine_item(&call, i, &all);
    return 0;
}
