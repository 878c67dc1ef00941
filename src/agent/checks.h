/* Checks on what callers pass, so that the systems may trust it. */
#ifndef RP_AGENT_CHECKS_H
#define RP_AGENT_CHECKS_H

#include "system/system.h"

/* Every text is there and is UTF-8. */
riposte_status rp_check_dialogs(rp_dialogs dialogs, riposte_error *error);

riposte_status rp_check_train_options(const riposte_train_options *options, riposte_error *error);
riposte_status rp_check_reply_options(const riposte_reply_options *options, riposte_error *error);

#endif
