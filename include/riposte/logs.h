/* ---- Logs ---- */

typedef struct riposte_logs riposte_logs;

/* Zero means "work it out from the file". */
typedef struct {
    const char *format;   /* json, table, dstc6, babi or parlai */
    const char *encoding; /* default: UTF-8 */
    /* Comma-separated roles, names or e-mail domains (@example.com). Where one list is given,
     * speakers that are not recognised belong to the other side. */
    const char *agents, *customers;
    const char *brand;      /* of tweets, keep only this account's threads */
    const char *delimiter;  /* of a table: one character, or "tab" */
    const char *date_order; /* "dmy" or "mdy", for dates such as 01/02/2024 */
    /* A table's columns: a name, a number from 1, or "none". */
    const char *conversation_column, *text_column, *role_column, *time_column, *private_column,
        *author_column, *question_column, *answer_column;
    bool verbatim; /* keep HTML, quoted mail and signature blocks */
} riposte_read_options;

/* Reads files of any supported format, plain or gzip. "-" is standard input, and a folder stands
 * for all the files in it. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_logs_read(const char *const *paths, size_t path_count,
                                             const riposte_read_options *options,
                                             riposte_logs **logs, riposte_error *error);

/* The same for the content of one plain file; messages call it `name`. With a NULL name they give
 * neither file nor line. */
RIPOSTE_API riposte_status riposte_logs_parse(const char *name, const void *bytes, size_t length,
                                              const riposte_read_options *options,
                                              riposte_logs **logs, riposte_error *error);

RIPOSTE_API void riposte_logs_free(riposte_logs *logs);

/* The dialogs, in the files' order. They live as long as `logs`. */
RIPOSTE_API const riposte_dialog *riposte_logs_dialogs(const riposte_logs *logs, size_t *count);

/* Rows or messages that were left out, or changed, for one reason. */
typedef struct {
    const char *reason; /* such as "private note" */
    bool dropped;       /* else kept, with the change that `reason` names */
    size_t count;
    uint32_t first_line;
} riposte_log_note;

/* What was understood of one file. */
typedef struct {
    const char *path;
    const char *format; /* in words, such as "chat JSON" */
    bool task_corpus;   /* bAbI or DSTC6 track 1: already tokens, with no real customers */
    size_t first_dialog, dialog_count;
    const riposte_setting *choices; /* such as "text column" and "body" */
    size_t choice_count;
    const char *const *warnings; /* guesses that the user should check, one line each */
    size_t warning_count;
    const riposte_log_note *notes;
    size_t note_count;
} riposte_log_file;

RIPOSTE_API const riposte_log_file *riposte_logs_files(const riposte_logs *logs, size_t *count);
