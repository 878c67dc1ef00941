/*
 * Times privacy and style on one thread, and measures what they lose.
 *
 *     bench_text TRAIN DEV [show]
 *
 * With a third argument, each turn of DEV is printed as JSON: as typed, masked and finished.
 */
#include "base/clock.h"
#include "text/privacy.h"
#include "text/style.h"

#include <stdio.h>

typedef struct {
    rp_pool *pool;
    const rp_privacy *privacy;
    const rp_style *style;
    bool shows;
} bench;

typedef struct {
    const riposte_dialog *raw;
    riposte_dialog *masked;
    size_t count;
} corpus;

typedef struct {
    size_t replies, come_back, finished, finish_for_anybody;
} tally;

static void free_logs(void *logs) {
    riposte_logs_free(logs);
}

static riposte_status read_corpus(rp_pool *pool, const char *path, corpus *dialogs,
                                  riposte_error *error) {
    riposte_logs *logs;
    RP_TRY(riposte_logs_read(&path, 1, NULL, &logs, error));
    RP_NEED(rp_pool_defer(pool, free_logs, logs));
    dialogs->raw = riposte_logs_dialogs(logs, &dialogs->count);
    RP_NEW(pool, dialogs->masked, dialogs->count);
    return RIPOSTE_OK;
}

static riposte_status mask_corpus(const bench *run, corpus *dialogs, riposte_error *error) {
    for (size_t d = 0; d < dialogs->count; d++)
        RP_TRY(
            rp_privacy_mask(run->privacy, run->pool, &dialogs->raw[d], &dialogs->masked[d], error));
    return RIPOSTE_OK;
}

static void report_time(const char *step, double *start) {
    fprintf(stderr, "%-14s %.2f s\n", step, rp_clock() - *start);
    *start = rp_clock();
}

static riposte_status learn(bench *run, corpus *train, riposte_error *error) {
    rp_section root;
    RP_TRY(rp_store_create(run->pool, &root, error));
    rp_section privacy = rp_section_of(&root, "privacy"), style = rp_section_of(&root, "style");
    double start = rp_clock();
    RP_TRY(rp_privacy_learn(train->raw, train->count, &privacy, error));
    RP_TRY(rp_privacy_load(&privacy, &run->privacy, error));
    report_time("learn privacy", &start);
    RP_TRY(mask_corpus(run, train, error));
    report_time("mask", &start);
    RP_TRY(rp_style_learn(train->masked, train->count, &style, error));
    RP_TRY(rp_style_load(&style, &run->style, error));
    report_time("learn style", &start);
    return RIPOSTE_OK;
}

static riposte_status split_and_join(const rp_style *style, rp_pool *pool, const char *text,
                                     const char **joined, riposte_error *error) {
    rp_spans tokens = {0};
    const char **words;
    RP_TRY(rp_style_split(style, pool, text, &tokens, error));
    RP_NEW(pool, words, tokens.count);
    for (size_t i = 0; i < tokens.count; i++)
        RP_NEED(words[i] = rp_pool_copy(pool, tokens.items[i].text, tokens.items[i].length));
    return rp_style_join(style, pool, words, tokens.count, joined, error);
}

static riposte_status try_turn(const bench *run, const corpus *dialogs, size_t d, size_t t,
                               tally *counts, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const riposte_turn *turn = &dialogs->raw[d].turns[t];
    const char *masked = dialogs->masked[d].turns[t].text, *joined = NULL, *finished = NULL;
    if (turn->role == RIPOSTE_AGENT) {
        bool always;
        finished = masked;
        RP_TRY(split_and_join(run->style, &pool, masked, &joined, error));
        RP_TRY(rp_privacy_always_finishes(masked, &always, error));
        riposte_dialog context = {dialogs->raw[d].turns, t};
        RP_TRY(rp_privacy_fill(run->privacy, &pool, &context, NULL, 0, &finished, 1, error));
        counts->replies++;
        counts->come_back += strcmp(joined, masked) == 0;
        counts->finished += finished != NULL;
        counts->finish_for_anybody += always;
    }
    if (!run->shows) return RIPOSTE_OK;
    const char *line =
        rp_json_text(&pool, rp_json_keep(&pool, json_pack("{s:s, s:s, s:s?, s:s?}", "typed",
                                                          turn->text, "masked", masked, "joined",
                                                          joined, "finished", finished)));
    RP_NEED(line);
    puts(line);
    return RIPOSTE_OK;
}

static riposte_status measure(const bench *run, const char *name, const corpus *dialogs,
                              riposte_error *error) {
    tally counts = {0};
    for (size_t d = 0; d < dialogs->count; d++)
        for (size_t t = 0; t < dialogs->raw[d].turn_count; t++)
            RP_TRY(try_turn(run, dialogs, d, t, &counts, error));
    double percent = 100.0 / (double)RP_MAX(counts.replies, 1);
    fprintf(stderr,
            "%s: of %zu agent turns, %.1f%% come back from tokens exactly, %.1f%% can be finished "
            "in their own conversation and %.1f%% in any\n",
            name, counts.replies, (double)counts.come_back * percent,
            (double)counts.finished * percent, (double)counts.finish_for_anybody * percent);
    return RIPOSTE_OK;
}

static riposte_status run_bench(const char *train_path, const char *dev_path, bool shows,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    bench run = {&pool};
    corpus train, dev;
    RP_TRY(read_corpus(&pool, train_path, &train, error));
    RP_TRY(read_corpus(&pool, dev_path, &dev, error));
    RP_TRY(learn(&run, &train, error));
    RP_TRY(mask_corpus(&run, &dev, error));
    if (!shows) RP_TRY(measure(&run, "train", &train, error));
    run.shows = shows;
    return measure(&run, "dev", &dev, error);
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: %s TRAIN DEV [show]\n", argv[0]);
        return 2;
    }
    riposte_error error;
    if (run_bench(argv[1], argv[2], argc == 4, &error) == RIPOSTE_OK) return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
