#include "logs/reader.h"

#include <stdio.h>

static const char *const reasons[RP_REASONS] = {
    [RP_DROPPED_NOTE] = "private note",
    [RP_DROPPED_EVENT] = "system message",
    [RP_DROPPED_BOT] = "bot's message among agents'",
    [RP_DROPPED_NO_TEXT] = "no text",
    [RP_DROPPED_NO_SPEAKER] = "no speaker",
    [RP_DROPPED_TITLE] = "above the header",
    [RP_DROPPED_HEADER] = "repeated header",
    [RP_DROPPED_DUPLICATE] = "duplicate",
    [RP_DROPPED_OTHER_BRAND] = "not this brand's",
    [RP_DROPPED_LOOP] = "in a loop of replies",
    [RP_DROPPED_HYPOTHESIS] = "system output (S_HYP)",
    [RP_DROPPED_RESULT] = "tool result with no call",
    [RP_DROPPED_ARGUMENTS] = "call whose arguments are not a JSON object",
    [RP_CHANGED_HTML] = "HTML removed",
    [RP_CHANGED_QUOTE] = "quoted mail removed",
    [RP_CHANGED_SIGNATURE] = "signature removed",
    [RP_CHANGED_ATTACHMENT] = "part that is not text removed",

    [RP_CHANGED_HIDDEN] = "undisclosed or missing turn left empty",
    [RP_CHANGED_JOINED] = "part of a split reply joined",
    [RP_CHANGED_ORPHAN] = "answers a tweet that is not in the file",
    [RP_CHANGED_CONTINUED] = "no conversation id: joined to the row above",
};

riposte_status rp_reader_copy(rp_reader *reader, rp_span text, const char **copy,
                              riposte_error *error) {
    RP_TRY(rp_check_record_size(text.length, error));
    RP_NEED(*copy = rp_pool_copy(reader->pool, text.text, text.length));
    return RIPOSTE_OK;
}

riposte_status rp_reader_share(rp_reader *reader, rp_span text, const char **copy,
                               riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_check_record_size(text.length, error));
    RP_TRY(rp_lexicon_add(reader->pool, reader->shared, text.text, text.length, &number, error));
    *copy = reader->shared->texts.items[number];
    return RIPOSTE_OK;
}

riposte_status rp_reader_add(rp_reader *reader, rp_speaker speaker, riposte_turn turn,
                             riposte_error *error) {
    if (speaker == RP_NOTE || speaker == RP_EVENT) {
        rp_reader_note(reader, speaker == RP_NOTE ? RP_DROPPED_NOTE : RP_DROPPED_EVENT);
        return RIPOSTE_OK;
    }
    turn.role = speaker == RP_CUSTOMER      ? RIPOSTE_USER
                : speaker == RP_TOOL_RESULT ? RIPOSTE_TOOL
                                            : RIPOSTE_AGENT;
    turn.line = reader->source.place;
    if (turn.role != RIPOSTE_AGENT) turn.unlearned = false;
    else if (!*turn.text && !turn.call_count) turn.unlearned = true;
    reader->has_staff |= speaker == RP_STAFF;
    if (speaker == RP_BOT && !turn.call_count)
        RP_PUSH(reader->scratch, reader->bot_turns,
                (rp_turn_place){reader->dialogs->count, reader->turns.count});
    RP_PUSH(reader->scratch, reader->turns, turn);
    return RIPOSTE_OK;
}

riposte_status rp_reader_say(rp_reader *reader, rp_speaker speaker, rp_span text,
                             riposte_error *error) {
    riposte_turn turn = {0};
    RP_TRY(rp_reader_share(reader, text, &turn.text, error));
    return rp_reader_add(reader, speaker, turn, error);
}

riposte_status rp_reader_end_dialog(rp_reader *reader, riposte_dialog dialog,
                                    riposte_error *error) {
    riposte_turn *turns;
    dialog.turn_count = reader->turns.count;
    RP_NEW(reader->pool, turns, dialog.turn_count);
    if (dialog.turn_count) memcpy(turns, reader->turns.items, dialog.turn_count * sizeof *turns);
    dialog.turns = turns;
    dialog.file = reader->file.path;
    reader->turns.count = 0;
    RP_PUSH(reader->pool, *reader->dialogs, dialog);
    return RIPOSTE_OK;
}

riposte_status rp_reader_end_turns(rp_reader *reader, riposte_error *error) {
    if (!reader->turns.count) return RIPOSTE_OK;
    return rp_reader_end_dialog(reader, (riposte_dialog){0}, error);
}

void rp_reader_note(rp_reader *reader, rp_reason reason) {
    riposte_log_note *note = &reader->notes[reason];
    if (!note->count++ || reader->source.place < note->first_line)
        note->first_line = reader->source.place;
}

riposte_status rp_reader_choice(rp_reader *reader, const char *name, rp_span value,
                                riposte_error *error) {
    riposte_setting choice = {.name = name};
    RP_TRY(rp_reader_copy(reader, value, &choice.value, error));
    RP_PUSH(reader->pool, reader->choices, choice);
    return RIPOSTE_OK;
}

riposte_status rp_reader_warn(rp_reader *reader, riposte_error *error, const char *format, ...) {
    riposte_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    rp_error_set(&line, RIPOSTE_OK, "%s", line.message); /* makes it one line of UTF-8 */
    const char *warning = rp_pool_string(reader->pool, line.message);
    RP_NEED(warning);
    RP_PUSH(reader->pool, reader->warnings, warning);
    return RIPOSTE_OK;
}

/* Whether bots are the agent is known only once the whole file is read. */
static void drop_bots(rp_reader *reader) {
    const rp_turn_place *bot = reader->bot_turns.items, *end = bot + reader->bot_turns.count;
    while (bot < end) {
        size_t index = bot->dialog, kept = 0;
        riposte_dialog *dialog = &reader->dialogs->items[index];
        riposte_turn *turns = (riposte_turn *)dialog->turns;
        for (size_t i = 0; i < dialog->turn_count; i++) {
            if (bot < end && bot->dialog == index && bot->turn == i) {
                reader->source.place = turns[i].line;
                rp_reader_note(reader, RP_DROPPED_BOT);
                bot++;
            } else turns[kept++] = turns[i];
        }
        dialog->turn_count = kept;
    }
}

riposte_status rp_reader_finish(rp_reader *reader, riposte_error *error) {
    if (reader->has_staff && reader->bot_turns.count) drop_bots(reader);
    reader->source.place = 0;
    if (reader->options->brand && !reader->has_brands)
        RP_TRY(rp_reader_warn(reader, error, "--brand is for tweets, so all of this file is read"));
    riposte_log_file *file = &reader->file;
    file->dialog_count = reader->dialogs->count - file->first_dialog;
    file->choices = reader->choices.items;
    file->choice_count = reader->choices.count;
    file->warnings = reader->warnings.items;
    file->warning_count = reader->warnings.count;
    riposte_log_note *notes;
    RP_NEW(reader->pool, notes, RP_REASONS);
    file->notes = notes;
    for (int reason = 0; reason < RP_REASONS; reason++) {
        riposte_log_note note = reader->notes[reason];
        note.reason = reasons[reason];
        note.dropped = reason < RP_CHANGED_HTML;
        if (note.count) notes[file->note_count++] = note;
    }
    if (file->dialog_count) return RIPOSTE_OK;
    const riposte_log_note *most = notes;
    for (size_t i = 1; i < file->note_count; i++)
        if (notes[i].count > most->count) most = &notes[i];
    return RP_FAIL(RIPOSTE_BAD_INPUT, "every row was dropped (%s); check the export that made it",
                   most->count ? most->reason : "no text");
}
