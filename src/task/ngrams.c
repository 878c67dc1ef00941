#include "task/ngrams.h"

#include "base/stored.h"

/* Extends a context by the cluster `depth` back; before the first stands a mark of its own. */
static uint64_t extend(uint64_t context, const uint32_t *before, size_t length, size_t depth) {
    return rp_hash_pair(context, depth < length ? before[length - 1 - depth] : UINT64_MAX);
}

riposte_status rp_ngrams_count(rp_pool *pool, rp_ngram_counts *counts, const uint32_t *before,
                               size_t length, uint32_t next, riposte_error *error) {
    uint64_t key = 0;
    for (size_t depth = 0; depth <= RP_MIN(counts->history, length + 1); depth++) {
        uint32_t context, event;
        RP_TRY(rp_numbering_add(pool, &counts->contexts, key, &context, error));
        RP_TRY(
            rp_numbering_add(pool, &counts->events, (uint64_t)context << 32 | next, &event, error));
        if (event == counts->counts.count) RP_PUSH(pool, counts->counts, 0);
        counts->counts.items[event]++;
        key = extend(key, before, length, depth);
    }
    return RIPOSTE_OK;
}

riposte_status rp_ngrams_save(const rp_ngram_counts *counts, const rp_section *out,
                              riposte_error *error) {
    RP_SCOPED_POOL(pool);
    size_t contexts = counts->contexts.keys.count, events = counts->counts.count;
    const uint64_t *keys = counts->events.keys.items;
    uint32_t *starts, *followers;
    RP_NEW(&pool, starts, contexts + 2);
    RP_NEW(&pool, followers, 2 * events);
    for (size_t i = 0; i < events; i++) starts[(keys[i] >> 32) + 2]++;
    for (size_t i = 2; i < contexts + 2; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < events; i++) {
        size_t at = starts[(keys[i] >> 32) + 1]++;
        followers[2 * at] = (uint32_t)keys[i];
        followers[2 * at + 1] = counts->counts.items[i];
    }
    uint32_t sizes[] = {counts->history, counts->classes};
    RP_TRY(rp_put_vector(out, "sizes", RP_U32, sizes, 2, error));
    RP_TRY(rp_put_keys(out, "contexts", &counts->contexts, error));
    RP_TRY(rp_put_vector(out, "starts", RP_U32, starts, contexts + 1, error));
    return rp_put_vector(out, "followers", RP_U32, followers, 2 * events, error);
}

riposte_status rp_ngrams_load(const rp_section *in, rp_ngrams *model, riposte_error *error) {
    const uint32_t *sizes;
    RP_TRY(rp_get_vector(in, "sizes", RP_U32, 2, &sizes, error));
    *model = (rp_ngrams){.history = sizes[0], .classes = sizes[1]};
    if (model->history > RP_LONGEST_HISTORY || !model->classes) return RP_DAMAGED(in, "sizes");
    RP_TRY(rp_get_keys(in, "contexts", &model->contexts, error));
    size_t contexts = model->contexts.keys.count;
    RP_TRY(rp_get_vector(in, "starts", RP_U32, contexts + 1, &model->starts, error));
    for (size_t i = 0; i < contexts; i++)
        if (model->starts[i] >= model->starts[i + 1]) return RP_DAMAGED(in, "starts");
    size_t events = model->starts[contexts];
    RP_TRY(rp_get_vector(in, "followers", RP_U32, 2 * events, &model->followers, error));
    for (size_t i = 0; i < events; i++)
        if (model->followers[2 * i] >= model->classes) return RP_DAMAGED(in, "followers");
    return RIPOSTE_OK;
}

/* Each kind of follower seen is one vote that the next will be new, and so come from below. */
static void interpolate(const rp_ngrams *model, uint32_t context, float *probabilities) {
    const uint32_t *pairs = model->followers + 2 * (size_t)model->starts[context];
    size_t kinds = model->starts[context + 1] - model->starts[context];
    float total = (float)kinds;
    for (size_t i = 0; i < kinds; i++) total += (float)pairs[2 * i + 1];
    float left = (float)kinds / total;
    for (size_t i = 0; i < model->classes; i++)
        probabilities[i] = RP_MAX(probabilities[i] * left, 1e-20F);
    for (size_t i = 0; i < kinds; i++)
        probabilities[pairs[2 * i]] += (float)pairs[2 * i + 1] / total;
}

size_t rp_ngrams_predict(const rp_ngrams *model, const uint32_t *before, size_t length,
                         float *probabilities) {
    for (size_t i = 0; i < model->classes; i++) probabilities[i] = 1.0F / (float)model->classes;
    uint64_t key = 0;
    size_t matched = 0;
    for (size_t depth = 0; depth <= RP_MIN(model->history, length + 1); depth++) {
        uint32_t context = rp_numbering_find(&model->contexts, key);
        if (context == RP_ABSENT) break;
        interpolate(model, context, probabilities);
        matched = RP_MIN(depth, length);
        key = extend(key, before, length, depth);
    }
    return matched;
}
