/* What every C test includes: cmocka, assertions on statuses, and scratch files. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "base/pool.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Pass `&test_error` to calls under test. */
extern riposte_error test_error;

/* Unlike cmocka's own failures, the analyser knows that this does not return. */
_Noreturn void stop_test(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define REQUIRE(condition) ((condition) ? (void)0 : stop_test(__FILE__, __LINE__, "%s", #condition))

#define ASSERT_OK(call)                                                                            \
    ((call) == RIPOSTE_OK ? (void)0 : stop_test(__FILE__, __LINE__, "%s", test_error.message))

#define ASSERT_FAILS(call, part_of_message)                                                        \
    ((call) != RIPOSTE_OK && strstr(test_error.message, part_of_message)                           \
         ? (void)0                                                                                 \
         : stop_test(__FILE__, __LINE__, "expected a failure with \"%s\"; last message: %s",       \
                     part_of_message, test_error.message))

#define ASSERT_NEAR(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);

/* A pool that lasts until the program ends. */
rp_pool *test_pool(void);

/* Zeroed memory from that pool. */
void *test_take(size_t count, size_t size) __attribute__((returns_nonnull));

/* A path in a folder that is removed when the program ends. */
const char *scratch_path(const char *name);

/* Writes a file there and gives its path. */
const char *scratch_file(const char *name, const char *content);

#endif
