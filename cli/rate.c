#include "read_options.h"
#include "server/http/loop.h"
#include "server/rating/booth.h"
#include "server/rating/study.h"
#include "server/rating/summary.h"

typedef struct {
    study_plan plan;
    http_settings http;
    const char *output, *results;
    bool json;
} rate_call;

static cli_list parse(rate_call *call, int argc, const char **argv) {
    study_plan *plan = &call->plan;
    const cli_option options[] = {
        CLI_TEXT("output", 'o', &call->output, "FILE",
                 "the ratings file, which is made if it is new and else added to"),
        CLI_LIST("replies", 0, &plan->reply_files, "FILE",
                 "another system's replies, one for each dialog of the logs; repeatable"),
        CLI_FLAG("reference", 0, &plan->reference, "also rate the replies that the logs end with"),
        CLI_FLAG("combined", 0, &plan->combined, "also rate the combination of the models"),
        CLI_INT("items", 0, &plan->items, 1, 100000, "dialogs to draw (default 100)"),
        CLI_TEXT("results", 0, &call->results, "FILE", "only print the results of a ratings file"),
        CLI_FLAG("json", 0, &call->json, "print the results as JSON"),
        CLI_GROUP("Network", http_options(&call->http)),
        CLI_GROUP("Models", cli_model_options(&plan->agent)),
        CLI_GROUP("Replies", cli_reply_options(&plan->agent)),
        CLI_GROUP("Reading logs", cli_read_options(&plan->read)),
        {0}};
    const cli_command command = {
        "[LOGS... -m MODEL...] -o FILE [OPTIONS]",
        "Serves a page on which people rate replies from 1 to 5, shuffled and with no names. Here "
        "each model is a system of its own. A rating is on disk as soon as it is given, and Ctrl-C "
        "prints the means with 95% intervals.\n"
        "FILE holds the dialogs and replies too, so -o alone goes on with a study.",
        "riposte rate dev.jsonl -m old.model -m new.model --reference -o ratings.jsonl\n"
        "riposte rate -o ratings.jsonl\n"
        "riposte rate --results ratings.jsonl",
        options,
        0,
        SIZE_MAX};
    cli_list logs = cli_parse(&command, argc, argv);
    if (!call->output == !call->results || (call->results && logs.count))
        cli_wrong_call("give either -o FILE to collect ratings, or --results FILE alone");
    if (!logs.count &&
        (plan->agent.model_paths.count || plan->reply_files.count || plan->reference))
        cli_wrong_call("name the logs whose dialogs the systems should answer");
    return logs;
}

static void put_estimate(const json_t *estimate, const char *number_format) {
    static const char *const parts[] = {"mean", "low", "high"};
    const char *texts[3];
    for (size_t i = 0; i < 3; i++) {
        const json_t *value = json_object_get(estimate, parts[i]);
        texts[i] = json_is_real(value) ? cli_format(number_format, json_real_value(value)) : "-";
    }
    printf("%-22s", estimate ? cli_format("%s [%s, %s]", texts[0], texts[1], texts[2]) : "");
}

static void put_results(const ledger *book, bool json) {
    json_t *summary = cli_keep_json(summarise_ratings(book));
    if (json) {
        cli_put_json(json_incref(summary));
        return;
    }
    printf("Raters: %zu. Dialogs in the study: %zu.\n", book->rater_count, book->item_count);
    if (!book->rater_count) return;
    printf("%-22s%-22s%7s  %s\n", "Mean [95%]", "Against the first", "Ratings", "System");
    for (size_t i = 0; i < book->system_count; i++) {
        const json_t *system = json_array_get(json_object_get(summary, "systems"), i);
        put_estimate(http_field(system, "rating"), "%.2f");
        put_estimate(http_field(system, "gain"), "%+.2f");
        printf("%7lld  ", json_integer_value(json_object_get(system, "ratings")));
        cli_put_text(stdout, ledger_system(book, i));
        putchar('\n');
    }
}

int command_rate(int argc, const char **argv) {
    rate_call call = {{CLI_AGENT_DEFAULTS, .items = 100}, HTTP_DEFAULTS(8081)};
    cli_list logs = parse(&call, argc, argv);
    if (call.results) {
        put_results(ledger_read(call.results), call.json);
        return 0;
    }
    http_settle(&call.http);
    int listener = http_listen(&call.http);
    ledger *book = ledger_open(call.output, logs.count ? make_study(&call.plan, logs) : NULL);
    http_catch_signals();
    cli_note("rating %zu dialogs at %s", book->item_count, http_url(&call.http));
    http_serve(&call.http, listener, &(http_site){booth_routes, book});
    put_results(book, call.json);
    return 0;
}
