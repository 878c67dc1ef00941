/*
 * What the commands share: options, failing with one line, memory, logs and standard output.
 *
 * A failure ends the program, so commands have no error paths. What they take is released at exit.
 */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "riposte.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

enum { CLI_FAILED = 1, CLI_WRONG_CALL = 2 };

/* `argv[0]` is the command's name. They give the exit status. */
int command_chat(int argc, const char **argv);
int command_combine(int argc, const char **argv);
int command_encoder(int argc, const char **argv);
int command_eval(int argc, const char **argv);
int command_inspect(int argc, const char **argv);
int command_rank(int argc, const char **argv);
int command_rate(int argc, const char **argv);
int command_reply(int argc, const char **argv);
int command_score(int argc, const char **argv);
int command_serve(int argc, const char **argv);
int command_train(int argc, const char **argv);
int command_vectors(int argc, const char **argv);

/* ---- Messages, each one line on standard error ---- */

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

/* Names the running command, for the pointer to its help. */
void cli_set_command(const char *name);

void cli_note(const char *format, ...) CLI_PRINTF;
_Noreturn void cli_fail(const char *format, ...) CLI_PRINTF;
_Noreturn void cli_wrong_call(const char *format, ...) CLI_PRINTF;

/* Exits with the error's message: status 2 for RIPOSTE_BAD_CALL, else 1. */
_Noreturn void cli_fail_with(const riposte_error *error);

/* Runs a library call whose last argument is `&error`, which this declares. */
#define CLI_TRY(call)                                                                              \
    do {                                                                                           \
        riposte_error error;                                                                       \
        if ((call) != RIPOSTE_OK) cli_fail_with(&error);                                           \
    } while (0)

/* ---- Memory. None of these gives NULL, and all are for the main thread. ---- */

/* Fails as "out of memory" if `object` is NULL. */
void *cli_need(void *object) __attribute__((returns_nonnull));

/* Calls `release(object)` at exit, newest first, and gives `object` back. */
void *cli_keep(void *object, void (*release)(void *)) __attribute__((returns_nonnull));
json_t *cli_keep_json(json_t *value) __attribute__((returns_nonnull));

/* Zeroed. */
void *cli_take(size_t count, size_t size) __attribute__((returns_nonnull));
char *cli_format(const char *format, ...) CLI_PRINTF __attribute__((returns_nonnull));

typedef struct {
    const char **items;
    size_t count;
} cli_list;

void cli_list_add(cli_list *list, const char *item);

/* ---- Options ---- */

typedef enum {
    CLI_KIND_END,
    CLI_KIND_GROUP,
    CLI_KIND_FLAG,
    CLI_KIND_TEXT,
    CLI_KIND_LIST,
    CLI_KIND_INT,
    CLI_KIND_FLOAT,
    CLI_KIND_SEED,
    CLI_KIND_CHOICE
} cli_kind;

/* Made by the macros below; a table ends with `{0}`. An option that is not given leaves its target
 * alone. `letter` may be 0, and an option with no `help` is left out of the help. */
typedef struct cli_option {
    cli_kind kind;
    char letter;
    const char *name;
    const char *value_name;
    const char *help;
    union {
        const struct cli_option *group;
        bool *flag;
        const char **text;
        cli_list *list;
        int *integer;
        float *real;
        uint64_t *seed;
    };
    double least, most;
    const char *const *choices;
} cli_option;

// clang-format off
#define CLI_FLAG(name, letter, target, help) {CLI_KIND_FLAG, letter, name, NULL, help, .flag = target}
#define CLI_TEXT(name, letter, target, value_name, help) {CLI_KIND_TEXT, letter, name, value_name, help, .text = target}
/* May be given several times. */
#define CLI_LIST(name, letter, target, value_name, help) {CLI_KIND_LIST, letter, name, value_name, help, .list = target}
#define CLI_INT(name, letter, target, least, most, help) {CLI_KIND_INT, letter, name, "N", help, .integer = target, least, most}
#define CLI_FLOAT(name, letter, target, least, most, help) {CLI_KIND_FLOAT, letter, name, "X", help, .real = target, least, most}
/* Stores the place of the word in `words`, which ends with NULL. */
#define CLI_CHOICE(name, letter, target, words, help) {CLI_KIND_CHOICE, letter, name, "NAME", help, .integer = target, .choices = words}
#define CLI_SEED(target) {CLI_KIND_SEED, 0, "seed", "N", "seed of the random numbers (default 1)", .seed = target}
#define CLI_THREADS(target) CLI_INT("threads", 0, target, 1, RIPOSTE_MOST_THREADS, "threads to use (default: all cores)")
/* Another table, under a heading of its own in the help. */
#define CLI_GROUP(heading, table) {CLI_KIND_GROUP, 0, heading, .group = table}
// clang-format on

/* A copy that lasts, so that a function can return a table. */
const cli_option *cli_keep_options(const cli_option *table);

typedef struct {
    const char *usage;    /* what follows the command's name, such as "LOGS... -o MODEL" */
    const char *about;    /* wrapped by the help; a newline starts a paragraph */
    const char *examples; /* a command on each line */
    const cli_option *options;
    size_t least_arguments, most_arguments; /* besides the options; SIZE_MAX for no limit */
} cli_command;

/* Fills the options' targets and gives the other arguments. Exits on --help or a wrong call. */
cli_list cli_parse(const cli_command *command, int argc, const char **argv);

void cli_print_help(const char *name, const cli_command *command);

/* Splits each NAME=VALUE. An item with no value is a wrong call if `value_needed`, else it gets
 * NULL. */
const riposte_setting *cli_settings(cli_list items, const char *option, bool value_needed);

/* ---- Input and output ---- */

/* Reads files and folders of logs, which last until exit. `options` may be NULL. */
const riposte_logs *cli_read_logs(cli_list paths, const riposte_read_options *options);

bool cli_is_utf8(const char *text);

/* Cuts off a byte order mark, the line end and trailing spaces. */
const char *cli_trim_line(char *line);

/* The lines of UTF-8 files, without the empty ones and without trailing spaces. */
cli_list cli_read_lines(cli_list paths);

/* The same for one file, added to a JSON array, where a failure must not end the program. */
riposte_status cli_load_lines(const char *path, json_t *lines, riposte_error *error);

/* Fails if `output` is one of the `inputs`, which writing it would destroy. */
void cli_refuse_overwriting(const char *output, cli_list inputs);
void cli_refuse_overwriting_logs(const char *output, const riposte_logs *logs);

/* Prints a text with no line end, and with a space for each run of line breaks and other control
 * characters, so that it stays inside its record and cannot drive a terminal. */
void cli_put_text(FILE *stream, const char *text);

/* JSON has no infinity or NAN: they become null. */
json_t *cli_number(double value);

/* Prints a value on one line, and takes the caller's reference. NULL is "out of memory". */
void cli_put_json(json_t *value);

/* Fails if standard output could not be written. `main` calls it last; long loops call it too. */
void cli_flush(void);

#endif
