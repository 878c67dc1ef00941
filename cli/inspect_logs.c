#include "inspect_logs.h"

#include <string.h>

enum { PREVIEW_DIALOGS = 3, PREVIEW_TURNS = 12, PREVIEW_BYTES = 240 };

typedef struct {
    size_t turns[RIPOSTE_TOOL + 1], examples, calls, candidates, unanswered;
} totals;

static totals count_all(const riposte_dialog *dialogs, size_t count) {
    totals all = {0};
    for (size_t i = 0; i < count; i++) {
        size_t before = all.examples;
        for (size_t j = 0; j < dialogs[i].turn_count; j++) {
            const riposte_turn *turn = &dialogs[i].turns[j];
            all.turns[turn->role]++;
            all.examples += turn->role == RIPOSTE_AGENT && !turn->unlearned;
            all.calls += turn->call_count;
        }
        all.candidates += dialogs[i].candidate_count;
        all.unanswered += all.examples == before;
    }
    return all;
}

/* ---- JSON ---- */

static void append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) cli_need(NULL);
}

static json_t *turn_json(const riposte_turn *turn) {
    static const char *const roles[] = {"user", "assistant", "tool"};
    json_t *calls = turn->call_count ? cli_need(json_array()) : NULL;
    for (size_t i = 0; i < turn->call_count; i++) {
        const riposte_call *call = &turn->calls[i];
        append(calls, json_pack("{ss* ss s{ss ss}}", "id", call->id, "type", "function", "function",
                                "name", call->name, "arguments", call->arguments));
    }
    return json_pack("{ss ss ss* so* ss* so*}", "role", roles[turn->role], "content", turn->text,
                     "name", turn->author, "tool_calls", calls, "tool_call_id", turn->call_id,
                     "weight", turn->unlearned ? json_integer(0) : NULL);
}

static json_t *dialog_json(const riposte_dialog *dialog, size_t most_turns) {
    json_t *messages = cli_need(json_array());
    for (size_t i = 0; i < dialog->turn_count && i < most_turns; i++)
        append(messages, turn_json(&dialog->turns[i]));
    return json_pack("{ss* ss* so}", "id", dialog->id, "thread", dialog->thread, "messages",
                     messages);
}

static json_t *notes_json(const riposte_log_file *file, bool dropped) {
    json_t *notes = cli_need(json_array());
    for (size_t i = 0; i < file->note_count; i++) {
        const riposte_log_note *note = &file->notes[i];
        if (note->dropped != dropped) continue;
        append(notes,
               json_pack("{ss sI sI}", "reason", note->reason, "count", (json_int_t)note->count,
                         "first_line", (json_int_t)note->first_line));
    }
    return notes;
}

static json_t *file_json(const riposte_log_file *file) {
    json_t *choices = cli_need(json_object()), *warnings = cli_need(json_array());
    for (size_t i = 0; i < file->choice_count; i++)
        json_object_set_new(choices, file->choices[i].name, json_string(file->choices[i].value));
    for (size_t i = 0; i < file->warning_count; i++)
        append(warnings, json_string(file->warnings[i]));
    return json_pack("{so? ss sI so so so so}", "path", json_string(file->path), "format",
                     file->format, "dialogs", (json_int_t)file->dialog_count, "choices", choices,
                     "warnings", warnings, "dropped", notes_json(file, true), "changed",
                     notes_json(file, false));
}

static void put_json(const riposte_logs *logs) {
    size_t count, file_count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    const riposte_log_file *files = riposte_logs_files(logs, &file_count);
    json_t *listed = cli_need(json_array()), *preview = cli_need(json_array());
    for (size_t i = 0; i < file_count; i++) append(listed, file_json(&files[i]));
    for (size_t i = 0; i < count && i < PREVIEW_DIALOGS; i++)
        append(preview, dialog_json(&dialogs[i], PREVIEW_TURNS));
    totals all = count_all(dialogs, count);
    cli_put_json(json_pack(
        "{sI sI sI sI sI sI sI sI so so}", "dialogs", (json_int_t)count, "user_turns",
        (json_int_t)all.turns[RIPOSTE_USER], "agent_turns", (json_int_t)all.turns[RIPOSTE_AGENT],
        "tool_results", (json_int_t)all.turns[RIPOSTE_TOOL], "tool_calls", (json_int_t)all.calls,
        "candidates", (json_int_t)all.candidates, "examples", (json_int_t)all.examples,
        "unanswered_dialogs", (json_int_t)all.unanswered, "files", listed, "preview", preview));
}

void cli_export_logs(const riposte_logs *logs) {
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    for (size_t i = 0; i < count; i++) cli_put_json(dialog_json(&dialogs[i], SIZE_MAX));
}

/* ---- Text ---- */

static void put_shortened(const char *text) {
    char start[PREVIEW_BYTES + 1];
    size_t length = strnlen(text, PREVIEW_BYTES);
    while ((text[length] & 0xC0) == 0x80) length--;
    memcpy(start, text, length);
    start[length] = '\0';
    cli_put_text(stdout, start);
    if (text[length]) fputs("…", stdout);
}

static void put_turn(const riposte_turn *turn) {
    static const char *const roles[] = {"customer:", "agent:", "tool:"};
    printf("  %-9s ", roles[turn->role]);
    put_shortened(turn->text);
    for (size_t i = 0; i < turn->call_count; i++) {
        fputs(i || *turn->text ? " calls " : "calls ", stdout);
        put_shortened(cli_format("%s %s", turn->calls[i].name, turn->calls[i].arguments));
    }
    puts(turn->unlearned ? " [not learned]" : "");
}

static void put_dialog(const riposte_dialog *dialog, size_t index) {
    fputs("\nDialog ", stdout);
    put_shortened(dialog->id ? dialog->id : cli_format("%zu", index + 1));
    putchar('\n');
    for (size_t i = 0; i < dialog->turn_count && i < PREVIEW_TURNS; i++)
        put_turn(&dialog->turns[i]);
    if (dialog->turn_count > PREVIEW_TURNS)
        printf("  and %zu more\n", dialog->turn_count - PREVIEW_TURNS);
}

static void put_line(const char *label, const char *text) {
    printf("  %s: ", label);
    cli_put_text(stdout, text);
    putchar('\n');
}

static void put_file(const riposte_log_file *file) {
    cli_put_text(stdout, file->path);
    printf(": %s, %zu dialog%s\n", file->format, file->dialog_count,
           file->dialog_count == 1 ? "" : "s");
    for (size_t i = 0; i < file->choice_count; i++)
        put_line(file->choices[i].name, file->choices[i].value);
    for (size_t i = 0; i < file->note_count; i++) {
        const riposte_log_note *note = &file->notes[i];
        printf("  %s %zu: %s (first at line %u)\n", note->dropped ? "dropped" : "changed",
               note->count, note->reason, note->first_line);
    }
    for (size_t i = 0; i < file->warning_count; i++) put_line("warning", file->warnings[i]);
}

static void put_count(const char *label, size_t count, bool even_if_zero) {
    if (count || even_if_zero) printf("%10zu  %s\n", count, label);
}

static void put_text(const riposte_logs *logs) {
    size_t count, file_count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    const riposte_log_file *files = riposte_logs_files(logs, &file_count);
    for (size_t i = 0; i < file_count; i++) put_file(&files[i]);
    totals all = count_all(dialogs, count);
    putchar('\n');
    put_count("dialogs", count, true);
    put_count("dialogs with no reply", all.unanswered, false);
    put_count("customer turns", all.turns[RIPOSTE_USER], true);
    put_count("agent turns", all.turns[RIPOSTE_AGENT], true);
    put_count("agent turns not learned from", all.turns[RIPOSTE_AGENT] - all.examples, false);
    put_count("tool calls", all.calls, false);
    put_count("tool results", all.turns[RIPOSTE_TOOL], false);
    put_count("candidates", all.candidates, false);
    for (size_t i = 0; i < count && i < PREVIEW_DIALOGS; i++) put_dialog(&dialogs[i], i);
    if (!all.examples)
        puts("\nThere are no agent replies: these logs can be answered, but not learned from.");
}

void cli_inspect_logs(const riposte_logs *logs, bool json) {
    (json ? put_json : put_text)(logs);
}
