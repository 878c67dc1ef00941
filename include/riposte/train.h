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
    int patience; /* epochs without a better dev result before stopping */
    int batch;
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
} riposte_train_options;

#define RIPOSTE_TRAIN_DEFAULTS                                                                     \
    { .dropout = NAN, .learning_rate = NAN, .similarity_weight = NAN, .seed = 1 }

/* Learns a model and writes it to `path`. A file there is replaced once the new one is whole.
 * Checkpoints go to `path` with ".checkpoint" added. `options` may be NULL. */
RIPOSTE_API riposte_status riposte_train(const riposte_dialog *dialogs, size_t count,
                                         const riposte_train_options *options, const char *path,
                                         riposte_error *error);
