/* Masks keep what many conversations share. But whatever went into or came out of a customer's tool
 * call is theirs, however common, so a report hides that too. */
#ifndef RP_AGENT_REPORT_VALUES_H
#define RP_AGENT_REPORT_VALUES_H

#include "base/lexicon.h"

/* The lower-case words of the dialog's arguments and results. */
riposte_status rp_collect_values(rp_pool *pool, const riposte_dialog *dialog,
                                 const rp_lexicon **values, riposte_error *error);

/* Puts a placeholder for each run of those words and of numbers. */
riposte_status rp_hide_values(rp_pool *pool, const rp_lexicon *values, const char **text,
                              riposte_error *error);

#endif
