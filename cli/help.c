/* The manual page and the shell completion are made from this text, so its layout is relied on. */
#include "cli.h"

#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 28 };

/* Prints words from `column` on, and starts each further line at `indent`. */
static void print_wrapped(const char *text, int column, int indent) {
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " \n");
        if (*text == '\n') {
            column = printf("\n\n%*s", indent, "") - 2;
            text++;
            continue;
        }
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value_name) column += printf(" %s", option->value_name);
    if (column + 2 > HELP_COLUMN) column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help, HELP_COLUMN, HELP_COLUMN);
}

static void print_options(const char *heading, const cli_option *table) {
    bool headed = false;
    for (const cli_option *option = table; option && option->kind != CLI_KIND_END; option++) {
        if (!option->help) continue;
        if (!headed) printf("\n%s:\n", heading);
        headed = true;
        print_option(option);
    }
    for (const cli_option *option = table; option && option->kind != CLI_KIND_END; option++)
        if (option->kind == CLI_KIND_GROUP) print_options(option->name, option->group);
}

void cli_print_help(const char *name, const cli_command *command) {
    printf("Usage: riposte %s %s\n\n", name, command->usage);
    print_wrapped(command->about, 0, 0);
    print_options("Options", command->options);
    if (!command->examples) return;
    puts("\nExamples:");
    for (const char *line = command->examples; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}
