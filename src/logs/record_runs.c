#include "logs/record_runs.h"

#include "base/threads.h"

typedef struct {
    rp_span text;
    json_t *value;
} record;

typedef RP_ARRAY(record) batch;

typedef struct {
    const rp_record_walk *walk;
    batch parsed, found;
    ptrdiff_t batch_bytes; /* grows, since the threads wait for each other after each batch */
    bool broken;           /* a record did not parse */
} run;

riposte_status rp_visit_parsed(const rp_record_walk *walk, json_t *value, size_t length,
                               riposte_error *error) {
    walk->source->place = walk->source->line;
    rp_source_skip(walk->source, length);
    rp_source_release(walk->source);
    riposte_status status = walk->visit(walk->user, value, error);
    json_decref(value);
    return status;
}

/* Of the object or array at `start`, if it is valid JSON, which only the parser judges; else any.
 */
static size_t bracketed_length(const char *start) {
    size_t depth = 0;
    for (const char *at = start; *(at += strcspn(at, "\"{}[]")); at++) {
        if (*at == '{' || *at == '[') depth++;
        else if (*at != '"' && !--depth) return (size_t)(at + 1 - start);
        if (*at != '"') continue;
        for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];) at += 2;
        if (*at != '"') break;
    }
    return SIZE_MAX;
}

/* Where the record after the one that ends at `end` would start, or NULL. */
static const char *past_separator(const char *end, bool in_array) {
    static const char blanks[] = " \t\n";
    if (in_array) end += strspn(end, blanks);
    if (*end == ',') end++;
    else if (in_array) return NULL;
    return end + strspn(end, blanks);
}

/* `next` becomes NULL at the end of the run. */
static riposte_status find_batch(rp_pool *pool, run *self, bool in_array, const char **next,
                                 riposte_error *error) {
    bool takes_arrays = in_array || !self->walk->open_arrays;
    for (const char *first = *next; *next && *next - first < self->batch_bytes;) {
        const char *at = *next;
        size_t length =
            *at == '{' || (*at == '[' && takes_arrays) ? bracketed_length(at) : SIZE_MAX;
        *next = NULL;
        if (length > RP_MOST_RECORD_BYTES) break;
        RP_PUSH(pool, self->found, (record){{at, length}});
        *next = past_separator(at + length, in_array);
    }
    return RIPOSTE_OK;
}

static riposte_status visit_batch(run *self, riposte_error *error) {
    rp_source *source = self->walk->source;
    for (size_t i = 0; i < self->parsed.count; i++) {
        record one = self->parsed.items[i];
        if ((self->broken = !one.value)) break;
        self->parsed.items[i].value = NULL;
        rp_source_skip(source, (size_t)(one.text.text - source->at));
        RP_TRY(rp_visit_parsed(self->walk, one.value, one.text.length, error));
    }
    return RIPOSTE_OK;
}

/* The first piece of work is to visit the earlier batch; each other parses a record. */
static riposte_status do_piece(void *job, int thread, size_t piece, size_t end,
                               riposte_error *error) {
    (void)thread, (void)end;
    run *self = job;
    if (!piece) return visit_batch(self, error);
    record *one = &self->found.items[piece - 1];
    one->value = json_loadb(one->text.text, one->text.length, 0, NULL);
    return RIPOSTE_OK;
}

static void release_values(run *self) {
    for (size_t i = 0; i < self->parsed.count; i++) json_decref(self->parsed.items[i].value);
    for (size_t i = 0; i < self->found.count; i++) json_decref(self->found.items[i].value);
}

riposte_status rp_visit_run(const rp_record_walk *walk, bool in_array, riposte_error *error) {
    enum { LEAST_SHARED = 8, MOST_BATCH_BYTES = 1 << 20 };
    RP_SCOPED_POOL(scratch);
    __attribute__((cleanup(release_values))) run self = {walk, .batch_bytes = RP_RUN_BATCH_BYTES};
    for (const char *next = walk->source->at; next || self.parsed.count;) {
        RP_TRY(find_batch(&scratch, &self, in_array, &next, error));
        int threads = next || self.found.count >= LEAST_SHARED ? walk->threads : 1;
        RP_TRY(rp_share_work(do_piece, &self, 1 + self.found.count, 1, threads, error));
        if (self.broken) break;
        self.batch_bytes = RP_MIN(2 * self.batch_bytes, (ptrdiff_t)MOST_BATCH_BYTES);
        batch visited = self.parsed;
        self.parsed = self.found;
        self.found = (batch){visited.items, 0, visited.capacity};
    }
    return RIPOSTE_OK;
}
