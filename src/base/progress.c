#include "base/progress.h"

#include <stdarg.h>
#include <stdio.h>

void rp_notify(const riposte_train_options *options, const char *stage, const char *format, ...) {
    char notice[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice, sizeof notice, format, arguments);
    va_end(arguments);
    rp_report(options, (riposte_progress){RIPOSTE_PROGRESS_NOTICE, stage, .notice = notice});
}
