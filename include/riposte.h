/*
 * libriposte: learns a support agent from conversation logs.
 *
 * The library never prints or exits. A call that can fail returns a status and fills the caller's
 * riposte_error. All text is UTF-8.
 */
#ifndef RIPOSTE_H
#define RIPOSTE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RIPOSTE_API __attribute__((visibility("default")))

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

/* ---- Several processes ---- */

typedef enum { RIPOSTE_SUM_FLOATS, RIPOSTE_SUM_DOUBLES, RIPOSTE_OR_BYTES } riposte_reduction;

/* Processes, or ranks, that make the same calls with the same options, as under MPI. */
typedef struct {
    int rank, size;
    /* Combines `count` elements over all ranks, in place, as MPI_Allreduce does. Any thread may
     * call it, one at a time. A rank whose call of the library fails must end the others' wait. */
    riposte_status (*reduce)(void *user, riposte_reduction kind, void *data, size_t count,
                             riposte_error *error);
    void *user;
} riposte_team;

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
    /* Keep only this rank's run of the dialogs. Each file is listed by the rank that it starts on.
     */
    const riposte_team *share;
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

/* The same for one JSON record that the caller has already parsed, with Jansson. */
struct json_t;
RIPOSTE_API riposte_status riposte_logs_from_json(const struct json_t *record,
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

/* ---- Training ---- */

typedef enum {
    RIPOSTE_SYSTEM_AUTO,
    RIPOSTE_SYSTEM_LSTM,
    RIPOSTE_SYSTEM_BLSTM,
    RIPOSTE_SYSTEM_HRED,
    RIPOSTE_SYSTEM_BASELINE,
    RIPOSTE_SYSTEM_EXAMPLES,
    RIPOSTE_SYSTEM_QDLM,
    RIPOSTE_SYSTEM_FFNN,
    RIPOSTE_SYSTEM_MEMNET
} riposte_system;

typedef enum {
    RIPOSTE_PROGRESS_STEP,  /* work is under way */
    RIPOSTE_PROGRESS_EPOCH, /* an epoch has ended */
    RIPOSTE_PROGRESS_NOTICE /* `notice` is for the user */
} riposte_progress_kind;

typedef struct {
    riposte_progress_kind kind;
    const char *stage; /* what is being learned, such as "lstm" */
    int epoch;         /* from 1 */
    int epochs;
    double fraction; /* of this epoch */
    double words_per_s;
    double train_s;                /* spent on training steps since this stage began */
    const riposte_figure *figures; /* such as "loss" and "dev_perplexity" */
    size_t figure_count;
    const char *notice;
} riposte_progress;

enum { RIPOSTE_MOST_THREADS = 1024 };

/* What a thread count of 0 means: the cores that this process may use, within OMP_NUM_THREADS and a
 * container's CPU quota. */
RIPOSTE_API int riposte_core_count(void);

/* Returns false to stop. Training then keeps the best model so far. */
typedef bool (*riposte_progress_fn)(const riposte_progress *progress, void *user);

/* Start from RIPOSTE_TRAIN_DEFAULTS. A count of 0 or a NAN leaves the choice to the recipe. */
typedef struct {
    riposte_system system;
    bool paper_recipe; /* the papers' sizes and settings, not the best that we know */
    bool pretokenized; /* split on spaces; mask and restore nothing */

    const riposte_dialog *dev; /* NULL: whole conversations are set aside */
    size_t dev_count;
    const char *const *knowledge_files;
    size_t knowledge_file_count;
    const char *const *kept; /* the team's own terms, links and numbers: never masked */
    size_t kept_count;

    const char *from; /* a model file to go on from */
    bool resume;      /* continue from the checkpoint beside the model */

    int epochs;
    int patience;   /* epochs without a better dev result before stopping */
    int batch;      /* over all ranks */
    int accumulate; /* batches summed into one update */
    int vocabulary;
    int layers;
    int cells;
    int embedding;
    float dropout;
    float learning_rate;

    bool adversarial;        /* needs `from` */
    float similarity_weight; /* of the cosine reward */
    bool examples_first;     /* put example-based selection in front of the generator */
    bool steer;              /* rerank the generator's replies by the quantized-dialog model */
    int history;             /* clusters that the quantized-dialog model looks back */
    int clusters;            /* for k-means over free text */

    int threads; /* 0: all cores */
    uint64_t seed;
    riposte_progress_fn progress;
    void *progress_user;

    /* Or NULL. Each rank gives its run of the dialogs, and all of `dev`. The first one writes. */
    const riposte_team *team;
} riposte_train_options;

#define RIPOSTE_TRAIN_DEFAULTS                                                                     \
    { .dropout = NAN, .learning_rate = NAN, .similarity_weight = NAN, .seed = 1 }

/* Learns a model and writes it to `path`. A file there is replaced once the new one is whole.
 * Checkpoints go to `path` with ".checkpoint" added. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_train(const riposte_dialog *dialogs, size_t count,
                                         const riposte_train_options *options, const char *path,
                                         riposte_error *error);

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

    bool live; /* "tomorrow" counts from the clock, not from the time of the logs */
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

/* ---- Word vectors ---- */

/* Start from RIPOSTE_VECTOR_DEFAULTS. */
typedef struct {
    int dimensions;
    int window;        /* the most words on each side that count as a word's neighbours */
    int epochs;        /* 0: 5, or more for small logs */
    int least_count;   /* rarer words get no vector; 0: 5, or fewer for small logs */
    float subsampling; /* words with more than about this share of the text are thinned; 0: none */
    bool pretokenized; /* split on spaces; mask nothing */

    int threads; /* 0: all cores */
    uint64_t seed;
    riposte_progress_fn progress;
    void *progress_user;
} riposte_vector_options;

#define RIPOSTE_VECTOR_DEFAULTS                                                                    \
    { .dimensions = 200, .window = 5, .subsampling = 1e-3F, .seed = 1 }

/* Learns word2vec vectors from the masked dialogs and writes them in the usual text format. */
RIPOSTE_API riposte_status riposte_vectors_learn(const riposte_dialog *dialogs, size_t count,
                                                 const riposte_vector_options *options,
                                                 const char *path, riposte_error *error);

/* ---- Measures ---- */

typedef struct {
    const char *const *items;
    size_t count;
} riposte_texts;

/* One system's result. What does not apply, or was not asked for, is NAN. */
typedef struct {
    double value;
    double low, high;           /* its 95% bootstrap interval */
    double gain_low, gain_high; /* the same of its lead over the first system, on paired samples */
    double p;                   /* two-sided, of that lead being 0 */
} riposte_estimate;

typedef struct {
    const char *name;                /* nlg-eval's label only where the figure is comparable */
    const riposte_estimate *systems; /* one for each */
} riposte_measure;

/* A turn of a task that a model got wrong. */
typedef struct {
    size_t system;
    size_t dialog, turn; /* places, from 0 */
    const char *kind;    /* "rank", "reply", "missed_call", "extra_call", "tool" or "arguments" */
    riposte_reply given;
} riposte_mistake;

typedef struct {
    size_t system_count;
    size_t item_count; /* lines or turns measured */
    const riposte_measure *measures;
    size_t measure_count;
    riposte_texts notes; /* for the user: why a measure is missing or misleading */
    const riposte_mistake *mistakes;
    size_t mistake_count;
} riposte_results;

RIPOSTE_API void riposte_results_free(riposte_results *results);

/* Zeroed, it asks for every measure that needs no file, without intervals. */
typedef struct {
    bool no_overlap; /* leave out BLEU, METEOR, ROUGE-L and CIDEr */
    bool no_meteor;
    bool tokenize;           /* split off punctuation and lower-case first, in any script */
    const char *paraphrases; /* METEOR 1.5's paraphrase-en.gz */
    const char *wordnet;     /* the folder with index.noun; NULL: the usual places */
    const char *vectors;     /* a GloVe or word2vec file, for the three embedding measures */
    const char *encoder;     /* from riposte_train_encoder, for skip-thought similarity */
    int resamples;           /* for the intervals; 1000 is usual */
    uint64_t seed;
    int threads; /* 0: all cores */
} riposte_score_options;

/* references[i] holds one or more true replies for item i, and each system has a reply for each
 * item. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_score(const riposte_texts *systems, size_t system_count,
                                         const riposte_texts *references, size_t item_count,
                                         const riposte_score_options *options,
                                         riposte_results **results, riposte_error *error);

/* Learns a skip-thought encoder from the masked dialogs. Of `options`, which may be NULL, it uses
 * `pretokenized`, the sizes, `epochs`, `batch`, `threads`, `seed`, `progress` and `team`. */
RIPOSTE_API riposte_status riposte_train_encoder(const riposte_dialog *dialogs, size_t count,
                                                 const riposte_train_options *options,
                                                 const char *path, riposte_error *error);

/* What a file says of one item. */
typedef struct {
    riposte_texts replies;    /* best first */
    const double *scores;     /* one for each reply, on a logarithmic scale, or NULL */
    riposte_texts references; /* the S_REF lines of a DSTC6 file; otherwise the same as `replies` */
    riposte_texts context;    /* the other lines of a DSTC6 file, as they are */
} riposte_item;

typedef struct {
    const riposte_item *items;
    size_t count;
    bool dstc6; /* it has S_HYP or S_REF lines */
    bool plain; /* each line is an item, as it stands */
} riposte_reply_file;

/* Reads a reply on each line, DSTC6's S_REF and S_HYP lines, an n-best list ("0 ||| text |||
 * score"), or JSON Lines of `reply --json` or of arrays of texts. `encoding` may be NULL. */
RIPOSTE_API riposte_status riposte_reply_file_read(const char *path, const char *encoding,
                                                   riposte_reply_file **file, riposte_error *error);
RIPOSTE_API void riposte_reply_file_free(riposte_reply_file *file);

/* Minimum Bayes risk: each reply's expected sentence BLEU against them all, of which the highest is
 * the one to choose. `weights` says how likely each is, in any unit, or is NULL for all alike.
 * Words are split at spaces, unless `tokenize` is set. */
RIPOSTE_API riposte_status riposte_expected_bleu(riposte_texts replies, const double *weights,
                                                 bool tokenize, double *expected,
                                                 riposte_error *error);

/* ---- Evaluating models ---- */

/* Start from RIPOSTE_EVALUATE_DEFAULTS. */
typedef struct {
    riposte_reply_options reply; /* its `threads` and `seed` serve for everything */
    riposte_score_options score;
    int ranked_turns;         /* for the true reply out of 100; -1: by the models' speed */
    const char *report;       /* an HTML file to write, or NULL */
    const char *const *names; /* of the models, for the report; may be NULL */
    riposte_progress_fn progress;
    void *progress_user;
    const riposte_team *team; /* or NULL; each rank gives all the dialogs, and answers a part */
} riposte_evaluate_options;

#define RIPOSTE_EVALUATE_DEFAULTS                                                                  \
    { .reply = RIPOSTE_REPLY_DEFAULTS, .score.resamples = 1000, .ranked_turns = -1 }

/* Answers each agent turn from the true history, and gives every measure that applies. Of a dialog
 * with candidates, only the last turn counts. Each model is a system of the results; with several,
 * their combination is one more. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_evaluate(const riposte_model *const *models, size_t model_count,
                                            const riposte_dialog *dialogs, size_t dialog_count,
                                            const riposte_evaluate_options *options,
                                            riposte_results **results, riposte_error *error);

#ifdef __cplusplus
}
#endif

#endif
