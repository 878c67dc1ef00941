#include "fuzz/target.h"

#include <jansson.h>
#include <limits.h>

bool is_utf8(const char *text) {
    json_t *valid = json_string(text);
    json_decref(valid);
    return valid != NULL;
}

bool is_accepted(riposte_status status, const riposte_error *error) {
    if (status == RIPOSTE_OK) return true;
    if (status != RIPOSTE_BAD_INPUT) fprintf(stderr, "%s\n", error->message);
    PROMISE(status == RIPOSTE_BAD_INPUT && error->status == status);
    PROMISE(!strchr(error->message, '\n') && is_utf8(error->message));
    return false;
}

const char *as_file(const char *name, const void *bytes, size_t length) {
    static const char *folder;
    static char path[PATH_MAX];
    if (!folder) folder = scratch_path("");
    snprintf(path, sizeof path, "%s%s", folder, name);
    remove(path); /* truncating would wait for the disk */
    FILE *file = fopen(path, "we");
    PROMISE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    return path;
}
