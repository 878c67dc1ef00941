/* Small logs for the tests of privacy and style. A dialog is written "user || agent || user". */
#ifndef TESTS_TEXT_SAMPLE_LOGS_H
#define TESTS_TEXT_SAMPLE_LOGS_H

#include "support/check.h"
#include "text/privacy.h"

typedef RP_ARRAY(riposte_dialog) sample_logs;

riposte_dialog dialog_from(const char *turns);

/* Gives the first turn of the new dialog, for the caller to add an author. */
riposte_turn *add_dialog(sample_logs *logs, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Thirty dialogs of a shop, each customer greeted by name. */
sample_logs shop_logs(void);

/* `stored` may be NULL. */
const rp_privacy *privacy_from(const sample_logs *logs, rp_section *stored);

/* The masked turns, written as they are given. */
const char *masked_turns(const rp_privacy *privacy, const riposte_dialog *dialog);
const char *masked_text(const rp_privacy *privacy, const char *turns);

/* Whether `text` is in what was stored or in any masked dialog, in any case of ASCII. */
bool survives(const sample_logs *logs, const char *text);

#endif
