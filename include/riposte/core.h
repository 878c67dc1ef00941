/* ---- Errors ---- */

typedef enum {
    RIPOSTE_OK = 0,
    RIPOSTE_BAD_CALL,  /* an option or argument is wrong */
    RIPOSTE_BAD_INPUT, /* a file or dialog is malformed, damaged or past a limit */
    RIPOSTE_IO,        /* a file could not be read or written */
    RIPOSTE_NO_MEMORY,
    RIPOSTE_FAILED, /* the work itself failed, such as training that diverged */
    RIPOSTE_STOPPED /* the progress callback asked to stop before there was a result */
} riposte_status;

typedef struct {
    riposte_status status;
    char message[1024]; /* one line: where, what and the remedy */
} riposte_error;

/* The library's version, such as "0.1.0". */
RIPOSTE_API const char *riposte_version(void);

/* Frees a string that the library handed over. */
RIPOSTE_API void riposte_free(void *text);

/* ---- Dialogs ---- */

typedef enum { RIPOSTE_USER, RIPOSTE_AGENT, RIPOSTE_TOOL } riposte_role;

typedef struct {
    const char *id; /* may be NULL */
    const char *name;
    const char *arguments; /* a JSON object */
} riposte_call;

typedef struct {
    riposte_role role;
    const char *text;          /* never NULL; a tool turn's text is its result */
    const riposte_call *calls; /* the tool calls of an agent turn */
    size_t call_count;
    const char *call_id; /* the call that a tool turn answers, or NULL */
    const char *author;  /* the speaker's name or handle, or NULL */
    bool unlearned;      /* an agent turn that is history, but no example to learn from */
    uint32_t line;       /* in the dialog's file, or 0 */
} riposte_turn;

typedef struct {
    const char *id;
    const char *text;
} riposte_candidate;

/* Callers may fill one themselves: only `turns` and `turn_count` are needed. */
typedef struct {
    const riposte_turn *turns;
    size_t turn_count;
    const char *id;     /* may be NULL */
    const char *thread; /* shared by the branches of one conversation, or NULL */
    const char *file;   /* where it was read, or NULL */
    /* Choices for the agent's next turn. The right one, where known, is the last of `turns`. */
    const riposte_candidate *candidates;
    size_t candidate_count;
} riposte_dialog;

/* A named text, such as a variable and its value. */
typedef struct {
    const char *name;
    const char *value;
} riposte_setting;

/* A named number, such as a measure and its result. */
typedef struct {
    const char *name;
    double value;
} riposte_figure;
