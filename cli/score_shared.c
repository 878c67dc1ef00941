#include "score_shared.h"

#include <string.h>

const cli_option *cli_measure_options(riposte_score_options *options) {
    const cli_option table[] = {
        CLI_FLAG("no-meteor", 0, &options->no_meteor, "leave out METEOR"),
        CLI_FLAG("no-overlap", 0, &options->no_overlap,
                 "leave out BLEU, METEOR, ROUGE-L and CIDEr"),
        CLI_TEXT("paraphrases", 0, &options->paraphrases, "FILE",
                 "METEOR 1.5's paraphrase-en.gz, without which METEOR has another label"),
        CLI_TEXT("wordnet", 0, &options->wordnet, "FOLDER",
                 "WordNet's files, for METEOR (default: where it is installed)"),
        CLI_TEXT("vectors", 0, &options->vectors, "FILE",
                 "GloVe or word2vec vectors, for the three embedding measures"),
        CLI_TEXT("encoder", 0, &options->encoder, "FILE",
                 "from 'riposte encoder', for skip-thought similarity"),
        CLI_INT("resamples", 0, &options->resamples, 0, 100000,
                "for the bootstrap intervals (default 1000)"),
        {0}};
    return cli_keep_options(table);
}

static void free_reply_file(void *file) {
    riposte_reply_file_free(file);
}

static bool is_blank(const riposte_item *item) {
    return item->replies.count == 1 && !*item->replies.items[0] && !item->context.count;
}

const cli_reply_file *cli_read_reply_files(cli_list paths, const char *encoding,
                                           const cli_reply_file *like) {
    cli_reply_file *files = cli_take(paths.count, sizeof *files);
    const cli_reply_file *shortest = files;
    for (size_t i = 0; i < paths.count; i++) {
        riposte_reply_file *file;
        CLI_TRY(riposte_reply_file_read(paths.items[i], encoding, &file, &error));
        files[i] = (cli_reply_file){paths.items[i], cli_keep(file, free_reply_file)};
        if (file->count < shortest->file->count) shortest = &files[i];
    }
    if (!like) like = shortest;
    for (size_t i = 0; i < paths.count; i++) {
        riposte_reply_file *file = files[i].file;
        size_t count = file->count;
        while (file->count > like->file->count && is_blank(&file->items[file->count - 1]))
            file->count--;
        if (file->count != like->file->count)
            cli_fail("%s has %zu items but %s has %zu; give each file one for each dialog (empty "
                     "lines count)",
                     paths.items[i], count, like->path, like->file->count);
    }
    return files;
}

static void free_results(void *results) {
    riposte_results_free(results);
}

void cli_take_results(riposte_results *results) {
    cli_keep(results, free_results);
    for (size_t i = 0; i < results->notes.count; i++) cli_note("%s", results->notes.items[i]);
}

static void put_estimate(const riposte_estimate *estimate, double first_value) {
    if (isnan(estimate->value)) printf("%10s", "-");
    else printf("%10.6f", estimate->value);
    if (!isnan(estimate->low)) printf("  [%.6f, %.6f]", estimate->low, estimate->high);
    if (!isnan(estimate->p))
        printf("  %+.6f [%+.6f, %+.6f]  p = %.3f", estimate->value - first_value,
               estimate->gain_low, estimate->gain_high, estimate->p);
    putchar('\n');
}

static void put_table(const riposte_measure *measure, const char *const *names, size_t count) {
    size_t width = 0;
    for (size_t s = 0; s < count; s++)
        if (strlen(names[s]) > width) width = strlen(names[s]);
    printf("%s:\n", measure->name);
    for (size_t s = 0; s < count; s++) {
        fputs("  ", stdout);
        cli_put_text(stdout, names[s]);
        printf("%*s", (int)(width - strlen(names[s]) + 1), "");
        put_estimate(&measure->systems[s], measure->systems[0].value);
    }
}

void cli_put_results(const riposte_results *results, const char *const *names, bool intervals) {
    for (size_t m = 0; m < results->measure_count; m++) {
        const riposte_measure *measure = &results->measures[m];
        const riposte_estimate *only = measure->systems;
        if (results->system_count > 1) put_table(measure, names, results->system_count);
        else if (!intervals || isnan(only->low)) printf("%s: %.6f\n", measure->name, only->value);
        else printf("%s: %.6f [%.6f, %.6f]\n", measure->name, only->value, only->low, only->high);
    }
}

static void set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) cli_need(NULL);
}

static void set_unless_empty(json_t *object, const char *key, json_t *value) {
    if (json_object_size(value) || json_array_size(value)) set(object, key, value);
    else json_decref(value);
}

static void add_measures(const riposte_results *results, size_t system, json_t *object) {
    json_t *intervals = cli_need(json_object()), *gains = cli_need(json_object());
    for (size_t m = 0; m < results->measure_count; m++) {
        const char *name = results->measures[m].name;
        const riposte_estimate *all = results->measures[m].systems, *own = all + system;
        if (isfinite(own->value)) set(object, name, json_real(own->value));
        if (isfinite(own->low)) set(intervals, name, json_pack("[f, f]", own->low, own->high));
        if (isfinite(own->p))
            set(gains, name,
                json_pack("{s:f, s:[f, f], s:f}", "gain", own->value - all->value, "interval",
                          own->gain_low, own->gain_high, "p", own->p));
    }
    set_unless_empty(object, "intervals", intervals);
    set_unless_empty(object, "against_first", gains);
}

json_t *cli_results_json(const riposte_results *results, const char *const *names) {
    json_t *whole = cli_need(json_object());
    json_t *systems = cli_need(json_array()), *notes = cli_need(json_array());
    if (results->system_count == 1) add_measures(results, 0, whole);
    for (size_t s = 0; results->system_count > 1 && s < results->system_count; s++) {
        json_t *system = cli_need(json_pack("{s:o?}", "name", json_string(names[s])));
        add_measures(results, s, system);
        json_array_append_new(systems, system);
    }
    for (size_t i = 0; i < results->notes.count; i++)
        json_array_append_new(notes, json_string(results->notes.items[i]));
    set(whole, "items", json_integer((json_int_t)results->item_count));
    set_unless_empty(whole, "systems", systems);
    set_unless_empty(whole, "notes", notes);
    return whole;
}
