/* Failing with a message. Every function that can fail names its last parameter `error`. */
#ifndef RP_BASE_ERROR_H
#define RP_BASE_ERROR_H

#include "riposte.h"

/* Fills `error`, which may be NULL. Control characters become spaces: a message is one line. */
void rp_error_set(riposte_error *error, riposte_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts a place, such as "logs.txt:12", in front of the message already there. */
void rp_error_locate(riposte_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Use as `return RP_FAIL(status, format, ...)`. */
#define RP_FAIL(status, ...) (rp_error_set(error, status, __VA_ARGS__), status)

#define RP_OUT_OF_MEMORY RP_FAIL(RIPOSTE_NO_MEMORY, "out of memory; use less data or smaller sizes")

#define RP_TRY(call)                                                                               \
    do {                                                                                           \
        riposte_status tried_ = (call);                                                            \
        if (tried_ != RIPOSTE_OK) return tried_;                                                   \
    } while (0)

/* Returns "out of memory" unless an allocation succeeded. */
#define RP_NEED(allocated)                                                                         \
    do {                                                                                           \
        if (!(allocated)) return RP_OUT_OF_MEMORY;                                                 \
    } while (0)

#endif
