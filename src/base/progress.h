/* Telling the caller how training goes. */
#ifndef RP_BASE_PROGRESS_H
#define RP_BASE_PROGRESS_H

#include "riposte.h"

/* Returns false if the caller asks to stop. */
static inline bool rp_report(const riposte_train_options *options, riposte_progress progress) {
    return !options->progress || options->progress(&progress, options->progress_user);
}

void rp_notify(const riposte_train_options *options, const char *stage, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
