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
 * `pretokenized`, the sizes, `epochs`, `batch`, `threads`, `seed` and `progress`. */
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
