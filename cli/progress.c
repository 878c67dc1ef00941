#include "progress.h"

#include "team.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };
static const double SECONDS_BETWEEN_BARS = 0.1, SECONDS_BETWEEN_LINES = 30;

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int number) {
    (void)number;
    stop_asked = 1;
}

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

cli_duration cli_format_duration(double seconds) {
    cli_duration out;
    long whole = lround(fmin(seconds, 1e9));
    if (whole < 60) snprintf(out.text, sizeof out.text, "%.*f s", seconds < 10, seconds);
    else if (whole < 3600)
        snprintf(out.text, sizeof out.text, "%ld min %02ld s", whole / 60, whole % 60);
    else snprintf(out.text, sizeof out.text, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
    return out;
}

void cli_progress_begin(cli_progress *progress) {
    const char *kind = getenv("TERM");
    progress->terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    progress->shown_at = cli_seconds();
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void clear_bar(cli_progress *progress) {
    if (progress->bar_shown) fputs("\r\033[K", stderr);
    progress->bar_shown = false;
}

bool cli_progress_end(cli_progress *progress) {
    clear_bar(progress);
    fflush(stderr);
    return stop_asked;
}

static void put_heading(FILE *line, const riposte_progress *report) {
    fputs(report->stage ? report->stage : "training", line);
    if (report->epoch) fprintf(line, "  epoch %d", report->epoch);
    if (report->epoch && report->epochs) fprintf(line, "/%d", report->epochs);
}

static void put_figures(FILE *line, const riposte_progress *report) {
    if (report->words_per_s > 0) fprintf(line, "  %.0f words/s", report->words_per_s);
    for (size_t i = 0; i < report->figure_count; i++)
        fprintf(line, "  %s %.4g", report->figures[i].name, report->figures[i].value);
}

/* At the present speed, if no epoch is spared by stopping early. */
static void put_time_left(FILE *line, const cli_progress *progress, const riposte_progress *report,
                          double now) {
    double done = report->fraction - progress->epoch_began_with;
    double left = 1 - report->fraction + fmax(report->epochs - report->epoch, 0);
    if (done > 0)
        fprintf(line, "  %s left",
                cli_format_duration((now - progress->epoch_began_at) / done * left).text);
}

/* Parts are set off by two spaces. One that the terminal has no room for is left out whole. */
static int fitting_length(const char *text) {
    struct winsize size;
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    int length = (int)strlen(text);
    while (length && (length >= width || (text[length] && strncmp(text + length, "  ", 2) != 0)))
        length--;
    return length;
}

static void show_step(cli_progress *progress, const riposte_progress *report) {
    double now = cli_seconds();
    const char *stage = report->stage ? report->stage : "";
    bool new_stage = strncmp(progress->stage, stage, sizeof progress->stage - 1) != 0;
    if (new_stage || report->epoch != progress->epoch) {
        snprintf(progress->stage, sizeof progress->stage, "%s", stage);
        progress->epoch = report->epoch;
        progress->epoch_began_at = now;
        progress->epoch_began_with = report->fraction;
    }
    double pause = progress->terminal ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES;
    if (now - progress->shown_at < pause && !(new_stage && progress->terminal)) return;
    progress->shown_at = now;

    char text[256] = "";
    FILE *line = cli_need(fmemopen(text, sizeof text - 1, "w"));
    put_heading(line, report);
    if (report->epoch || report->fraction > 0) {
        int full = (int)(fmin(fmax(report->fraction, 0), 1) * BAR_CELLS);
        if (progress->terminal) fprintf(line, " [%-*.*s]", BAR_CELLS, full, "####################");
        fprintf(line, " %3.0f%%", 100 * report->fraction);
        put_time_left(line, progress, report, now);
    }
    put_figures(line, report);
    fclose(line);
    if (progress->terminal) fprintf(stderr, "\r%.*s\033[K", fitting_length(text), text);
    else fprintf(stderr, "%s\n", text);
    fflush(stderr);
    progress->bar_shown = progress->terminal;
}

static void put_epoch_json(const riposte_progress *report) {
    json_t *line = cli_need(json_pack("{s:s?, s:i, s:o, s:o}", "stage", report->stage, "epoch",
                                      report->epoch, "words_per_s", cli_number(report->words_per_s),
                                      "train_s", cli_number(report->train_s)));
    for (size_t i = 0; i < report->figure_count; i++)
        json_object_set_new(line, report->figures[i].name, cli_number(report->figures[i].value));
    cli_put_json(line);
    fflush(stdout); /* a failure is reported at the end: it must not cost the model */
}

static void show_epoch(cli_progress *progress, const riposte_progress *report) {
    clear_bar(progress);
    progress->shown_at = cli_seconds();
    progress->epochs_ended++;
    if (progress->json) put_epoch_json(report);
    if (progress->json || progress->quiet) return;
    put_heading(stderr, report);
    put_figures(stderr, report);
    fputc('\n', stderr);
}

bool cli_progress_show(const riposte_progress *report, void *user) {
    cli_progress *progress = user;
    if (cli_team_rank()) return !stop_asked;
    switch (report->kind) {
    case RIPOSTE_PROGRESS_STEP:
        if (!progress->quiet) show_step(progress, report);
        break;
    case RIPOSTE_PROGRESS_EPOCH: show_epoch(progress, report); break;
    case RIPOSTE_PROGRESS_NOTICE:
        clear_bar(progress);
        cli_note("%s", report->notice);
        break;
    }
    return !stop_asked;
}
