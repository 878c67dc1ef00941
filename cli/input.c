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

#define BAD_LINES(kind, ...)                                                                       \
    (snprintf(error->message, sizeof error->message, __VA_ARGS__), error->status = (kind))

/* A spreadsheet puts a cell with a comma or a quote in quotes, and doubles its own. */
static void unquote(char *line) {
    size_t length = strlen(line);
    if (length < 2 || line[0] != '"' || line[length - 1] != '"') return;
    bool needed = strpbrk(line, ",;") != NULL;
    for (size_t at = 1; at + 1 < length; at++) {
        if (line[at] != '"') continue;
        if (line[++at] != '"' || at + 1 == length) return;
        needed = true;
    }
    if (!needed) return;
    char *out = line;
    for (size_t at = 1; at + 1 < length; at++) {
        at += line[at] == '"';
        *out++ = line[at];
    }
    *out = '\0';
}

static riposte_status split_lines(const char *path, char *text, size_t length, json_t *lines,
                                  riposte_error *error) {
    size_t number = 1;
    for (char *line = text, *end; line < text + length; line = end + 1, number++) {
        end = line + strcspn(line, "\r\n");
        bool whole = *end || end == text + length, pair = end[0] == '\r' && end[1] == '\n';
        *end = '\0';
        end += pair;
        line += cli_trim_line(line) - line;
        unquote(line);
        if (!whole || (*line && json_array_append_new(lines, json_string(line)) != 0))
            return BAD_LINES(RIPOSTE_BAD_INPUT,
                             "%s:%zu: this is not UTF-8 text; save the file as UTF-8", path,
                             number);
    }
    return RIPOSTE_OK;
}

riposte_status cli_load_lines(const char *path, json_t *lines, riposte_error *error) {
    enum { MOST_MB = 32, MOST_BYTES = MOST_MB << 20 };
    char *text = calloc(MOST_BYTES + 2, 1);
    if (!text) return BAD_LINES(RIPOSTE_NO_MEMORY, "%s: out of memory", path);
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    riposte_status status;
    if (!file || ferror(file))
        status =
            BAD_LINES(RIPOSTE_IO, "%s: cannot read it: %s; check the path", path, strerror(errno));
    else if (length > MOST_BYTES)
        status = BAD_LINES(RIPOSTE_BAD_INPUT, "%s: it is past the limit of %d MB; split it", path,
                           MOST_MB);
    else status = split_lines(path, text, length, lines, error);
    if (file) fclose(file);
    free(text);
    return status;
}

cli_list cli_read_lines(cli_list paths) {
    json_t *loaded = cli_keep_json(json_array());
    for (size_t i = 0; i < paths.count; i++)
        CLI_TRY(cli_load_lines(paths.items[i], loaded, &error));
    cli_list lines = {0};
    for (size_t i = 0; i < json_array_size(loaded); i++)
        cli_list_add(&lines, json_string_value(json_array_get(loaded, i)));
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

void cli_refuse_overwriting_logs(const char *output, const riposte_logs *logs) {
    size_t count;
    const riposte_log_file *files = riposte_logs_files(logs, &count);
    for (size_t i = 0; i < count; i++)
        cli_refuse_overwriting(output, (cli_list){(const char *[]){files[i].path}, 1});
}
