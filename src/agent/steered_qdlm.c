/* QDLM alone on free text: any utterance of the predicted cluster may be the reply, so each cluster
 * keeps the few that share the most with the others. */
#include "agent/steered.h"
#include "base/stored.h"
#include "metrics/mbr.h"
#include "retrieve/archive.h"
#include "text/privacy.h"

#include <stdlib.h>

enum { COMPARED_TURNS = 128, KEPT_TURNS = 3 };

typedef struct {
    rp_flow flow;
    const char **replies, **sources; /* cluster after cluster, the most typical first */
    const uint32_t *clusters;
    size_t count;
} text_qdlm;

typedef struct {
    rp_pool *pool;
    const rp_style *style;
    RP_ARRAY(const char *) replies, sources;
    RP_ARRAY(uint32_t) clusters;
} selection;

static int by_cluster(const void *left, const void *right) {
    const rp_flow_member *a = left, *b = right;
    if (a->cluster.index != b->cluster.index) return a->cluster.index < b->cluster.index ? -1 : 1;
    if (a->dialog != b->dialog) return a->dialog < b->dialog ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

static riposte_status keep(selection *kept, const rp_flow_member *member, riposte_error *error) {
    rp_example example = {member->dialog, (size_t)(member->turn - member->dialog->turns)};
    const char *source = rp_example_source(kept->pool, example);
    RP_NEED(source);
    RP_PUSH(kept->pool, kept->replies, member->turn->text);
    RP_PUSH(kept->pool, kept->sources, source);
    RP_PUSH(kept->pool, kept->clusters, member->cluster.index);
    return RIPOSTE_OK;
}

static riposte_status keep_typical(selection *kept, const rp_flow_member *members, size_t total,
                                   riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = RP_MIN(total, (size_t)COMPARED_TURNS);
    rp_sentence sentences[COMPARED_TURNS];
    double expected[COMPARED_TURNS];
    rp_scored order[COMPARED_TURNS];
    rp_lexicon words = {0};
    for (size_t i = 0; i < count; i++) {
        rp_spans tokens = {0};
        RP_TRY(rp_style_split(kept->style, &scratch, members[i * total / count].turn->text, &tokens,
                              error));
        RP_TRY(rp_sentence_of_words(&scratch, &words, tokens.items, tokens.count, &sentences[i],
                                    error));
    }
    rp_sentences all = {sentences, count};
    RP_TRY(rp_mbr_expected_bleu(all, all, NULL, expected, error));
    for (size_t i = 0; i < count; i++) {
        bool finishes;
        RP_TRY(rp_privacy_always_finishes(members[i * total / count].turn->text, &finishes, error));
        order[i] = (rp_scored){(float)expected[i] + (float)finishes, (uint32_t)i};
    }
    rp_sort_scored(order, count);
    rp_numbering seen = {0};
    for (size_t i = 0; i < count && seen.keys.count < KEPT_TURNS; i++) {
        rp_sentence sentence = sentences[order[i].index];
        uint32_t known = (uint32_t)seen.keys.count, number;
        if (!sentence.count) continue;
        RP_TRY(rp_numbering_add(&scratch, &seen,
                                rp_hash(sentence.ids, sentence.count * sizeof *sentence.ids),
                                &number, error));
        if (number == known) RP_TRY(keep(kept, &members[order[i].index * total / count], error));
    }
    return RIPOSTE_OK;
}

static riposte_status train(const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    RP_SCOPED_POOL(pool);
    if (training->from)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "clusters cannot be extended; train on the old and the new "
                       "logs together, without --from");
    rp_flow_members members = {0};
    selection kept = {&pool, training->style};
    RP_TRY(rp_text_flow_train(training, out, &pool, &members, error));
    if (members.items) qsort(members.items, members.count, sizeof *members.items, by_cluster);
    for (size_t first = 0, end = 0; members.items && first < members.count; first = end) {
        uint32_t cluster = members.items[first].cluster.index;
        while (end < members.count && members.items[end].cluster.index == cluster) end++;
        RP_TRY(keep_typical(&kept, members.items + first, end - first, error));
    }
    RP_TRY(rp_section_put_strings(out, "replies", kept.replies.items, kept.replies.count, error));
    RP_TRY(rp_section_put_strings(out, "sources", kept.sources.items, kept.sources.count, error));
    return rp_put_vector(out, "clusters", RP_U32, kept.clusters.items, kept.clusters.count, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    text_qdlm *self;
    size_t sources;
    RP_NEW(in->store->pool, self, 1);
    RP_TRY(rp_text_flow_load(in, style, &self->flow, error));
    RP_TRY(rp_section_get_strings(in, "replies", &self->replies, &self->count, error));
    RP_TRY(rp_section_get_strings(in, "sources", &self->sources, &sources, error));
    if (sources != self->count) return RP_DAMAGED(in, "sources");
    *model = self;
    return rp_get_indices(in, "clusters", self->count, self->flow.ngrams.classes, &self->clusters,
                          error);
}

static riposte_status answer_one(const text_qdlm *self, const rp_request *request,
                                 const riposte_dialog *context, riposte_answer *answer,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_flow_forecast forecast;
    rp_best best = {.limit = (size_t)request->options->count};
    RP_NEW(&scratch, best.items, best.limit);
    RP_TRY(rp_flow_predict(&self->flow, &scratch, context, &forecast, error));
    /* A cluster's later turns say much the same as its first, so they count for less. */
    for (uint32_t i = 0, place = 0; i < self->count; i++) {
        place = i && self->clusters[i] == self->clusters[i - 1] ? place + 1 : 0;
        rp_best_offer(&best, logf(forecast.probabilities[self->clusters[i]]) - 2 * (float)place, i);
    }
    rp_sort_scored(best.items, best.count);
    float fit = forecast.turn_count ? forecast.clusters[forecast.turn_count - 1].score : 1;
    RP_NEW(request->pool, answer->replies, best.count);
    for (const rp_scored *item = best.items; item < best.items + best.count; item++)
        answer->replies[answer->reply_count++] =
            (riposte_reply){self->replies[item->index], NULL, expf(item->score) * fit, item->score,
                            self->sources[item->index]};
    if (request->options->explain)
        RP_NEED(answer->explanation =
                    rp_json_text(request->pool,
                                 rp_json_keep(&scratch, rp_flow_explain(&self->flow, &forecast))));
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    (void)scratch;
    for (size_t i = 0; i < request->contexts.count; i++)
        RP_TRY(answer_one(model, request, &request->contexts.items[i], &answers[i], error));
    return RIPOSTE_OK;
}

/* A candidate is one of its cluster's many wordings, so a large cluster is no advantage. */
static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    (void)scratch;
    for (size_t d = 0, at = 0; d < request->contexts.count; d++)
        for (size_t i = 0; i < request->contexts.items[d].candidate_count; i++) scores[at++] = 0;
    return rp_text_flow_score(&((const text_qdlm *)model)->flow, request->contexts, 1, scores,
                              error);
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const text_qdlm *self = model;
    RP_NEED(json_object_update_new(
                description, json_pack("{s:o, s:I}", "clusters", json_deep_copy(self->flow.facts),
                                       "replies", (json_int_t)self->count)) == 0);
    return RIPOSTE_OK;
}

const rp_system rp_text_qdlm_system = {"qdlm-text",         .free_text = true,  .train = train,
                                       .load = load,        .propose = propose, .score = score,
                                       .describe = describe};
