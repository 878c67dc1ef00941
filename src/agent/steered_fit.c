/* Choosing how hard to steer, on the dev dialogs. */
#include "agent/split.h"
#include "agent/steered_system.h"
#include "base/threads.h"
#include "metrics/overlap.h"

enum { MOST_TRIALS = 2000, TRIALS_AT_ONCE = 32 };

static const double weights[] = {0, 0.25, 0.5, 1, 2, 4, 8};

/* A dev turn, and the reply that each weight would choose for it. */
typedef struct {
    const char *truth;
    const char *choices[RP_COUNT(weights)];
} trial;

typedef struct {
    const rp_steered *model;
    RP_ARRAY(riposte_dialog) contexts;
    RP_ARRAY(trial) trials;
    rp_pool *pools; /* by thread */
} fitting;

static riposte_status list_trials(rp_pool *pool, rp_dialogs dev, fitting *job,
                                  riposte_error *error) {
    size_t total = rp_count_examples(dev), seen = 0;
    for (const riposte_dialog *dialog = dev.items; seen < total; dialog++)
        for (size_t t = 0; t < dialog->turn_count; t++) {
            if (!rp_is_example(&dialog->turns[t])) continue;
            if (seen++ * MOST_TRIALS / total < job->trials.count) continue;
            RP_PUSH(pool, job->contexts, (riposte_dialog){dialog->turns, t});
            RP_PUSH(pool, job->trials, (trial){dialog->turns[t].text});
        }
    return RIPOSTE_OK;
}

static const char *first_choice(const riposte_answer *answer, const double *lifts, double weight) {
    const char *text = "";
    double best = -INFINITY;
    for (size_t i = 0; i < answer->reply_count; i++) {
        double score = answer->replies[i].score + weight * lifts[i];
        if (score <= best) continue;
        best = score;
        text = answer->replies[i].text;
    }
    return text;
}

static riposte_status try_some(void *shared, int thread, size_t first, size_t end,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const fitting *job = shared;
    const rp_wrapped *generator = &job->model->generator;
    riposte_reply_options options = RIPOSTE_REPLY_DEFAULTS;
    options.count = RP_STEERED_LIST;
    rp_request request = {{job->contexts.items + first, end - first}, &options, &scratch};
    riposte_answer answers[TRIALS_AT_ONCE] = {0};
    void *working;
    RP_TRY(generator->system->open_scratch(generator->model, &scratch, &working, error));
    RP_TRY(generator->system->propose(generator->model, working, &request, answers, error));
    for (size_t i = first; i < end; i++) {
        const riposte_answer *answer = &answers[i - first];
        double lifts[RP_STEERED_LIST];
        RP_TRY(rp_steered_lifts(job->model, &job->contexts.items[i], answer, lifts, NULL, error));
        for (size_t w = 0; w < RP_COUNT(weights); w++)
            RP_NEED(job->trials.items[i].choices[w] = rp_pool_string(
                        &job->pools[thread], first_choice(answer, lifts, weights[w])));
    }
    return RIPOSTE_OK;
}

/* The truths, and after them each weight's choices. */
static riposte_status number_words(rp_pool *pool, const fitting *job, const rp_style *style,
                                   rp_sentence *sentences, riposte_error *error) {
    rp_lexicon words = {0};
    rp_spans tokens = {0};
    for (size_t list = 0; list <= RP_COUNT(weights); list++)
        for (size_t i = 0; i < job->trials.count; i++) {
            const trial *item = &job->trials.items[i];
            tokens.count = 0;
            RP_TRY(rp_style_split(style, pool, list ? item->choices[list - 1] : item->truth,
                                  &tokens, error));
            RP_TRY(
                rp_sentence_of_words(pool, &words, tokens.items, tokens.count, sentences++, error));
        }
    return RIPOSTE_OK;
}

static riposte_status measure(const fitting *job, const rp_style *style, rp_overlap *totals,
                              riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    size_t count = job->trials.count;
    rp_sentence *sentences;
    rp_overlap *overlaps;
    const rp_references *references;
    RP_NEW(&scratch, sentences, count * (1 + RP_COUNT(weights)));
    RP_NEW(&scratch, overlaps, count);
    RP_TRY(number_words(&scratch, job, style, sentences, error));
    RP_TRY(rp_references_prepare_single(&scratch, (rp_sentences){sentences, count}, &references,
                                        error));
    for (size_t w = 0; w < RP_COUNT(weights); w++) {
        RP_TRY(rp_overlap_measure(references, (rp_sentences){sentences + (w + 1) * count, count},
                                  NULL, overlaps, error));
        totals[w] = rp_overlap_total(overlaps, count);
    }
    return RIPOSTE_OK;
}

/* BLEU-4 alone is too noisy on a small dev set. CIDEr runs about four times as high. */
static double merit(const rp_overlap *total) {
    return rp_bleu(&total->bleu, RP_ORDERS) + total->cider / 4;
}

riposte_status rp_steered_fit(const rp_steered *model, const rp_training *training, json_t **fit,
                              riposte_error *error) {
    RP_SCOPED_POOL(pool);
    const riposte_train_options *options = training->options;
    fitting job = {model};
    RP_TRY(list_trials(&pool, training->dev, &job, error));
    if (!job.trials.count) {
        rp_notify(options, "steering", "too few dialogs to fit a weight on; steering is off");
        RP_NEED(*fit = json_pack("{s:f}", "weight", 0.0));
        return RIPOSTE_OK;
    }
    RP_NEW(&pool, job.pools, options->threads);
    for (int i = 0; i < options->threads; i++) RP_NEED(rp_pool_adopt(&pool, &job.pools[i]));
    RP_TRY(
        rp_share_work(try_some, &job, job.trials.count, TRIALS_AT_ONCE, options->threads, error));
    rp_overlap totals[RP_COUNT(weights)];
    RP_TRY(measure(&job, training->style, totals, error));
    size_t best = 0;
    for (size_t w = 1; w < RP_COUNT(weights); w++)
        if (merit(&totals[w]) > merit(&totals[best])) best = w;
    double before = rp_bleu(&totals[0].bleu, RP_ORDERS);
    double after = rp_bleu(&totals[best].bleu, RP_ORDERS);
    rp_notify(options, "steering", "weight %g: dev BLEU-4 %.4f, and %.4f unsteered", weights[best],
              after, before);
    RP_NEED(*fit = json_pack("{s:f, s:I, s:f, s:f}", "weight", weights[best], "dev_turns",
                             (json_int_t)job.trials.count, "dev_bleu", after, "unsteered_dev_bleu",
                             before));
    return RIPOSTE_OK;
}
