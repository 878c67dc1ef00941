/* What the fuzz targets share. A target aborts where a promise is broken. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "support/check.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define PROMISE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

bool is_utf8(const char *text);

/* Whether `status` is success, or else a refusal of the input in one line of UTF-8. */
bool is_accepted(riposte_status status, const riposte_error *error);

/* Puts the bytes into a scratch file, and gives its path until the next call. */
const char *as_file(const char *name, const void *bytes, size_t length);

#endif
