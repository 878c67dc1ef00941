/* Reading logs from a string, and comparing what comes out with a short picture of it. */
#ifndef TESTS_LOGS_READING_H
#define TESTS_LOGS_READING_H

#include "support/check.h"

#define OPTIONS(...) (&(riposte_read_options){__VA_ARGS__})

/* The file is called "f". The logs last until the program ends. */
riposte_status try_reading(const char *content, const riposte_read_options *options,
                           const riposte_logs **logs);
const riposte_logs *read_logs(const char *content, const riposte_read_options *options);

/* Such as "U:hi|A:hello||U:bye". An agent turn that is not learned is "a:", a tool's "T:", and a
 * call follows its turn's text as "name{arguments}". */
const char *picture_of(const riposte_logs *logs);

/* How often the first file has a note whose reason holds these words. */
size_t noted(const riposte_logs *logs, const char *words);

bool warned(const riposte_logs *logs, const char *words);

const riposte_dialog *dialog_at(const riposte_logs *logs, size_t index);

#define ASSERT_READS(content, options, picture)                                                    \
    assert_string_equal(picture_of(read_logs(content, options)), picture)

#define ASSERT_REFUSED(content, options, part_of_message)                                          \
    ASSERT_FAILS(try_reading(content, options, &(const riposte_logs *){NULL}), part_of_message)

#define APPEND(buffer, ...)                                                                        \
    ASSERT_OK(rp_buffer_format(test_pool(), buffer, &test_error, __VA_ARGS__))

#endif
