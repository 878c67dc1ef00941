/* ---- Models and replies ---- */

/* Read-only once opened: any number of threads may share one. */
typedef struct riposte_model riposte_model;

RIPOSTE_API riposte_status riposte_model_open(const char *path, riposte_model **model,
                                              riposte_error *error);
RIPOSTE_API void riposte_model_free(riposte_model *model);

/* Whether the file begins as a model does. */
RIPOSTE_API bool riposte_is_model(const char *path);

/* What the model holds, as a JSON object. Free it with riposte_free. */
RIPOSTE_API riposte_status riposte_model_describe(const riposte_model *model, char **json,
                                                  riposte_error *error);

/* One caller's working memory over one or more models, which must outlive it. Several models are
 * combined by minimum Bayes risk. Use an agent from one thread at a time. */
typedef struct riposte_agent riposte_agent;

RIPOSTE_API riposte_status riposte_agent_open(const riposte_model *const *models, size_t count,
                                              riposte_agent **agent, riposte_error *error);
RIPOSTE_API void riposte_agent_free(riposte_agent *agent);

enum { RIPOSTE_MOST_REPLIES = 1000, RIPOSTE_MOST_BEAM = 1000, RIPOSTE_MOST_WORDS = 1000 };

/* Start from RIPOSTE_REPLY_DEFAULTS. A count of 0 or a NAN leaves the choice to the model. */
typedef struct {
    int count; /* replies wanted for each dialog; there may be fewer */
    int beam;
    int max_words;
    float word_bonus;  /* added to a reply's log-probability for each word */
    float temperature; /* above 0, generators sample instead of searching */
    uint64_t seed;
    float min_confidence; /* hand off below this */

    const riposte_setting *variables; /* values for placeholders, such as "name" */
    size_t variable_count;
    const char *const *blocked; /* replies that hold one of these texts are never offered */
    size_t blocked_count;
    const riposte_setting
        *required; /* slots that training never saw, each with its question or NULL */
    size_t required_count;
    const char *const *tools; /* the only tools that may be called; NULL allows all */
    size_t tool_count;

    bool explain;
    int threads; /* 0: all cores */
} riposte_reply_options;

#define RIPOSTE_REPLY_DEFAULTS                                                                     \
    { .count = 1, .word_bonus = NAN, .seed = 1 }

typedef struct {
    const char *text;         /* never NULL */
    const riposte_call *call; /* or NULL */
    double confidence;        /* 0 to 1 */
    double score;             /* the system's own, on a logarithmic scale; higher is better */
    const char *source;       /* where the reply came from */
} riposte_reply;

typedef struct {
    riposte_reply *replies; /* best first, even on a hand-off */
    size_t reply_count;
    bool handoff;            /* a person should take this turn */
    const char *explanation; /* a JSON object where `explain` was set, or NULL */
} riposte_answer;

/* Gives the next agent turn of each dialog. A closing agent turn is withheld. The answers, one for
 * each dialog, live until the agent next replies or is freed. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_agent_reply(riposte_agent *agent, const riposte_dialog *dialogs,
                                               size_t count, const riposte_reply_options *options,
                                               const riposte_answer **answers,
                                               riposte_error *error);

/* Scores each dialog's candidates as its next agent turn; higher is better. A closing agent turn is
 * withheld. `scores` gets one number for each candidate, dialog after dialog. */
RIPOSTE_API riposte_status riposte_agent_rank(riposte_agent *agent, const riposte_dialog *dialogs,
                                              size_t count, const riposte_reply_options *options,
                                              double *scores, riposte_error *error);

/* Adds a knowledge base for riposte_agent_run_call, in place of the one that training saw. */
RIPOSTE_API riposte_status riposte_agent_add_knowledge(riposte_agent *agent, const char *path,
                                                       riposte_error *error);

/* Answers a task model's call from its knowledge base. `result` is the text for the tool turn, or
 * NULL where the caller must run the call. It lives until the agent runs another. */
RIPOSTE_API riposte_status riposte_agent_run_call(riposte_agent *agent, const riposte_call *call,
                                                  const char **result, riposte_error *error);

/* Whether the logs have the agent speak again after this reply, without waiting for the user. */
RIPOSTE_API bool riposte_agent_keeps_turn(const riposte_agent *agent, const riposte_reply *reply);
