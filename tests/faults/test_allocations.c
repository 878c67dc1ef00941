/*
 * A failed allocation gives "out of memory" or the right result, and leaks nothing. Each job runs
 * once to list the call paths that allocate, and then again for each failure, at the first or last
 * allocation of a path. RIPOSTE_EVERY_FAULT=1 tries them all; otherwise it is a seeded sample.
 */
#include "base/file.h"
#include "base/random.h"
#include "support/check.h"

#include <errno.h>
#include <execinfo.h>
#include <glob.h>
#include <jansson.h>

enum { SAMPLE = 6, PATH_DEPTH = 5, MOST_PATHS = 1 << 14 };

#define FIXTURES "tests/fixtures/1/"

static struct {
    bool counting, listing;
    bool json_starved, json_failed;
    size_t made, failing; /* allocations, from 1 */
    void *failed_in[PATH_DEPTH + 1];
    struct call_path {
        uint64_t hash;
        size_t ends[2];
    } paths[MOST_PATHS];
} watch;

static void note_path(void) {
    void *frames[PATH_DEPTH + 1] = {0};
    backtrace(frames, RP_COUNT(frames));
    uint64_t hash = rp_hash(frames, sizeof frames);
    size_t at = hash % MOST_PATHS;
    while (watch.paths[at].hash && watch.paths[at].hash != hash) at = (at + 1) % MOST_PATHS;
    if (!watch.paths[at].hash) watch.paths[at] = (struct call_path){hash, {watch.made}};
    else watch.paths[at].ends[1] = watch.made;
}

static bool fails(void) {
    if (!watch.counting) return false;
    watch.made++;
    if (watch.listing) note_path();
    if (watch.made != watch.failing) return false;
    backtrace(watch.failed_in, RP_COUNT(watch.failed_in));
    errno = ENOMEM;
    return true;
}

/* The linker sends the library's calls here. Each is one allocation, whatever it does inside. */
#define WRAP(name, of_json, parameters, ...)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        bool failing = fails(), counting = watch.counting;                                         \
        if (failing && !(of_json)) return NULL;                                                    \
        watch.json_starved = failing;                                                              \
        watch.counting = false;                                                                    \
        void *memory = __real_##name(__VA_ARGS__);                                                 \
        watch.json_starved = false;                                                                \
        watch.counting = counting;                                                                 \
        return memory;                                                                             \
    }

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names.
WRAP(malloc, false, (size_t size), size)
WRAP(calloc, false, (size_t count, size_t size), count, size)
WRAP(realloc, false, (void *old, size_t size), old, size)
WRAP(aligned_alloc, false, (size_t alignment, size_t size), alignment, size)
WRAP(rp_pool_take, false, (rp_pool * pool, size_t count, size_t size), pool, count, size)

/* These fail from their start: they do not survive a failure halfway (see cli/main.c). */
WRAP(json_loads, true, (const char *text, size_t flags, void *fault), text, flags, fault)
WRAP(json_loadb, true, (const char *text, size_t length, size_t flags, void *fault), text, length,
     flags, fault)
WRAP(json_dumps, true, (const json_t *value, size_t flags), value, flags)
// NOLINTEND(bugprone-reserved-identifier)

static void *take_for_json(size_t size) {
    if (!watch.json_starved && !fails()) return __real_malloc(size);
    watch.json_failed = true;
    errno = ENOMEM;
    return NULL;
}

/* A job adds all that it produces to `result`. */
typedef riposte_status job(const char *subject, uint64_t *result, riposte_error *error);

static void add_text(uint64_t *result, const char *text) {
    *result = rp_hash_pair(*result, text ? rp_hash(text, strlen(text)) : 0);
}

static riposte_status run(job *work, const char *subject, size_t failing, uint64_t *result) {
    *result = watch.made = 0;
    watch.failing = failing;
    watch.listing = !failing;
    watch.json_failed = false;
    watch.counting = true;
    test_error = (riposte_error){0};
    riposte_status status = work(subject, result, &test_error);
    watch.counting = false;
    return status;
}

static bool survives(job *work, const char *subject, size_t failing, uint64_t expected) {
    uint64_t result;
    riposte_status status = run(work, subject, failing, &result);
    if (status == RIPOSTE_OK && result == expected) return true;
    if (status == RIPOSTE_NO_MEMORY && strstr(test_error.message, "out of memory")) return true;
    if (status == RIPOSTE_BAD_INPUT && watch.json_failed) return true; /* Jansson names no cause */
    print_error("%s, allocation %zu: %s\n", subject, failing,
                status ? test_error.message : "another result");
    backtrace_symbols_fd(watch.failed_in, RP_COUNT(watch.failed_in), fileno(stderr));
    return false;
}

static int by_size(const void *left, const void *right) {
    size_t first = *(const size_t *)left, second = *(const size_t *)right;
    return (first > second) - (first < second);
}

static bool survives_all(job *work, const char *subject) {
    static size_t points[2 * MOST_PATHS];
    static uint32_t order[2 * MOST_PATHS];
    uint64_t expected;
    memset(watch.paths, 0, sizeof watch.paths);
    ASSERT_OK(run(work, subject, 0, &expected));
    size_t count = 0;
    for (size_t i = 0; i < 2 * MOST_PATHS; i++)
        if ((points[count] = watch.paths[i / 2].ends[i % 2])) count++;
    qsort(points, count, sizeof *points, by_size);
    rp_random_permutation(&(rp_random){1}, order, count);
    REQUIRE(count > SAMPLE);
    if (!getenv("RIPOSTE_EVERY_FAULT")) count = SAMPLE;
    bool sound = true;
    for (size_t i = 0; i < count; i++) sound &= survives(work, subject, points[order[i]], expected);
    print_message("%s: %zu failures\n", subject, count);
    return sound;
}

static void free_logs(void *logs) {
    riposte_logs_free(logs);
}

static void free_model(void *model) {
    riposte_model_free(model);
}

static void free_agent(void *agent) {
    riposte_agent_free(agent);
}

/* The test's own allocations must not fail. */
static void keep(rp_pool *pool, void (*release)(void *), void *object) {
    watch.counting = false;
    REQUIRE(rp_pool_defer(pool, release, object));
    watch.counting = true;
}

static void add_file(uint64_t *result, const char *path) {
    RP_SCOPED_POOL(pool);
    rp_buffer bytes;
    watch.counting = false;
    ASSERT_OK(rp_file_read(&pool, path, SIZE_MAX, &bytes, &test_error));
    *result = rp_hash_pair(*result, rp_hash(bytes.items, bytes.count));
}

static riposte_status read_dialogs(rp_pool *pool, const char *path, const riposte_dialog **dialogs,
                                   size_t *count, riposte_error *error) {
    riposte_logs *logs;
    RP_TRY(riposte_logs_read(&path, 1, NULL, &logs, error));
    keep(pool, free_logs, logs);
    *dialogs = riposte_logs_dialogs(logs, count);
    return RIPOSTE_OK;
}

static riposte_status read_logs(const char *path, uint64_t *result, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const riposte_dialog *dialogs;
    size_t count;
    RP_TRY(read_dialogs(&pool, path, &dialogs, &count, error));
    for (size_t i = 0; i < count; i++)
        for (const riposte_turn *turn = dialogs[i].turns;
             turn < dialogs[i].turns + dialogs[i].turn_count; turn++) {
            add_text(result, turn->text);
            for (size_t j = 0; j < turn->call_count; j++)
                add_text(result, turn->calls[j].arguments);
        }
    return RIPOSTE_OK;
}

/* The logs that a fixture's name begins with; read only once. */
static const riposte_dialog *logs_for(const char *name, const char *ending, size_t *count) {
    static struct {
        char path[64];
        const riposte_dialog *dialogs;
        size_t count;
    } known[8];
    char path[sizeof known->path];
    snprintf(path, sizeof path, FIXTURES "%.*s.%s", (int)strcspn(name, "-"), name, ending);
    size_t at = 0;
    while (known[at].dialogs && strcmp(known[at].path, path) != 0) at++;
    if (!known[at].dialogs) {
        size_t made = watch.made;
        bool listing = watch.listing;
        watch.listing = false;
        ASSERT_OK(
            read_dialogs(test_pool(), path, &known[at].dialogs, &known[at].count, &test_error));
        memcpy(known[at].path, path, sizeof path);
        watch.made = made;
        watch.listing = listing;
    }
    *count = known[at].count;
    return known[at].dialogs;
}

static riposte_status reply(const char *path, uint64_t *result, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t count;
    const riposte_dialog *asked = logs_for(path + strlen(FIXTURES), "questions", &count);
    riposte_model *model;
    RP_TRY(riposte_model_open(path, &model, error));
    keep(&pool, free_model, model);
    char *description;
    RP_TRY(riposte_model_describe(model, &description, error));
    add_text(result, description);
    riposte_free(description);
    riposte_agent *agent;
    RP_TRY(riposte_agent_open((const riposte_model *[]){model}, 1, &agent, error));
    keep(&pool, free_agent, agent);
    static const riposte_candidate candidates[] = {{"1", "one moment"}, {"2", "api_call a b"}};
    riposte_dialog dialogs[8];
    for (size_t i = 0; i < RP_COUNT(dialogs); i++)
        dialogs[i] = (riposte_dialog){asked->turns, RP_MIN(2 * i + 1, asked->turn_count),
                                      .candidates = candidates, 2};
    count = RP_MIN((asked->turn_count + 1) / 2, RP_COUNT(dialogs));
    riposte_reply_options options = {.count = 2, .max_words = 8, .explain = true, .threads = 1};
    const riposte_answer *answers;
    RP_TRY(riposte_agent_reply(agent, dialogs, count, &options, &answers, error));
    for (const riposte_answer *answer = answers; answer < answers + count; answer++) {
        add_text(result, answer->explanation);
        for (const riposte_reply *one = answer->replies;
             one < answer->replies + answer->reply_count; one++) {
            add_text(result, one->text);
            if (one->call) add_text(result, one->call->arguments);
        }
    }
    double scores[2];
    RP_TRY(riposte_agent_rank(agent, dialogs, 1, &options, scores, error));
    *result = rp_hash_pair(*result, rp_hash(scores, sizeof scores));
    return RIPOSTE_OK;
}

static const char *output;

static riposte_status train(const char *name, uint64_t *result, riposte_error *error) {
    static const char *const systems[] = {"auto",     "lstm", "blstm", "hred",  "baseline",
                                          "examples", "qdlm", "ffnn",  "memnet"};
    riposte_train_options options = RIPOSTE_TRAIN_DEFAULTS;
    while (strcmp(systems[options.system], strchr(name, '-') + 1) != 0) options.system++;
    options.epochs = options.layers = options.threads = 1;
    options.cells = options.embedding = 4;
    size_t count;
    const riposte_dialog *dialogs = logs_for(name, "logs", &count);
    RP_TRY(riposte_train(dialogs, RP_MIN(count, (size_t)10), &options, output, error));
    add_file(result, output);
    return RIPOSTE_OK;
}

static riposte_status score(const char *name, uint64_t *result, riposte_error *error) {
    (void)name;
    static const char *const said[] = {"We sent the parcels.", "it is late"};
    static const char *const meant[] = {"we have sent your parcel", "It is late, sorry!"};
    const riposte_texts systems[] = {{said, 2}, {meant, 2}},
                        references[] = {{meant, 2}, {meant + 1, 1}};
    riposte_score_options options = {.tokenize = true,
                                     .vectors = "tests/fuzz/inputs/vectors/glove",
                                     .resamples = 10,
                                     .threads = 1};
    riposte_results *results;
    RP_TRY(riposte_score(systems, 2, references, 2, &options, &results, error));
    for (size_t i = 0; i < results->measure_count; i++)
        *result =
            rp_hash_pair(*result, rp_hash(&results->measures[i].systems->value, sizeof(double)));
    riposte_results_free(results);
    return RIPOSTE_OK;
}

static void check_files(job *work, const char *pattern) {
    glob_t found;
    REQUIRE(glob(pattern, 0, NULL, &found) == 0);
    bool sound = true;
    for (size_t i = 0; i < found.gl_pathc; i++) sound &= survives_all(work, found.gl_pathv[i]);
    globfree(&found);
    assert_true(sound);
}

static void reading_logs(void **state) {
    (void)state;
    check_files(read_logs, "tests/fuzz/inputs/logs/*.*");
}

static void loading_and_replying(void **state) {
    (void)state;
    check_files(reply, FIXTURES "*.model.gz");
}

static void training_and_saving(void **state) {
    (void)state;
    static const char *const names[] = {"desk-auto",     "desk-lstm",  "desk-hred",
                                        "desk-examples", "desk-qdlm",  "clinic-qdlm",
                                        "ferry-qdlm",    "ferry-ffnn", "ferry-memnet"};
    output = scratch_path("model");
    bool sound = true;
    for (size_t i = 0; i < RP_COUNT(names); i++) sound &= survives_all(train, names[i]);
    assert_true(sound);
    assert_int_equal(glob(scratch_path("*.tmp"), 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void scoring(void **state) {
    (void)state;
    assert_true(survives_all(score, "score"));
}

int main(int count, char **arguments) {
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    json_set_alloc_funcs(take_for_json, free);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_logs),
        cmocka_unit_test(loading_and_replying),
        cmocka_unit_test(training_and_saving),
        cmocka_unit_test(scoring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
