/* The weights are those of a logistic regression of real turns against strange ones, over ten sets
 * of logs from 30 dialogs to 30,000. */
#include "retrieve/familiarity.h"

#include "retrieve/fit.h"
#include "retrieve/general_words.h"

enum { CONSTANT, SUBJECT, LIKENESS, SAME, UNKNOWN, FOLLOWS_UP, BARE_ANSWER, BARE_OPENING, SIGNALS };
enum { TURNS_TO_TRUST = 40 };

/* Large logs know most words and have a near context for anything, so their subject must decide. */
static const float weights_for_few[SIGNALS] = {0.45F, 1.35F, 1.75F, 6.3F, -6, -0.9F, 0.7F, -8};
static const float weights_for_many[SIGNALS] = {-5.45F, 3.1F, 5.3F, 6.3F, -8, 2.15F, 3, -8};

/* Strange messages seldom reach `surely_familiar`. Logs that repeat themselves lie far above it,
 * and a threshold there would refuse a paraphrase. */
static const float share_handed_off = 0.125F, surely_familiar = 1, threshold_for_few = 0,
                   least_for_few = -2;

/* Where `value` lies from `low` to `high`, from 0 to 1. */
static float way_along(float value, float low, float high) {
    return fminf(fmaxf((value - low) / (high - low), 0), 1);
}

riposte_status rp_usual_talk_open(rp_pool *pool, const rp_retriever *retriever, rp_usual_talk *talk,
                                  riposte_error *error) {
    *talk = (rp_usual_talk){retriever};
    RP_TRY(rp_general_words(pool, &talk->general_words, error));
    double general = 0, all = 1;
    for (size_t i = 0; i < talk->general_words.keys.count; i++)
        general += rp_feature_count(retriever, talk->general_words.keys.items[i]);
    for (size_t row = 0; row < retriever->table.count; row++)
        if (rp_kind_of(retriever->features.keys.items[row]) == RP_WORD)
            all += retriever->counts[row];
    talk->listed = way_along((float)(general / all), 0.14F, 0.24F);
    talk->size = way_along(logf((float)retriever->text_count + 1), logf(100), logf(30000));
    return RIPOSTE_OK;
}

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

/* Adds up, for each of the message's words that is not a general one, the share of the logs' texts
 * that hold it. NAN if all its words are general. */
static float subject_share(const rp_usual_talk *talk, const rp_bag *context) {
    const uint64_t *words = context->message_words;
    float texts = 0;
    bool has_subject = false;
    for (size_t i = 0; i < context->message_word_count; i++) {
        size_t first = 0;
        while (words[first] != words[i]) first++;
        if (first < i || rp_numbering_find(&talk->general_words, words[i]) != RP_ABSENT) continue;
        texts += (float)rp_feature_count(talk->retriever, words[i]);
        has_subject = true;
    }
    return has_subject ? texts / fmaxf((float)talk->retriever->text_count, 1) : NAN;
}

static void find_signals(const rp_usual_talk *talk, const rp_bag *context, rp_neighbours neighbours,
                         float signals[SIGNALS]) {
    const float usual_weights[RP_NEIGHBOUR_SIGNALS] = {6, 6}, telling_share = 0.01F, alike = 0.6F;
    float unknown = unknown_share(talk->retriever, context), subject = subject_share(talk, context);
    float nearest = rp_neighbours_most(neighbours, RP_FITS_CONTEXT);
    bool follows_up = false;
    rp_neighbours_weigh(neighbours, usual_weights);
    for (size_t i = context->message_end; i < context->features.keys.count; i++)
        follows_up |= rp_kind_of(context->features.keys.items[i]) == RP_AGENT_WORD;
    signals[CONSTANT] = 1;
    signals[LIKENESS] = rp_neighbours_mean(neighbours, RP_FITS_CONTEXT) * (1 - unknown * unknown);
    signals[SAME] = fmaxf(nearest - alike, 0);
    signals[UNKNOWN] = unknown;
    signals[FOLLOWS_UP] = follows_up;
    /* "Yes please" may answer anything, but only logs that hold a bare "hi" know what follows it.
     */
    if (!isnan(subject)) signals[SUBJECT] = log1pf(subject / telling_share);
    else if (follows_up) signals[BARE_ANSWER] = 1;
    else signals[BARE_OPENING] = 1 - nearest;
}

/* For a language whose general words are not known. Any text in it has common words, but only the
 * logs' subject makes the letters of long words common too. */
static float familiarity_by_letters(const rp_retriever *retriever, const rp_bag *context,
                                    const float signals[SIGNALS]) {
    float words = commonness(retriever, context, RP_WORD, 0.3F);
    float letters = commonness(retriever, context, RP_LETTERS, words);
    float chance_matches = log1pf((float)retriever->table.count / 5000);
    return 7.7F * signals[LIKENESS] + 0.7F * coherence(retriever, context) + 10.3F * letters -
           4.2F * words + 0.9F * signals[FOLLOWS_UP] - 0.5F * chance_matches - 5.9F;
}

float rp_message_familiarity(const rp_usual_talk *talk, const rp_bag *context,
                             rp_neighbours neighbours) {
    float signals[SIGNALS] = {0};
    find_signals(talk, context, neighbours, signals);
    float by_subject = (1 - talk->size) * rp_weigh(weights_for_few, signals, SIGNALS) +
                       talk->size * rp_weigh(weights_for_many, signals, SIGNALS);
    if (talk->listed == 1) return by_subject;
    return talk->listed * by_subject +
           (1 - talk->listed) * familiarity_by_letters(talk->retriever, context, signals);
}

riposte_status rp_least_familiarity(const float *held_out, size_t count, float *least,
                                    riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scored *sorted;
    RP_NEW(&scratch, sorted, count + 1);
    for (uint32_t i = 0; i < count; i++) sorted[i] = (rp_scored){-held_out[i], i};
    rp_sort_scored(sorted, count);
    /* A new real turn falls below the k-th lowest of n with a chance of k / (n + 1). */
    size_t rank = (size_t)(share_handed_off * (float)(count + 1));
    float found =
        !count ? threshold_for_few : fminf(-sorted[rank ? rank - 1 : 0].score, surely_familiar);
    /* A few held-out questions of a list, each on its own subject, are as strange as any. */
    float doubt = fmaxf(1 - (float)count / TURNS_TO_TRUST, 0);
    if (doubt > 0) found = fmaxf(found, least_for_few);
    *least = found + doubt * (threshold_for_few - found);
    return RIPOSTE_OK;
}
