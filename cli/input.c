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

static riposte_status bad_lines(riposte_error *error, const char *path, size_t line) {
    if (line)
        snprintf(error->message, sizeof error->message,
                 "%s:%zu: this is not UTF-8 text; save the file as UTF-8", path, line);
    else
        snprintf(error->message, sizeof error->message, "%s: cannot read it: %s; check the path",
                 path, strerror(errno));
    return error->status = line ? RIPOSTE_BAD_INPUT : RIPOSTE_IO;
}

riposte_status cli_load_lines(const char *path, json_t *lines, riposte_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return bad_lines(error, path, 0);
    riposte_status status = RIPOSTE_OK;
    char *line = NULL;
    size_t room = 0, number = 0;
    for (ssize_t length; status == RIPOSTE_OK && (length = getline(&line, &room, file)) >= 0;) {
        number++;
        bool whole = strlen(line) == (size_t)length;
        const char *text = cli_trim_line(line);
        if (!whole || (*text && json_array_append_new(lines, json_string(text)) != 0))
            status = bad_lines(error, path, number);
    }
    if (ferror(file)) status = bad_lines(error, path, 0);
    free(line);
    fclose(file);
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
