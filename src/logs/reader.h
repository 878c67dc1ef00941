/*
 * What the readers of all formats share. A reader adds turns, ends dialogs and keeps
 * `source.place` at the line in hand; its messages are given the file and that line afterwards.
 */
#ifndef RP_LOGS_READER_H
#define RP_LOGS_READER_H

#include "logs/names.h"

/* Reasons to drop a row or message, then changes to one that is kept. */
typedef enum {
    RP_DROPPED_NOTE,
    RP_DROPPED_EVENT,
    RP_DROPPED_BOT,
    RP_DROPPED_NO_TEXT,
    RP_DROPPED_NO_SPEAKER,
    RP_DROPPED_TITLE,
    RP_DROPPED_HEADER,
    RP_DROPPED_DUPLICATE,
    RP_DROPPED_OTHER_BRAND,
    RP_DROPPED_LOOP,
    RP_DROPPED_HYPOTHESIS,
    RP_DROPPED_RESULT,
    RP_DROPPED_ARGUMENTS,
    RP_CHANGED_HTML,
    RP_CHANGED_QUOTE,
    RP_CHANGED_SIGNATURE,
    RP_CHANGED_ATTACHMENT,

    RP_CHANGED_HIDDEN,
    RP_CHANGED_JOINED,
    RP_CHANGED_ORPHAN,
    RP_CHANGED_CONTINUED,
    RP_REASONS
} rp_reason;

typedef RP_ARRAY(riposte_dialog) rp_dialog_list;

typedef struct {
    size_t dialog, turn;
} rp_turn_place;

typedef struct {
    rp_pool *pool;    /* lasts as long as the logs */
    rp_pool *scratch; /* lasts while this file is read */
    const riposte_read_options *options;
    rp_source source;
    rp_dialog_list *dialogs;
    riposte_log_file file;

    RP_ARRAY(riposte_turn) turns; /* of the dialog in hand */
    RP_ARRAY(rp_turn_place) bot_turns;
    bool has_staff, has_brands;
    rp_lexicon *shared; /* of all files */
    struct rp_cleaner *cleaner;

    riposte_log_note notes[RP_REASONS];
    RP_ARRAY(riposte_setting) choices;
    RP_ARRAY(const char *) warnings;
} rp_reader;

/* These give text that lasts as long as the logs. Sharing keeps one copy of equal texts. */
riposte_status rp_reader_copy(rp_reader *reader, rp_span text, const char **copy,
                              riposte_error *error);
riposte_status rp_reader_share(rp_reader *reader, rp_span text, const char **copy,
                               riposte_error *error);

/* Adds a turn whose texts already last. Its role and line are filled in; a note or an event is
 * counted and dropped instead. */
riposte_status rp_reader_add(rp_reader *reader, rp_speaker speaker, riposte_turn turn,
                             riposte_error *error);

/* The same for a turn that is only a text, which is shared. */
riposte_status rp_reader_say(rp_reader *reader, rp_speaker speaker, rp_span text,
                             riposte_error *error);

/* Makes a dialog of the turns added since the last one, even of none. */
riposte_status rp_reader_end_dialog(rp_reader *reader, riposte_dialog dialog, riposte_error *error);

/* Makes a dialog without an id, if there are turns. */
riposte_status rp_reader_end_turns(rp_reader *reader, riposte_error *error);

void rp_reader_note(rp_reader *reader, rp_reason reason);
riposte_status rp_reader_choice(rp_reader *reader, const char *name, rp_span value,
                                riposte_error *error);

/* Tells of a guess that the user should check. */
riposte_status rp_reader_warn(rp_reader *reader, riposte_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Completes `reader->file`. */
riposte_status rp_reader_finish(rp_reader *reader, riposte_error *error);

#endif
