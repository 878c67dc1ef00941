#include "retrieve/familiarity.h"

#include "retrieve/fit.h"

enum { LIKENESS, COHERENCE, COMMON_LETTERS, COMMON_WORDS, FOLLOWS_UP, SIGNALS };
enum { TURNS_TO_TRUST = 40 };

/* Any English has common words; only the logs' subject makes the letters of long words common too.
 * Length alone is no signal, since short questions are real ones. */
static const float weights[SIGNALS] = {13, 1.2F, 17.5F, -7.2F, 1.5F};

static const float share_handed_off = 0.125F, margin_for_few = 1;

/* How far the message's features point the same way: about 1 for unrelated ones. */
static float coherence(const rp_retriever *retriever, const rp_bag *context) {
    const rp_codes *table = &retriever->table;
    const rp_kernels *dense = table->routines.dense;
    float sum[RP_MOST_WIDTH] = {0}, one[RP_MOST_WIDTH], squares = 1e-6F;
    for (size_t i = 0; i < context->message_end; i++) {
        uint32_t row = rp_numbering_find(&retriever->features, context->features.keys.items[i]);
        if (row == RP_ABSENT) continue;
        memset(one, 0, (size_t)table->width * sizeof *one);
        rp_codes_add(table, row, context->weights[i], one);
        squares += dense->dot(one, one, table->width);
        dense->blend(1, one, 1, sum, table->width);
    }
    return sqrtf(dense->dot(sum, sum, table->width) / squares);
}

/* The mean over one kind of the message's features, from 0 for unknown ones to 1 for those of every
 * text; `otherwise` counts as one more. */
static float commonness(const rp_retriever *retriever, const rp_bag *context, rp_feature_kind kind,
                        float otherwise) {
    const float few = 3;
    float sum = otherwise, count = 1, most = log1pf(((float)retriever->text_count + 1) / few);
    for (size_t i = 0; i < context->message_end; i++) {
        uint64_t feature = context->features.keys.items[i];
        if (rp_kind_of(feature) != kind) continue;
        sum += log1pf((float)rp_feature_count(retriever, feature) / few) / most;
        count++;
    }
    return sum / count;
}

/* The share of the message's words and letters that its vector leaves out. */
static float unknown_share(const rp_retriever *retriever, const rp_bag *context) {
    float unknown = 0, count = 1;
    for (size_t i = 0; i < context->message_end; i++) {
        uint64_t feature = context->features.keys.items[i];
        if (rp_kind_of(feature) != RP_WORD && rp_kind_of(feature) != RP_LETTERS) continue;
        unknown += (float)!rp_feature_count(retriever, feature);
        count++;
    }
    return unknown / count;
}

float rp_message_familiarity(const rp_retriever *retriever, const rp_bag *context,
                             rp_neighbours neighbours) {
    const float usual_weights[RP_NEIGHBOUR_SIGNALS] = {6, 6};
    float signals[SIGNALS] = {0};
    rp_neighbours_weigh(neighbours, usual_weights);
    float unknown = unknown_share(retriever, context);
    signals[LIKENESS] = rp_neighbours_mean(neighbours, RP_FITS_CONTEXT) * (1 - unknown * unknown);
    signals[COHERENCE] = coherence(retriever, context);
    signals[COMMON_WORDS] = commonness(retriever, context, RP_WORD, 0.3F);
    signals[COMMON_LETTERS] = commonness(retriever, context, RP_LETTERS, signals[COMMON_WORDS]);
    for (size_t i = context->message_end; i < context->features.keys.count; i++)
        if (rp_kind_of(context->features.keys.items[i]) == RP_AGENT_WORD) signals[FOLLOWS_UP] = 1;
    return rp_weigh(weights, signals, SIGNALS);
}

/* What strange messages seldom reach; the more wordings the logs hold, the more of them they match.
 * Logs that repeat themselves lie far above it, and a threshold there would refuse a paraphrase. */
static float surely_familiar(const rp_retriever *retriever) {
    return 11.3F + 0.9F * log1pf((float)retriever->table.count / 5000);
}

riposte_status rp_least_familiarity(const rp_retriever *retriever, const float *held_out,
                                    size_t count, float *least, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scored *sorted;
    RP_NEW(&scratch, sorted, count + 1);
    for (uint32_t i = 0; i < count; i++) sorted[i] = (rp_scored){-held_out[i], i};
    rp_sort_scored(sorted, count);
    /* A new real turn falls below the k-th lowest of n with a chance of k / (n + 1). */
    size_t rank = (size_t)(share_handed_off * (float)(count + 1));
    float most = surely_familiar(retriever), usual = most - margin_for_few;
    float found = !count ? usual : fminf(-sorted[rank ? rank - 1 : 0].score, most);
    /* A few held-out questions of a list, each on its own subject, are as strange as any. */
    float doubt = fmaxf(1 - (float)count / TURNS_TO_TRUST, 0);
    *least = found + doubt * (usual - found);
    return RIPOSTE_OK;
}
