/* The public calls: from paths to dialogs. */
#include "base/file.h"
#include "logs/formats.h"
#include "logs/share.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

struct riposte_logs {
    rp_pool pool;
    rp_dialog_list dialogs;
    RP_ARRAY(riposte_log_file) files;
    rp_lexicon shared;
};

/* A file's bytes, or a record that is parsed already. */
typedef struct {
    rp_buffer bytes;
    const json_t *record;
} log_content;

static riposte_status read_source(rp_reader *reader, log_content content, riposte_error *error) {
    if (content.record) {
        RP_TRY(rp_read_json_record(reader, content.record, error));
        return rp_reader_finish(reader, error);
    }
    RP_TRY(rp_source_open(reader->scratch, content.bytes, reader->options->encoding,
                          &reader->source, error));
    RP_TRY(rp_read_any_format(reader, error));
    return rp_reader_finish(reader, error);
}

static riposte_status read_content(riposte_logs *logs, rp_pool *scratch, const char *name,
                                   log_content content, const riposte_read_options *options,
                                   riposte_error *error) {
    static const riposte_read_options defaults;
    rp_reader reader = {
        .pool = &logs->pool,
        .scratch = scratch,
        .options = options ? options : &defaults,
        .dialogs = &logs->dialogs,
        .shared = &logs->shared,
        .file = {.path = rp_pool_string(&logs->pool, name ? name : "the text"),
                 .first_dialog = logs->dialogs.count},
    };
    RP_NEED(reader.file.path);
    RP_TRY(rp_source_locate(&reader.source, name, read_source(&reader, content, error), error));
    RP_PUSH(&logs->pool, logs->files, reader.file);
    return RIPOSTE_OK;
}

static riposte_status read_file(riposte_logs *logs, const char *path,
                                const riposte_read_options *options, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer content;
    RP_TRY(rp_file_read(&scratch, path, RP_MOST_FILE_BYTES, &content, error));
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    return read_content(logs, &scratch, name, (log_content){content}, options, error);
}

static int by_name(const FTSENT **first, const FTSENT **second) {
    return strverscmp((*first)->fts_name, (*second)->fts_name);
}

static void close_walk(void *walk) {
    fts_close(walk);
}

/* Hidden files, editors' copies and the notes that come with a corpus. */
static bool is_clutter(const FTSENT *entry) {
    static const char *const starts[] = {".", "~$", "__MACOSX", "readme", "license", "licence"};
    for (size_t i = 0; i < RP_COUNT(starts); i++)
        if (strncasecmp(entry->fts_name, starts[i], strlen(starts[i])) == 0) return true;
    return entry->fts_name[entry->fts_namelen - 1] == '~';
}

typedef RP_ARRAY(const char *) path_list;

static riposte_status list_folder(rp_pool *pool, const char *path, path_list *files,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    RP_NEED(walk && rp_pool_defer(&scratch, close_walk, walk));
    size_t before = files->count;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && is_clutter(entry)) fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) {
            const char *file = rp_pool_string(pool, entry->fts_path);
            RP_NEED(file);
            RP_PUSH(pool, *files, file);
        } else if (entry->fts_errno)
            return RP_FAIL(RIPOSTE_IO, "%s: cannot read it: %s; check its permissions",
                           entry->fts_path, strerror(entry->fts_errno));
    }
    if (files->count > before) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: the folder holds no logs; check the path", path);
}

static riposte_status read_portion(riposte_logs *logs, const char *path, rp_portion portion,
                                   const riposte_read_options *options, riposte_error *error) {
    if (portion.from == portion.to) return RIPOSTE_OK;
    if (portion.from == 0 && portion.to == 1) return read_file(logs, path, options, error);
    RP_SCOPED_POOL(scratch);
    riposte_logs *whole;
    RP_NEW(&scratch, whole, 1);
    RP_NEED(rp_pool_adopt(&scratch, &whole->pool));
    RP_TRY(read_file(whole, path, options, error));
    riposte_log_file *file = whole->files.items;
    RP_TRY(
        rp_keep_portion(&logs->pool, whole->dialogs.items, portion, file, &logs->dialogs, error));
    if (portion.from == 0) RP_PUSH(&logs->pool, logs->files, *file);
    return RIPOSTE_OK;
}

static riposte_status read_paths(riposte_logs *logs, const char *const *paths, size_t count,
                                 const riposte_read_options *options, riposte_error *error) {
    if (!count) return RP_FAIL(RIPOSTE_BAD_CALL, "no logs were named; give a file or a folder");
    RP_SCOPED_POOL(scratch);
    path_list files = {0};
    for (size_t i = 0; i < count; i++) {
        struct stat facts;
        bool folder =
            strcmp(paths[i], "-") != 0 && stat(paths[i], &facts) == 0 && S_ISDIR(facts.st_mode);
        if (folder) RP_TRY(list_folder(&scratch, paths[i], &files, error));
        else RP_PUSH(&scratch, files, paths[i]);
    }
    rp_portion *portions;
    RP_NEW(&scratch, portions, files.count);
    rp_portion_out(options ? options->share : NULL, files.items, files.count, portions);
    for (size_t i = 0; i < files.count; i++)
        RP_TRY(read_portion(logs, files.items[i], portions[i], options, error));
    return RIPOSTE_OK;
}

static riposte_status hand_over(riposte_logs **logs, riposte_status status) {
    if (status != RIPOSTE_OK) {
        riposte_logs_free(*logs);
        *logs = NULL;
    }
    return status;
}

riposte_status riposte_logs_read(const char *const *paths, size_t path_count,
                                 const riposte_read_options *options, riposte_logs **logs,
                                 riposte_error *error) {
    RP_NEED(*logs = calloc(1, sizeof **logs));
    return hand_over(logs, read_paths(*logs, paths, path_count, options, error));
}

riposte_status riposte_logs_parse(const char *name, const void *bytes, size_t length,
                                  const riposte_read_options *options, riposte_logs **logs,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_buffer content = {0};
    *logs = NULL;
    if (length > RP_MOST_FILE_BYTES)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "the logs are past the limit of %zu MB; split them",
                       RP_MOST_FILE_BYTES >> 20);
    RP_TRY(rp_buffer_append(&scratch, &content, bytes, length, error));
    RP_NEED(*logs = calloc(1, sizeof **logs));
    return hand_over(logs,
                     read_content(*logs, &scratch, name, (log_content){content}, options, error));
}

riposte_status riposte_logs_from_json(const json_t *record, const riposte_read_options *options,
                                      riposte_logs **logs, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    *logs = NULL;
    if (!record) return RP_FAIL(RIPOSTE_BAD_CALL, "the record is NULL; give a JSON value");
    RP_NEED(*logs = calloc(1, sizeof **logs));
    log_content content = {.record = record};
    return hand_over(logs, read_content(*logs, &scratch, NULL, content, options, error));
}

void riposte_logs_free(riposte_logs *logs) {
    if (logs) rp_pool_free(&logs->pool);
    free(logs);
}

const riposte_dialog *riposte_logs_dialogs(const riposte_logs *logs, size_t *count) {
    *count = logs->dialogs.count;
    return logs->dialogs.items;
}

const riposte_log_file *riposte_logs_files(const riposte_logs *logs, size_t *count) {
    *count = logs->files.count;
    return logs->files.items;
}
