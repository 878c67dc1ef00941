#include "agent/consensus.h"

#include "agent/propose.h"
#include "agent/wording.h"
#include "base/best.h"
#include "metrics/mbr.h"

/* A generator's say falls with this power of its dev perplexity, down to a floor. */
static const double PERPLEXITY_POWER = 6, LEAST_SAY = 0.25;

/* A distinct reply, over all models. */
typedef struct {
    riposte_reply reply;
    double probability, confidences;
    size_t backers;
} entry;

typedef struct {
    rp_pool *pool;
    rp_numbering keys;
    RP_ARRAY(entry) entries;
} ballot;

static double say_of(const riposte_model *const *models, size_t count, const riposte_model *own) {
    double say = 1;
    for (size_t m = 0; m < count && own->dev_perplexity > 0; m++)
        if (models[m]->dev_perplexity > 0)
            say = fmin(say, pow(models[m]->dev_perplexity / own->dev_perplexity, PERPLEXITY_POWER));
    return fmax(say, LEAST_SAY);
}

static riposte_status add_list(ballot *all, const riposte_answer *list, double say,
                               riposte_error *error) {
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
    size_t count = all->entries.count;
    rp_sentence *sentences;
    double *weights;
    RP_NEW(&scratch, sentences, count);
    RP_NEW(&scratch, weights, count);
    rp_lexicon words = {0};
    rp_spans tokens = {0};
    for (size_t i = 0; i < count; i++) {
        tokens.count = 0;
        RP_TRY(rp_style_split(style, &scratch, all->entries.items[i].reply.text, &tokens, error));
        RP_TRY(rp_sentence_of_words(&scratch, &words, tokens.items, tokens.count, &sentences[i],
                                    error));
        weights[i] = all->entries.items[i].probability;
    }
    rp_sentences list = {sentences, count};
    return rp_mbr_expected_bleu(list, list, weights, gains, error);
}

static riposte_status explain(rp_pool *pool, const riposte_answer *opinions, size_t count,
                              riposte_answer *answer, riposte_error *error) {
    rp_buffer text = {0};
    bool any = false;
    for (size_t m = 0; m < count; m++) any |= opinions[m].explanation != NULL;
    for (size_t m = 0; any && m < count; m++)
        RP_TRY(rp_buffer_format(pool, &text, error, "%s%s%s", m ? "," : "{\"models\":[",
                                opinions[m].explanation ? opinions[m].explanation : "{}",
                                m + 1 == count ? "]}" : ""));
    answer->explanation = text.items;
    return RIPOSTE_OK;
}

riposte_status rp_consensus(rp_pool *pool, const riposte_model *const *models,
                            const riposte_answer *opinions, size_t count, size_t wanted,
                            riposte_answer *answer, riposte_error *error) {
    ballot all = {pool};
    size_t handoffs = 0;
    bool vote = false;
    for (size_t m = 0; m < count; m++) {
        RP_TRY(add_list(&all, &opinions[m], say_of(models, count, models[m]), error));
        handoffs += opinions[m].handoff;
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
