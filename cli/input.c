#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void free_logs(void *logs) {
    riposte_logs_free(logs);
}

const riposte_logs *cli_read_logs(cli_list paths, const riposte_read_options *options) {
    riposte_logs *logs;
    CLI_TRY(riposte_logs_read(paths.items, paths.count, options, &logs, &error));
    return cli_keep(logs, free_logs);
}

bool cli_is_utf8(const char *text) {
    json_t *checked = json_string(text);
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

const char *cli_trim_line(char *line) {
    static const char mark[] = "\xef\xbb\xbf";
    for (size_t length = strlen(line); length && isspace((unsigned char)line[length - 1]);)
        line[--length] = '\0';
    return strncmp(line, mark, strlen(mark)) == 0 ? line + strlen(mark) : line;
}

static void add_lines(cli_list *lines, const char *path) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    for (size_t number = 1; file && (length = getline(&line, &room, file)) >= 0; number++) {
        if (strlen(line) != (size_t)length || !cli_is_utf8(line))
            cli_fail("%s:%zu: this is not UTF-8 text; save the file as UTF-8", path, number);
        const char *text = cli_trim_line(line);
        if (*text) cli_list_add(lines, cli_format("%s", text));
    }
    free(line);
    if (!file || ferror(file))
        cli_fail("%s: cannot read it: %s; check the path", path, strerror(errno));
    fclose(file);
}

cli_list cli_read_lines(cli_list paths) {
    cli_list lines = {0};
    for (size_t i = 0; i < paths.count; i++) add_lines(&lines, paths.items[i]);
    return lines;
}

void cli_refuse_overwriting(const char *output, cli_list inputs) {
    struct stat target, source;
    if (stat(output, &target) != 0 || !S_ISREG(target.st_mode)) return;
    for (size_t i = 0; i < inputs.count; i++)
        if (stat(inputs.items[i], &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            cli_wrong_call("%s is also an input; choose another name for the output", output);
}
