#include "team.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *command_name;

void cli_set_command(const char *name) {
    command_name = name;
}

/* The bytes of the control character or line separator at `text`, or 0. */
static size_t control_length(const unsigned char *text) {
    if ((text[0] && text[0] < ' ') || text[0] == 0x7f) return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0) return 2;
    if (text[0] == 0xe2 && text[1] == 0x80 && (text[2] == 0xa8 || text[2] == 0xa9)) return 3;
    return 0;
}

void cli_put_text(FILE *stream, const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    while (*at) {
        const unsigned char *start = at;
        while (*at && !control_length(at)) at++;
        fwrite(start, 1, (size_t)(at - start), stream);
        if (*at) fputc(' ', stream);
        for (size_t length; (length = control_length(at));) at += length;
    }
}

static void say(const char *format, va_list arguments) {
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    fputs("riposte: ", stderr);
    if (cli_team_rank()) fprintf(stderr, "rank %d: ", cli_team_rank());
    cli_put_text(stderr, message);
}

#define SAY(format)                                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(format, arguments);                                                                    \
        va_end(arguments);                                                                         \
    } while (0)

void cli_note(const char *format, ...) {
    SAY(format);
    fputc('\n', stderr);
}

/* Of several ranks, the first that failed says why. */
static void exit_unless_speaker(int status) {
    if (cli_team_settle(true) != cli_team_rank()) exit(status);
}

void cli_fail(const char *format, ...) {
    exit_unless_speaker(CLI_FAILED);
    SAY(format);
    fputc('\n', stderr);
    exit(CLI_FAILED);
}

void cli_wrong_call(const char *format, ...) {
    exit_unless_speaker(CLI_WRONG_CALL);
    SAY(format);
    if (command_name) fprintf(stderr, " (see 'riposte %s --help')\n", command_name);
    else fputs(" (see 'riposte --help')\n", stderr);
    exit(CLI_WRONG_CALL);
}

void cli_fail_with(const riposte_error *error) {
    if (error->status == RIPOSTE_BAD_CALL) cli_wrong_call("%s", error->message);
    cli_fail("%s", error->message);
}

json_t *cli_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void cli_put_json(json_t *value) {
    char *text = json_dumps(cli_need(value), JSON_ENCODE_ANY | JSON_REAL_PRECISION(8));
    json_decref(value);
    puts(cli_need(text));
    free(text);
}

void cli_flush(void) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) return;
    if (!errno)
        cli_fail("cannot write all the results: standard output was closed, or its disk is full; "
                 "free some space or send them elsewhere");
    if (errno == EPIPE) cli_fail("standard output was closed before the results ended");
    cli_fail("cannot write the results: %s; free some space or send them elsewhere",
             strerror(errno));
}
