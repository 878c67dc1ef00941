#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_BYTES = 1 << 18, MOST_READ_BYTES = 1 << 30 };

static void close_gzip(void *stream) {
    gzclose(stream);
}

static riposte_status cannot_read(const char *path, const char *cause, riposte_error *error) {
    return RP_FAIL(RIPOSTE_IO, "%s: cannot read it: %s; check the path", path, cause);
}

riposte_status rp_file_read(rp_pool *pool, const char *path, size_t most_bytes, rp_buffer *content,
                            riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return cannot_read(path, strerror(errno), error);
    struct stat facts;
    size_t expected = fstat(descriptor, &facts) == 0 ? (size_t)facts.st_size : 0;
    gzFile stream = gzdopen(descriptor, "rb");
    if (!stream) close(descriptor);
    RP_NEED(stream && rp_pool_defer(&scratch, close_gzip, stream));

    *content = (rp_buffer){0};
    for (int got = 1; got > 0;) {
        if (RP_MAX(content->count, expected) > most_bytes)
            return RP_FAIL(RIPOSTE_BAD_INPUT, "%s: larger than the limit of %zu MB; split it", path,
                           most_bytes >> 20);
        RP_RESERVE(pool, *content, RP_MAX(content->count, expected) + READ_BYTES);
        size_t room = RP_MIN(content->capacity - content->count - 1, (size_t)MOST_READ_BYTES);
        got = gzread(stream, content->items + content->count, (unsigned)room);
        if (got > 0) content->count += (size_t)got;
    }
    content->items[content->count] = '\0';
    int cause;
    gzerror(stream, &cause);
    if (cause == Z_ERRNO) return cannot_read(path, strerror(errno), error);
    RP_NEED(cause != Z_MEM_ERROR);
    if (cause != Z_OK)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: the gzip data is cut short or damaged; copy it again", path);
    return RIPOSTE_OK;
}

static void discard(void *object) {
    rp_new_file *file = object;
    if (file->stream) fclose(file->stream);
    if (file->temporary) unlink(file->temporary);
}

static riposte_status cannot_write(const char *path, int cause, riposte_error *error) {
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return RP_FAIL(RIPOSTE_IO, "%s: cannot write it: %s; %s", path, strerror(cause),
                   full ? "free some space or choose another disk" : "choose another path");
}

riposte_status rp_file_begin(rp_pool *pool, const char *path, rp_new_file **file,
                             riposte_error *error) {
    static atomic_uint serial;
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
    while (!made->stream) {
        char *name = rp_pool_format(pool, "%s.%ld-%u.tmp", made->path, (long)getpid(), serial++);
        RP_NEED(name);
        made->stream = fopen(name, "wxe");
        if (made->stream) made->temporary = name;
        else if (errno != EEXIST) return cannot_write(path, errno, error);
    }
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
