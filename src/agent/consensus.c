#include "agent/consensus.h"

#include "agent/wording.h"
#include "base/best.h"
#include "metrics/mbr.h"

/* The replies that each model puts forward, as in the paper. A beam as wide as the list gives
 * blander ones. */
enum { LIST = 20, BEAM = 5, SAMPLES = 20 };

/* A beam's replies are too alike to stand for all that a person might write, so samples get a share
 * of a generator's say. */
static const float SAMPLES_TEMPERATURE = 0.8F, SAMPLES_SHARE = 0.5F;

/* A generator's say falls with this power of its dev perplexity, down to a floor. */
static const double PERPLEXITY_POWER = 6, LEAST_SAY = 0.25;

/* A distinct reply, over all models. */
typedef struct {
    riposte_reply reply;
    double probability, confidences;
    size_t backers;
} entry;

typedef struct {
    const char *text;
    double probability;
} sample;

typedef struct {
    rp_pool *pool;
    rp_numbering keys;
    RP_ARRAY(entry) entries;
    RP_ARRAY(sample) samples;
} ballot;

static riposte_status draw_samples(const rp_proposer *proposer, rp_dialogs contexts,
                                   rp_opinion *opinions, size_t stride, riposte_error *error) {
    const riposte_model *model = proposer->model;
    riposte_reply_options options = *proposer->options;
    options.count = SAMPLES;
    options.temperature = SAMPLES_TEMPERATURE;
    rp_request request = {.options = &options, .pool = proposer->pool};
    riposte_answer *drawn;
    RP_NEW(proposer->pool, drawn, contexts.count);
    RP_TRY(rp_model_mask(model, proposer->pool, contexts, &request.contexts, error));
    RP_TRY(model->system->propose(model->loaded, proposer->scratch, &request, drawn, error));
    for (size_t i = 0; i < contexts.count; i++) {
        const char **texts;
        size_t count = drawn[i].reply_count, kept = 0;
        RP_NEW(proposer->pool, texts, count);
        for (size_t s = 0; s < count; s++) texts[s] = drawn[i].replies[s].text;
        if (model->privacy)
            RP_TRY(rp_privacy_fill(model->privacy, proposer->pool, &contexts.items[i],
                                   options.variables, options.variable_count, texts, count, error));
        for (size_t s = 0; s < count; s++)
            if (texts[s]) texts[kept++] = texts[s];
        opinions[i * stride].samples = (riposte_texts){texts, kept};
    }
    return RIPOSTE_OK;
}

riposte_status rp_form_opinions(const rp_proposer *proposer, rp_dialogs contexts,
                                rp_opinion *opinions, size_t stride, riposte_error *error) {
    riposte_reply_options options = *proposer->options;
    options.count = RP_MAX(options.count, LIST);
    if (!options.beam) options.beam = BEAM;
    rp_proposer listing = *proposer;
    listing.options = &options;
    riposte_answer *lists;
    RP_NEW(proposer->pool, lists, contexts.count);
    RP_TRY(rp_propose(&listing, contexts, lists, error));
    for (size_t i = 0; i < contexts.count; i++) opinions[i * stride].list = lists[i];
    if (!proposer->model->system->likelihood || options.temperature > 0) return RIPOSTE_OK;
    return draw_samples(proposer, contexts, opinions, stride, error);
}

static double say_of(const riposte_model *const *models, size_t count, const riposte_model *own) {
    double say = 1;
    for (size_t m = 0; m < count && own->dev_perplexity > 0; m++)
        if (models[m]->dev_perplexity > 0)
            say = fmin(say, pow(models[m]->dev_perplexity / own->dev_perplexity, PERPLEXITY_POWER));
    return fmax(say, LEAST_SAY);
}

static riposte_status add_opinion(ballot *all, const rp_opinion *opinion, double say,
                                  riposte_error *error) {
    const riposte_answer *list = &opinion->list;
    riposte_texts samples = opinion->samples;
    for (size_t i = 0; i < samples.count; i++)
        RP_PUSH(all->pool, all->samples,
                (sample){samples.items[i], say * SAMPLES_SHARE / (double)samples.count});
    if (samples.count) say *= 1 - SAMPLES_SHARE;

    double best = -INFINITY, total = 0;
    for (size_t i = 0; i < list->reply_count; i++) best = fmax(best, list->replies[i].score);
    double *weights;
    RP_NEW(all->pool, weights, list->reply_count);
    for (size_t i = 0; i < list->reply_count; i++)
        total += weights[i] = exp(fmax(list->replies[i].score - best, -100));
    for (size_t i = 0; i < list->reply_count; i++) {
        const riposte_reply *reply = &list->replies[i];
        const char *wording;
        uint32_t number;
        RP_TRY(rp_wording(all->pool, reply->text, &wording, error));
        RP_TRY(
            rp_numbering_add(all->pool, &all->keys, rp_reply_key(reply, wording), &number, error));
        if (number >= all->entries.count) RP_PUSH(all->pool, all->entries, (entry){*reply});
        entry *found = &all->entries.items[number];
        found->probability += say * weights[i] / total;
        found->confidences += reply->confidence;
        found->backers++;
    }
    return RIPOSTE_OK;
}

static riposte_status expected_bleu(const ballot *all, const rp_style *style, double *gains,
                                    riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t listed = all->entries.count, count = listed + all->samples.count;
    rp_sentence *sentences;
    double *weights;
    RP_NEW(&scratch, sentences, count);
    RP_NEW(&scratch, weights, count);
    rp_lexicon words = {0};
    rp_spans tokens = {0};
    for (size_t i = 0; i < count; i++) {
        sample one = i < listed ? (sample){all->entries.items[i].reply.text,
                                           all->entries.items[i].probability}
                                : all->samples.items[i - listed];
        tokens.count = 0;
        RP_TRY(rp_style_split(style, &scratch, one.text, &tokens, error));
        RP_TRY(rp_sentence_of_words(&scratch, &words, tokens.items, tokens.count, &sentences[i],
                                    error));
        weights[i] = one.probability;
    }
    return rp_mbr_expected_bleu((rp_sentences){sentences, listed}, (rp_sentences){sentences, count},
                                weights, gains, error);
}

static riposte_status explain(rp_pool *pool, const rp_opinion *opinions, size_t count,
                              riposte_answer *answer, riposte_error *error) {
    rp_buffer text = {0};
    bool any = false;
    for (size_t m = 0; m < count; m++) any |= opinions[m].list.explanation != NULL;
    for (size_t m = 0; any && m < count; m++)
        RP_TRY(rp_buffer_format(pool, &text, error, "%s%s%s", m ? "," : "{\"models\":[",
                                opinions[m].list.explanation ? opinions[m].list.explanation : "{}",
                                m + 1 == count ? "]}" : ""));
    answer->explanation = text.items;
    return RIPOSTE_OK;
}

riposte_status rp_consensus(rp_pool *pool, const riposte_model *const *models,
                            const rp_opinion *opinions, size_t count, size_t wanted,
                            riposte_answer *answer, riposte_error *error) {
    ballot all = {pool};
    size_t handoffs = 0;
    bool vote = false;
    for (size_t m = 0; m < count; m++) {
        RP_TRY(add_opinion(&all, &opinions[m], say_of(models, count, models[m]), error));
        handoffs += opinions[m].list.handoff;
        vote |= !models[m]->system->free_text && !models[m]->masked;
    }
    *answer = (riposte_answer){.handoff = 2 * handoffs >= count};
    RP_TRY(explain(pool, opinions, count, answer, error));
    size_t distinct = all.entries.count;
    if (!distinct) return RIPOSTE_OK;

    double *gains;
    rp_scored *order;
    RP_NEW(pool, gains, distinct);
    RP_NEW(pool, order, distinct);
    if (!vote) RP_TRY(expected_bleu(&all, models[0]->style, gains, error));
    for (uint32_t i = 0; i < distinct; i++) {
        const entry *one = &all.entries.items[i];
        if (vote) gains[i] = one->confidences / (double)count;
        order[i] = (rp_scored){(float)gains[i], i};
    }
    rp_sort_scored(order, distinct);
    answer->reply_count = RP_MIN(wanted, distinct);
    RP_NEW(pool, answer->replies, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) {
        const entry *one = &all.entries.items[order[i].index];
        answer->replies[i] = one->reply;
        answer->replies[i].score = log(fmax(gains[order[i].index], 1e-30));
        answer->replies[i].confidence = one->confidences / (double)(vote ? count : one->backers);
    }
    return RIPOSTE_OK;
}

void rp_add_standard_scores(const double *scores, size_t count, double *sums) {
    double mean = 0, squares = 0, finite = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(scores[i])) continue;
        double step = scores[i] - mean;
        mean += step / ++finite;
        squares += step * (scores[i] - mean);
    }
    double scale = squares > 0 ? sqrt(finite / squares) : 0;
    double ruled_out = -sqrt(finite) - 1; /* no standard score is below -sqrt(n - 1) */
    for (size_t i = 0; i < count; i++)
        sums[i] += isfinite(scores[i]) ? (scores[i] - mean) * scale : ruled_out;
}
