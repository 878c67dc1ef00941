#include "support/check.h"

#include <ftw.h>
#include <stdio.h>

riposte_error test_error;

static rp_pool pool;
static char *folder;

void stop_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line) {
    if (actual != expected && !(fabs(actual - expected) <= tolerance))
        stop_test(file, line, "%s is %.9g, not %.9g within %g", what, actual, expected, tolerance);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

__attribute__((destructor)) static void clean_up(void) {
    if (folder) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    rp_pool_free(&pool);
}

rp_pool *test_pool(void) {
    return &pool;
}

void *test_take(size_t count, size_t size) {
    void *memory = rp_pool_take(&pool, count, size);
    REQUIRE(memory);
    return memory;
}

const char *scratch_path(const char *name) {
    if (!folder) {
        folder = rp_pool_string(&pool, P_tmpdir "/riposte-test-XXXXXX");
        REQUIRE(folder && mkdtemp(folder));
    }
    const char *path = rp_pool_format(&pool, "%s/%s", folder, name);
    REQUIRE(path);
    return path;
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(content, file);
    REQUIRE(fclose(file) == 0);
    return path;
}
