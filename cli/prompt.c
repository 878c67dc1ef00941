#include "prompt.h"

#include <editline/readline.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cli_is_interactive(void) {
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static char *edit_line(const char *prompt) {
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) setlocale(LC_CTYPE, "C.UTF-8");
    char *line = readline(prompt);
    if (!line) putchar('\n');
    else if (*line) add_history(line);
    return line;
}

static char *read_line(void) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) >= 0) return line;
    free(line);
    return NULL;
}

const char *cli_prompt(const char *prompt) {
    cli_flush();
    char *line = cli_is_interactive() ? edit_line(prompt) : read_line();
    return line ? cli_trim_line(cli_keep(line, free)) : NULL;
}
