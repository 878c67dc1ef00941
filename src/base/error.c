#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unicode/utf8.h>

/* Messages quote users' bytes and may be cut in mid-character, yet must stay one line of UTF-8. */
static void make_printable(char *message) {
    int32_t length = (int32_t)strlen(message);
    for (int32_t at = 0; at < length;) {
        int32_t start = at;
        UChar32 character;
        U8_NEXT(message, at, length, character);
        if (character < ' ')
            memset(message + start, character < 0 ? '?' : ' ', (size_t)(at - start));
    }
}

void rp_error_set(riposte_error *error, riposte_status status, const char *format, ...) {
    if (!error) return;
    char message[sizeof error->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    make_printable(message);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
}

void rp_error_locate(riposte_error *error, const char *format, ...) {
    if (!error) return;
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    rp_error_set(error, error->status, "%s: %s", place, error->message);
}
