#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { LEAST_STEP = 1 << 16, MOST_STEP = 1 << 24 };

/* Deflate passes this ratio only where a few bytes repeat; one dialog over and over gives 350. */
enum { MOST_RATIO = 500, HARMLESS_BYTES = 16 << 20 };

static void close_gzip(void *file) {
    gzclose(file);
}

static riposte_status cannot_read(const char *path, riposte_error *error) {
    RP_NEED(errno != ENOMEM);
    return RP_FAIL(RIPOSTE_IO, "%s: cannot read it: %s; check the path", path, strerror(errno));
}

static riposte_status check_file(const rp_input *input, riposte_error *error) {
    int cause;
    gzerror(input->file, &cause);
    if (cause == Z_ERRNO) return cannot_read(input->path, error);
    RP_NEED(cause != Z_MEM_ERROR);
    if (cause != Z_OK)
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: the gzip data is cut short or damaged; copy it again", input->path);
    if (input->given <= HARMLESS_BYTES || gzdirect(input->file)) return RIPOSTE_OK;
    z_off_t packed = gzoffset(input->file); /* a pipe does not tell */
    if (packed <= 0 || input->given / (size_t)packed < MOST_RATIO) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_BAD_INPUT,
                   "%s: it unpacks to over the limit of %d times its size; if it is the right "
                   "file, unpack it first",
                   input->path, MOST_RATIO);
}

riposte_status rp_input_open(rp_pool *pool, const char *path, rp_input *input,
                             riposte_error *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return cannot_read(path, error);
    *input = (rp_input){path, gzdopen(descriptor, "rb")};
    if (!input->file) close(descriptor);
    RP_NEED(input->file && rp_pool_defer(pool, close_gzip, input->file));
    gzbuffer(input->file, LEAST_STEP / 2);
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && gzdirect(input->file))
        input->plain_bytes = (size_t)facts.st_size;
    return check_file(input, error);
}

riposte_status rp_input_fill(rp_input *input, rp_pool *pool, rp_buffer *bytes, size_t wanted,
                             riposte_error *error) {
    while (bytes->count < wanted && !input->ended) {
        size_t known = input->plain_bytes - RP_MIN(input->given, input->plain_bytes);
        size_t room = RP_MIN(wanted - bytes->count, RP_MAX(known + 1, (size_t)LEAST_STEP));
        RP_RESERVE(pool, *bytes, bytes->count + room + 1);
        size_t step = RP_MIN(room, (size_t)MOST_STEP);
        size_t got = gzfread(bytes->items + bytes->count, 1, step, input->file);
        bytes->count += got;
        input->given += got;
        input->ended = got < step;
        RP_TRY(check_file(input, error));
    }
    return rp_buffer_append(pool, bytes, "", 0, error);
}
