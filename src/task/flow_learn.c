#include "base/random.h"
#include "base/threads.h"
#include "nn/kmeans.h"
#include "task/flow.h"

/* Centres are found from a sample, so only its vectors are ever held. */
enum { SAMPLED_FOR_EACH_CLUSTER = 128, TEXTS_AT_ONCE = 256 };

typedef struct {
    rp_pool *pool;
    const rp_training *training;
    rp_flow flow;
    rp_compute *compute;
    /* For the training dialogs and then the dev ones: where each begins, and each turn's cluster.
     */
    size_t *starts, dialog_count;
    rp_scored *clusters;
    uint32_t *symbols;
} learner;

static const riposte_dialog *dialog_at(const learner *state, size_t i) {
    rp_dialogs train = state->training->train;
    return i < train.count ? &train.items[i] : &state->training->dev.items[i - train.count];
}

/* One speaker's turns. */
typedef struct {
    const rp_flow *flow;
    riposte_role speaker;
    RP_ARRAY(const char *) texts;
    RP_ARRAY(size_t) places;
    size_t taught; /* the first so many are of the training dialogs */
    const char **sampled;
    rp_matrix vectors; /* of those */
    rp_scored *nearest;
} speech;

static riposte_status collect(const learner *state, rp_pool *pool, speech *said,
                              riposte_error *error) {
    for (size_t d = 0; d < state->dialog_count; d++) {
        const riposte_dialog *dialog = dialog_at(state, d);
        for (size_t t = 0; t < dialog->turn_count; t++) {
            if ((dialog->turns[t].role == RIPOSTE_AGENT) != (said->speaker == RIPOSTE_AGENT))
                continue;
            RP_PUSH(pool, said->texts, dialog->turns[t].text);
            RP_PUSH(pool, said->places, state->starts[d] + t);
            said->taught += d < state->training->train.count;
        }
    }
    return RIPOSTE_OK;
}

static riposte_status encode_some(void *job, int thread, size_t first, size_t end,
                                  riposte_error *error) {
    (void)thread;
    const speech *said = job;
    const rp_sentence_encoder *encoder = &said->flow->encoder;
    return encoder->encode(encoder->model, said->sampled + first, end - first,
                           said->vectors.data + first * encoder->width, error);
}

static riposte_status quantize_some(void *job, int thread, size_t first, size_t end,
                                    riposte_error *error) {
    (void)thread;
    const speech *said = job;
    return rp_flow_quantize(said->flow, said->speaker, said->texts.items + first, end - first,
                            said->nearest + first, error);
}

/* Each pair of clusters must be seen often enough to count, and small logs still have many topics.
 */
static int usual_clusters(size_t turns) {
    double count = fmax(3 * cbrt((double)turns), fmin((double)turns / 8, 64));
    return (int)fmax(fmin(count, 256), 1);
}

static riposte_status find_centres(learner *state, speech *said, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_train_options *options = state->training->options;
    rp_random random = rp_random_seeded(options->seed, said->speaker);
    int wanted = options->clusters > 0 ? options->clusters : usual_clusters(said->taught);
    size_t count = RP_MIN(said->taught, (size_t)wanted * SAMPLED_FOR_EACH_CLUSTER);
    uint32_t *order;
    RP_NEW(&scratch, order, said->taught);
    RP_NEW(&scratch, said->sampled, count);
    rp_random_permutation(&random, order, said->taught);
    for (size_t i = 0; i < count; i++) said->sampled[i] = said->texts.items[order[i]];
    RP_TRY(
        rp_matrix_new(&scratch, (int)count, (int)state->flow.encoder.width, &said->vectors, error));
    RP_TRY(rp_share_work(encode_some, said, count, TEXTS_AT_ONCE, options->threads, error));
    rp_parameter *centres = &state->flow.centres[said->speaker == RIPOSTE_AGENT];
    RP_TRY(rp_kmeans(state->pool, state->compute, said->vectors, wanted, rp_random_next(&random),
                     &centres->value, error));
    return rp_freeze(state->pool, centres, error);
}

static riposte_status quantize(learner *state, riposte_role speaker, const char *name,
                               const rp_section *out, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    speech said = {&state->flow, speaker};
    RP_TRY(collect(state, &scratch, &said, error));
    RP_TRY(find_centres(state, &said, error));
    RP_NEW(&scratch, said.nearest, said.texts.count);
    RP_TRY(rp_share_work(quantize_some, &said, said.texts.count, TEXTS_AT_ONCE,
                         state->training->options->threads, error));
    for (size_t i = 0; i < said.places.count; i++) {
        state->clusters[said.places.items[i]] = said.nearest[i];
        state->symbols[said.places.items[i]] = rp_flow_symbol(speaker, said.nearest[i].index);
    }
    rp_matrix centres = state->flow.centres[speaker == RIPOSTE_AGENT].value;
    return rp_section_put(
        out, name, (rp_stored){RP_F32, (size_t)centres.rows, (size_t)centres.columns, centres.data},
        error);
}

static riposte_status count_ngrams(const learner *state, uint32_t history, const rp_section *out,
                                   riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_ngram_counts counts = {history,
                              (uint32_t)rp_flow_cluster_count(&state->flow, RIPOSTE_AGENT)};
    for (size_t d = 0; d < state->training->train.count; d++) {
        const riposte_dialog *dialog = dialog_at(state, d);
        size_t start = state->starts[d];
        for (size_t t = 0; t < dialog->turn_count; t++)
            if (rp_is_example(&dialog->turns[t]))
                RP_TRY(rp_ngrams_count(&scratch, &counts, state->symbols + start, t,
                                       state->clusters[start + t].index, error));
    }
    return rp_ngrams_save(&counts, out, error);
}

/* Of the dev dialogs' agent clusters; 1 where there are none. */
static double perplexity(const learner *state, rp_ngrams ngrams, uint32_t history,
                         float *probabilities) {
    double loss = 0, count = 0;
    ngrams.history = history;
    for (size_t d = state->training->train.count; d < state->dialog_count; d++) {
        const riposte_dialog *dialog = dialog_at(state, d);
        size_t start = state->starts[d];
        for (size_t t = 0; t < dialog->turn_count; t++) {
            if (!rp_is_example(&dialog->turns[t])) continue;
            rp_ngrams_predict(&ngrams, state->symbols + start, t, probabilities);
            loss -= logf(probabilities[state->clusters[start + t].index]);
            count++;
        }
    }
    return exp(loss / fmax(count, 1));
}

/* Long histories of free text hardly ever come again, so the dev dialogs choose the length. */
static riposte_status model_sequences(const learner *state, const rp_section *out,
                                      riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    int asked = state->training->options->history;
    uint32_t history = asked > 0 ? (uint32_t)asked : RP_USUAL_HISTORY;
    rp_section trial, kept = rp_section_of(out, "ngrams");
    rp_ngrams ngrams;
    float *probabilities;
    RP_TRY(rp_store_create(&scratch, &trial, error));
    RP_TRY(count_ngrams(state, history, &trial, error));
    RP_TRY(rp_ngrams_load(&trial, &ngrams, error));
    RP_NEW(&scratch, probabilities, ngrams.classes);
    double best = perplexity(state, ngrams, history, probabilities);
    for (uint32_t shorter = history - 1; asked <= 0 && shorter > 0; shorter--) {
        double tried = perplexity(state, ngrams, shorter, probabilities);
        if (tried >= best) continue;
        best = tried;
        history = shorter;
    }
    RP_TRY(count_ngrams(state, history, &kept, error));
    json_t *facts = json_pack("{s:i, s:i, s:i}", "user_clusters",
                              (int)rp_flow_cluster_count(&state->flow, RIPOSTE_USER),
                              "agent_clusters", (int)ngrams.classes, "history", (int)history);
    if (state->training->dev.count &&
        json_object_update_new(facts, json_pack("{s:f, s:f}", "cluster_perplexity", best,
                                                "without_history",
                                                perplexity(state, ngrams, 0, probabilities)))) {
        json_decref(facts);
        return RP_OUT_OF_MEMORY;
    }
    return rp_section_put_json(out, "facts", facts, error);
}

static riposte_status list_members(const learner *state, rp_pool *pool, rp_flow_members *members,
                                   riposte_error *error) {
    for (size_t d = 0; d < state->training->train.count; d++) {
        const riposte_dialog *dialog = dialog_at(state, d);
        for (size_t t = 0; t < dialog->turn_count; t++)
            if (rp_is_example(&dialog->turns[t]))
                RP_PUSH(pool, *members,
                        (rp_flow_member){dialog, &dialog->turns[t],
                                         state->clusters[state->starts[d] + t]});
    }
    return RIPOSTE_OK;
}

riposte_status rp_flow_check(const riposte_train_options *options, riposte_error *error) {
    if (options->clusters > RP_MOST_FLOW_CLUSTERS || options->history > RP_LONGEST_HISTORY)
        return RP_FAIL(RIPOSTE_BAD_CALL, "--clusters is at most %d, and --history at most %d",
                       RP_MOST_FLOW_CLUSTERS, RP_LONGEST_HISTORY);
    return RIPOSTE_OK;
}

riposte_status rp_flow_train(const rp_training *training, rp_sentence_encoder encoder,
                             const rp_section *out, rp_pool *pool, rp_flow_members *members,
                             riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const riposte_train_options *options = training->options;
    RP_TRY(rp_flow_check(options, error));
    size_t count = training->train.count + training->dev.count;
    learner state = {&scratch, training, {encoder}, .dialog_count = count};
    RP_TRY(rp_compute_open(&scratch, options->threads, &state.compute, error));
    RP_NEW(&scratch, state.starts, count + 1);
    for (size_t d = 0; d < count; d++)
        state.starts[d + 1] = state.starts[d] + dialog_at(&state, d)->turn_count;
    RP_NEW(&scratch, state.clusters, state.starts[count]);
    RP_NEW(&scratch, state.symbols, state.starts[count]);
    RP_TRY(quantize(&state, RIPOSTE_USER, "user_centres", out, error));
    RP_TRY(quantize(&state, RIPOSTE_AGENT, "agent_centres", out, error));
    RP_TRY(model_sequences(&state, out, error));
    return members ? list_members(&state, pool, members, error) : RIPOSTE_OK;
}
