#include "base/file.h"

#include "base/input.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Twice the longest record of any format, which leaves room for UTF-16. */
enum { LONGEST_RUN = 64 << 20 };

#define TEMPORARY_MARK ".riposte-"

/* A line break, or the quote of a JSON file on one line. */
static bool has_break(const char *bytes, size_t count) {
    return memchr(bytes, '\n', count) || memchr(bytes, '\r', count) || memchr(bytes, '"', count);
}

riposte_status rp_file_read(rp_pool *pool, const char *path, size_t most_bytes, rp_buffer *content,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_input input;
    RP_TRY(rp_input_open(&scratch, path, &input, error));
    *content = (rp_buffer){0};
    while (RP_MAX(content->count, input.plain_bytes) <= most_bytes) {
        if (input.ended) return RIPOSTE_OK;
        size_t start = content->count;
        RP_TRY(rp_input_fill(&input, pool, content, start + LONGEST_RUN, error));
        if (!input.ended && !has_break(content->items + start, LONGEST_RUN))
            return RP_FAIL(RIPOSTE_BAD_INPUT,
                           "%s: a line of over the limit of %d MB; is this the right file?", path,
                           LONGEST_RUN >> 20);
    }
    return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: larger than the limit of %zu MB; split it", path,
                   most_bytes >> 20);
}

static void discard(void *object) {
    rp_new_file *file = object;
    if (file->temporary) unlink(file->temporary);
    if (file->stream) fclose(file->stream);
}

static riposte_status cannot_write(const char *path, int cause, riposte_error *error) {
    RP_NEED(cause != ENOMEM);
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return RP_FAIL(RIPOSTE_IO, "%s: cannot write it: %s; %s", path, strerror(cause),
                   full ? "free some space or choose another disk" : "choose another path");
}

/* A writer locks its temporary file, so one that can be locked was left by a killed process. */
static void remove_if_abandoned(int folder, const char *name) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    if (flock(file, LOCK_SH | LOCK_NB) == 0) unlinkat(folder, name, 0);
    close(file);
}

static bool is_temporary_of(const char *name, const char *whole) {
    size_t length = strlen(whole), mark = strlen(TEMPORARY_MARK);
    if (strncmp(name, whole, length) != 0 || strncmp(name + length, TEMPORARY_MARK, mark) != 0)
        return false;
    const char *numbers = name + length + mark;
    return strcmp(numbers + strspn(numbers, "0123456789-"), ".tmp") == 0;
}

static riposte_status sweep(rp_pool *pool, const char *path, riposte_error *error) {
    char *copy = rp_pool_string(pool, path);
    RP_NEED(copy);
    const char *slash = strrchr(path, '/');
    DIR *folder = opendir(dirname(copy));
    if (!folder) return RIPOSTE_OK;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_temporary_of(entry->d_name, slash ? slash + 1 : path))
            remove_if_abandoned(dirfd(folder), entry->d_name);
    closedir(folder);
    return RIPOSTE_OK;
}

/* False if another's sweep came between making the file and locking it. */
static bool hold(FILE *stream) {
    struct stat facts;
    if (flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    return fstat(fileno(stream), &facts) != 0 || facts.st_nlink > 0;
}

static riposte_status open_temporary(rp_pool *pool, rp_new_file *file, const char *path,
                                     riposte_error *error) {
    static atomic_uint serial;
    for (;;) {
        char *name = rp_pool_format(pool, "%s" TEMPORARY_MARK "%ld-%u.tmp", file->path,
                                    (long)getpid(), serial++);
        RP_NEED(name);
        FILE *stream = fopen(name, "wxe");
        if (!stream && errno != EEXIST) return cannot_write(path, errno, error);
        if (stream && hold(stream)) {
            *file = (rp_new_file){stream, file->path, name};
            return RIPOSTE_OK;
        }
        if (stream) fclose(stream);
    }
}

riposte_status rp_file_begin(rp_pool *pool, const char *path, rp_new_file **file,
                             riposte_error *error) {
    RP_NEW(pool, *file, 1);
    rp_new_file *made = *file;
    RP_NEED(rp_pool_defer(pool, discard, made));
    struct stat old;
    bool exists = stat(path, &old) == 0;
    char *target = exists ? realpath(path, NULL) : NULL; /* a link keeps pointing at the file */
    made->path = rp_pool_string(pool, target ? target : path);
    free(target);
    RP_NEED(made->path);
    if (exists && !S_ISREG(old.st_mode)) { /* a device or pipe must not be renamed over */
        made->stream = fopen(path, "we");
        return made->stream ? RIPOSTE_OK : cannot_write(path, errno, error);
    }
    RP_TRY(sweep(pool, made->path, error));
    RP_TRY(open_temporary(pool, made, path, error));
    if (exists) fchmod(fileno(made->stream), old.st_mode & 0777);
    return RIPOSTE_OK;
}

/* Makes the rename itself last. Some file systems refuse; the file is whole either way. */
static void sync_folder(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

riposte_status rp_file_commit(rp_new_file *file, riposte_error *error) {
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return cannot_write(file->path, errno, error);
    if (!file->temporary) return RIPOSTE_OK;
    if (fsync(fileno(file->stream)) != 0 || rename(file->temporary, file->path) != 0)
        return cannot_write(file->path, errno, error);
    sync_folder(file->temporary);
    file->temporary = NULL;
    return RIPOSTE_OK;
}
