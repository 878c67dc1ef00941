#include "prompt.h"

#include <editline/readline.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINE_MB = 32 };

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
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = getchar_unlocked()) != EOF; line[length] = '\0') {
        if (length == MOST_LINE_MB << 20) {
            free(line);
            cli_fail("standard input has a line of over the limit of %d MB; send one message on "
                     "each line",
                     MOST_LINE_MB);
        }
        bool full = (length & (length - 1)) == 0; /* the room doubles at each power of two */
        if (full) line = cli_need(realloc(line, 2 * length + 2));
        line[length++] = (char)byte;
    }
    return line;
}

const char *cli_prompt(const char *prompt) {
    cli_flush();
    char *line = cli_is_interactive() ? edit_line(prompt) : read_line();
    return line ? cli_trim_line(cli_keep(line, free)) : NULL;
}
