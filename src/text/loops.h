/* Telling a reply that goes round in circles from one that merely repeats a word. */
#ifndef RP_TEXT_LOOPS_H
#define RP_TEXT_LOOPS_H

#include "base/error.h"

/*
 * A text loops if it has a phrase twice running, a word three times running or any token six times
 * running, or if more than a fifth of it says again what it has said.
 */
riposte_status rp_text_loops(const char *text, bool *loops, riposte_error *error);

/* The bytes of a start of `text` that does not loop, and that one more token would make loop. */
riposte_status rp_text_before_loop(const char *text, size_t *length, riposte_error *error);

#endif
