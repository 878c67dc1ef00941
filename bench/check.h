#ifndef RIPOSTE_BENCH_CHECK_H
#define RIPOSTE_BENCH_CHECK_H

#include "riposte.h"

#include <stdio.h>
#include <stdlib.h>

/* Ends a benchmark at the library's first failure. */
static inline void check(riposte_status status, const riposte_error *error) {
    if (status == RIPOSTE_OK) return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

#endif
