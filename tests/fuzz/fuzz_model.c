/* A damaged model is refused, or else describes itself, replies and ranks in well-formed text.
 * An input is the name of a fixture on one line, and then lines of damage (damage.h). Any other
 * input is a whole file, whose checksum is made to fit. */
#include "agent/model.h"
#include "fuzz/damage.h"
#include "fuzz/target.h"

#include <glob.h>
#include <inttypes.h>

#define FOLDER "tests/fixtures/1/"

typedef struct {
    const char *name; /* with a line break */
    rp_section root;
    riposte_dialog asked[2];
} fixture;

static RP_ARRAY(fixture) fixtures;

static void free_logs(void *logs) {
    riposte_logs_free(logs);
}

static riposte_status add_fixture(rp_pool *pool, const char *path, riposte_error *error) {
    static const riposte_candidate candidates[] = {{"1", "how about x"}, {"2", "api_call a b"}};
    const char *name = path + strlen(FOLDER);
    fixture added = {rp_pool_format(pool, "%.*s\n", (int)strcspn(name, "."), name)};
    RP_TRY(rp_store_read(pool, path, &added.root, error));
    path = rp_pool_format(pool, FOLDER "%.*s.questions", (int)strcspn(name, "-"), name);
    riposte_logs *logs;
    RP_TRY(riposte_logs_read(&path, 1, NULL, &logs, error));
    RP_NEED(rp_pool_defer(pool, free_logs, logs));
    size_t count;
    const riposte_dialog *dialogs = riposte_logs_dialogs(logs, &count);
    for (size_t i = 0; i < RP_COUNT(added.asked); i++)
        added.asked[i] = (riposte_dialog){dialogs[i].turns, dialogs[i].turn_count,
                                          .candidates = candidates, RP_COUNT(candidates)};
    RP_PUSH(pool, fixtures, added);
    return RIPOSTE_OK;
}

static const fixture *fixture_named(const char *input) {
    glob_t found;
    if (!fixtures.count) {
        PROMISE(glob(FOLDER "*.model.gz", 0, NULL, &found) == 0);
        for (size_t i = 0; i < found.gl_pathc; i++)
            PROMISE(add_fixture(test_pool(), found.gl_pathv[i], NULL) == RIPOSTE_OK);
        globfree(&found);
    }
    for (size_t i = 0; i < fixtures.count; i++)
        if (strncmp(input, fixtures.items[i].name, strlen(fixtures.items[i].name)) == 0)
            return &fixtures.items[i];
    return NULL;
}

static void check_reply(riposte_agent *agent, const riposte_reply *reply) {
    PROMISE(reply->text && reply->confidence >= 0 && reply->confidence <= 1);
    riposte_agent_keeps_turn(agent, reply);
    const char *result;
    if (reply->call) riposte_agent_run_call(agent, reply->call, &result, NULL);
}

/* The input's hash chooses how much of each dialog is asked, and how. */
static void use(const riposte_model *model, const fixture *source, uint64_t hash) {
    char *description;
    if (riposte_model_describe(model, &description, NULL) == RIPOSTE_OK) riposte_free(description);
    riposte_agent *agent;
    PROMISE(riposte_agent_open(&model, 1, &agent, NULL) == RIPOSTE_OK);
    riposte_dialog asked = source->asked[hash & 1];
    asked.turn_count = 1 + (hash >> 8) % asked.turn_count;
    riposte_reply_options options = {.count = 2,
                                     .beam = 2,
                                     .max_words = 8,
                                     .word_bonus = NAN,
                                     .temperature = (hash & 6) == 0,
                                     .explain = hash & 8,
                                     .threads = 1};
    const riposte_answer *answer;
    if (riposte_agent_reply(agent, &asked, 1, &options, &answer, NULL) == RIPOSTE_OK)
        for (size_t i = 0; i < answer->reply_count; i++) check_reply(agent, &answer->replies[i]);
    double scores[2];
    if ((hash & 48) == 0) riposte_agent_rank(agent, &asked, 1, &options, scores, NULL);
    riposte_agent_free(agent);
}

static void open_whole_file(char *bytes, size_t length) {
    enum { DIGITS_AT = 37, CHECKED_FROM = DIGITS_AT + 16 };
    if (length < CHECKED_FROM) return;
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64,
             rp_hash(bytes + CHECKED_FROM, length - CHECKED_FROM));
    memcpy(bytes + DIGITS_AT, digits, CHECKED_FROM - DIGITS_AT);
    riposte_error error;
    riposte_model *model;
    is_accepted(riposte_model_open(as_file("model", bytes, length), &model, &error), &error);
    riposte_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    RP_SCOPED_POOL(pool);
    char *input = rp_pool_copy(&pool, (const char *)bytes, length);
    const fixture *source = fixture_named(input);
    if (!source) {
        open_whole_file(input, length);
        return 0;
    }
    riposte_error error;
    riposte_model model = {0};
    model.root = damaged_copy(&model.pool, source->root.store, input);
    if (is_accepted(rp_model_load(&model, &error), &error))
        use(&model, source, rp_hash(bytes, length));
    rp_pool_free(&model.pool);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

/* Adds a line of damage, or starts afresh on any fixture. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    RP_SCOPED_POOL(pool);
    rp_random random = {seed};
    const char *input = rp_pool_copy(&pool, (const char *)bytes, length);
    const fixture *source = fixture_named(input);
    if (!source && seed % 8) return LLVMFuzzerMutate(bytes, length, room);
    if (!source || seed % 2) {
        source = &fixtures.items[rp_random_below(&random, (uint32_t)fixtures.count)];
        input = source->name;
    }
    input =
        rp_pool_format(&pool, "%s%s\n", input, random_damage(&pool, source->root.store, &random));
    length = RP_MIN(strlen(input), room);
    memcpy(bytes, input, length);
    return length;
}
