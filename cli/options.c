/* popt splits the command line; values are converted here, so that a message can give the range. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

/* popt's code for an option is its place in `options`, plus 1. */
typedef struct {
    struct poptOption *table;
    cli_option *options;
    size_t count;
} flat_options;

const cli_option *cli_keep_options(const cli_option *table) {
    size_t count = 1;
    while (table[count - 1].kind != CLI_KIND_END) count++;
    return memcpy(cli_take(count, sizeof *table), table, count * sizeof *table);
}

static size_t count_options(const cli_option *option) {
    size_t count = 0;
    for (; option && option->kind != CLI_KIND_END; option++)
        count += option->kind == CLI_KIND_GROUP ? count_options(option->group) : 1;
    return count;
}

static void flatten(const cli_option *option, flat_options *flat) {
    for (; option && option->kind != CLI_KIND_END; option++) {
        if (option->kind == CLI_KIND_GROUP) {
            flatten(option->group, flat);
            continue;
        }
        unsigned takes = option->kind == CLI_KIND_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING;
        flat->options[flat->count] = *option;
        flat->table[flat->count] =
            (struct poptOption){option->name, option->letter, takes, NULL, (int)flat->count + 1};
        flat->count++;
    }
}

static double read_number(const cli_option *option, const char *value) {
    bool whole = option->kind == CLI_KIND_INT;
    char *end;
    double number = whole ? (double)strtoll(value, &end, 10) : strtod(value, &end);
    if (end == value || *end || !(number >= option->least && number <= option->most))
        cli_wrong_call("--%s needs a %snumber from %.10g to %.10g, not '%s'", option->name,
                       whole ? "whole " : "", option->least, option->most, value);
    return number;
}

static uint64_t read_seed(const cli_option *option, const char *value) {
    char *end;
    errno = 0;
    uint64_t seed = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || errno)
        cli_wrong_call("--%s needs a whole number from 0 to 2^64 - 1, not '%s'", option->name,
                       value);
    return seed;
}

static int read_choice(const cli_option *option, const char *value) {
    const char *known = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(option->choices[i], value) == 0) return i;
        known = cli_format("%s%s%s", known, i ? ", " : "", option->choices[i]);
    }
    cli_wrong_call("--%s needs one of %s; not '%s'", option->name, known, value);
}

static void store(const cli_option *option, const char *value) {
    switch (option->kind) {
    case CLI_KIND_TEXT: *option->text = value; break;
    case CLI_KIND_LIST: cli_list_add(option->list, value); break;
    case CLI_KIND_INT: *option->integer = (int)read_number(option, value); break;
    case CLI_KIND_FLOAT: *option->real = (float)read_number(option, value); break;
    case CLI_KIND_SEED: *option->seed = read_seed(option, value); break;
    case CLI_KIND_CHOICE: *option->integer = read_choice(option, value); break;
    default: break;
    }
}

static void free_parser(void *parser) {
    poptFreeContext(parser);
}

static void check_argument_count(const char *name, const cli_command *command, cli_list arguments) {
    if (arguments.count < command->least_arguments)
        cli_wrong_call("an argument is missing: riposte %s %s", name, command->usage);
    if (arguments.count > command->most_arguments)
        cli_wrong_call("'%s' is not expected: riposte %s %s",
                       arguments.items[command->most_arguments], name, command->usage);
}

cli_list cli_parse(const cli_command *command, int argc, const char **argv) {
    bool help = false;
    const cli_option all[] = {
        CLI_GROUP("", command->options), CLI_FLAG("help", 'h', &help, NULL), {0}};
    size_t room = count_options(all) + 1;
    flat_options flat = {cli_take(room, sizeof *flat.table), cli_take(room, sizeof *flat.options)};
    flatten(all, &flat);

    poptContext parser =
        cli_keep(poptGetContext(NULL, argc, argv, flat.table, POPT_CONTEXT_NO_EXEC), free_parser);
    int code;
    while (!help && (code = poptGetNextOpt(parser)) > 0) {
        const cli_option *option = &flat.options[code - 1];
        if (option->kind == CLI_KIND_FLAG) *option->flag = true;
        else store(option, cli_keep(poptGetOptArg(parser), free));
    }
    if (help) {
        cli_print_help(argv[0], command);
        cli_flush();
        exit(0);
    }
    if (code < -1)
        cli_wrong_call("%s: %s", poptBadOption(parser, POPT_BADOPTION_NOALIAS), poptStrerror(code));

    cli_list arguments = {0};
    for (const char *argument; (argument = poptGetArg(parser));) cli_list_add(&arguments, argument);
    check_argument_count(argv[0], command, arguments);
    return arguments;
}

const riposte_setting *cli_settings(cli_list items, const char *option, bool value_needed) {
    riposte_setting *settings = cli_take(items.count, sizeof *settings);
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        size_t length = strcspn(item, "=");
        if (!length || (value_needed && !item[length]))
            cli_wrong_call("--%s needs NAME=VALUE, not '%s'", option, item);
        settings[i].name = cli_format("%.*s", (int)length, item);
        settings[i].value = item[length] ? item + length + 1 : NULL;
    }
    return settings;
}
