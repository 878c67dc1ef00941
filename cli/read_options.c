#include "read_options.h"

enum { MOST_FILES_NOTED = 10 };

const cli_option *cli_read_options(riposte_read_options *options) {
    return cli_keep_options((const cli_option[]){
        CLI_TEXT("format", 0, &options->format, "NAME",
                 "json, table, dstc6, babi or parlai (default: recognised)"),
        CLI_TEXT("encoding", 0, &options->encoding, "NAME",
                 "such as windows-1252 or utf-16 (default: UTF-8)"),
        CLI_TEXT("agent", 0, &options->agents, "LIST",
                 "the agents' roles, names or e-mail domains, such as Ann,@example.com"),
        CLI_TEXT("customer", 0, &options->customers, "LIST", "the same for customers"),
        CLI_TEXT("brand", 0, &options->brand, "HANDLE", "of tweets, read only this account's"),
        CLI_FLAG("verbatim", 0, &options->verbatim, "keep HTML, quoted mail and signature blocks"),
        CLI_TEXT("delimiter", 0, &options->delimiter, "C", "between a table's cells, or \"tab\""),
        CLI_TEXT("date-order", 0, &options->date_order, "ORDER", "dmy or mdy, for 01/02/2024"),
        CLI_TEXT("conversation-column", 0, &options->conversation_column, "NAME",
                 "the ticket or chat; a column is a name, a number from 1, or \"none\""),
        CLI_TEXT("text-column", 0, &options->text_column, "NAME", "the message"),
        CLI_TEXT("role-column", 0, &options->role_column, "NAME", "customer or agent"),
        CLI_TEXT("time-column", 0, &options->time_column, "NAME", "the time or turn number"),
        CLI_TEXT("private-column", 0, &options->private_column, "NAME", "true for a private note"),
        CLI_TEXT("author-column", 0, &options->author_column, "NAME", "the writer's name"),
        CLI_TEXT("question-column", 0, &options->question_column, "NAME",
                 "the customer's text, with one exchange a row"),
        CLI_TEXT("answer-column", 0, &options->answer_column, "NAME", "the agent's text there"),
        {0}});
}

static bool note_file(const riposte_log_file *file) {
    for (size_t i = 0; i < file->warning_count; i++)
        cli_note("%s: %s", file->path, file->warnings[i]);
    const char *list = "";
    for (size_t i = 0; i < file->note_count; i++) {
        const riposte_log_note *note = &file->notes[i];
        if (!note->dropped) continue;
        list = cli_format("%s%s%zu (%s, first at line %u)", list, *list ? ", " : "", note->count,
                          note->reason, note->first_line);
    }
    if (*list) cli_note("%s: dropped %s", file->path, list);
    return *list || file->warning_count;
}

void cli_note_reading(const riposte_logs *logs) {
    size_t count, noted = 0, i = 0;
    const riposte_log_file *files = riposte_logs_files(logs, &count);
    for (; i < count && noted < MOST_FILES_NOTED; i++) noted += note_file(&files[i]);
    if (i < count) cli_note("`riposte inspect` shows the same for the other %zu files", count - i);
}
