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
