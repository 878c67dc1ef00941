/* Numbers with a decimal point, whatever the caller's locale, and much faster than the C library's
 * for the short ones that fill files of word vectors. */
#ifndef RP_BASE_DECIMAL_H
#define RP_BASE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

enum { RP_DECIMAL_BYTES = 32 };

/* Whether the whole text is a number such as -1.5 or 2e-05. Within a few units in the last place.
 */
bool rp_decimal_parse(const char *text, size_t length, double *number);

/* Writes up to 9 `decimals` and a NUL, and gives the length. Sizes beyond 1e9, and NAN, are written
 * as 1e9. */
size_t rp_decimal_print(char text[RP_DECIMAL_BYTES], double number, int decimals);

#endif
