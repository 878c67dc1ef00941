/* ---- Logs ---- */

typedef struct riposte_logs riposte_logs;

/* Zero means "work it out from the file". */
typedef struct {
    const char *encoding; /* default: UTF-8 */
} riposte_read_options;

/* Reads files of any supported format, plain or gzip; "-" is standard input. `options` may be NULL.
 */
RIPOSTE_API riposte_status riposte_logs_read(const char *const *paths, size_t path_count,
                                             const riposte_read_options *options,
                                             riposte_logs **logs, riposte_error *error);
RIPOSTE_API void riposte_logs_free(riposte_logs *logs);

/* The dialogs, in the files' order. They live as long as `logs`. */
RIPOSTE_API const riposte_dialog *riposte_logs_dialogs(const riposte_logs *logs, size_t *count);
