/* Replying with no candidates given: every pattern is one, and its gaps are filled by the network's
 * own choice, one gap at a time. */
#include "task/neural/model.h"

enum { ROUNDS = 3, REFINED_PATTERNS = 16 };

typedef struct {
    const rp_pattern *pattern;
    rp_use uses[RP_MOST_USES];
    float score;
} draft;

typedef struct {
    const rp_baseline *model;
    rp_compute *compute;
    rp_scene scene;
    rp_question question;
    rp_bagger bagger;
} drafter;

static riposte_status rate(drafter *at, draft *drafts, size_t count, riposte_error *error) {
    rp_option *options;
    float *scores;
    RP_NEW(at->bagger.pool, options, count);
    RP_NEW(at->bagger.pool, scores, count);
    for (size_t i = 0; i < count; i++) {
        options[i].words = drafts[i].pattern->words;
        RP_TRY(rp_bag_uses(&at->bagger, &at->scene, drafts[i].uses, drafts[i].pattern->part_count,
                           &options[i].entities, error));
    }
    at->question.options = options;
    at->question.option_count = (int)count;
    if (count)
        RP_TRY(rp_scorer_run(&at->model->scorer, at->compute,
                             &(rp_quiz){&at->question, 1, .scores = scores}, error));
    for (size_t i = 0; i < count; i++) drafts[i].score = scores[i];
    return RIPOSTE_OK;
}

static riposte_status refill(drafter *at, draft *best, size_t gap, bool *changed,
                             riposte_error *error) {
    rp_use values[RP_MOST_OFFERED];
    draft tried[RP_MOST_OFFERED];
    size_t offered = rp_scene_values(&at->scene, best->uses[gap].field, values), count = 0;
    for (size_t i = 0; i < offered; i++) {
        if (values[i].value.key == best->uses[gap].value.key) continue;
        tried[count] = *best;
        tried[count++].uses[gap] = values[i];
    }
    RP_TRY(rate(at, tried, count, error));
    for (size_t i = 0; i < count; i++) {
        if (tried[i].score <= best->score) continue;
        *best = tried[i];
        *changed = true;
    }
    return RIPOSTE_OK;
}

static riposte_status refine(drafter *at, draft *best, riposte_error *error) {
    bool changed = true;
    for (int round = 0; changed && round < ROUNDS; round++) {
        changed = false;
        for (size_t gap = 0; gap < best->pattern->part_count; gap++)
            if (!best->pattern->parts[gap].fixed) RP_TRY(refill(at, best, gap, &changed, error));
    }
    return RIPOSTE_OK;
}

static void put_in_order(const draft *drafts, size_t count, rp_scored *order) {
    for (size_t i = 0; i < count; i++) order[i] = (rp_scored){drafts[i].score, (uint32_t)i};
    rp_sort_scored(order, count);
}

/* A softmax over the patterns; the feed-forward network's own logistic output may lower it. */
static double confidence(const rp_baseline *model, const rp_scored *order, size_t count,
                         float score) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += expf(order[i].score - order[0].score);
    double share = expf(score - order[0].score) / sum;
    return model->scorer.design.memory ? share : fmin(share, 1 / (1 + expf(-score)));
}

riposte_status rp_baseline_answer(const rp_baseline *model, rp_compute *compute,
                                  const rp_request *request, const riposte_dialog *context,
                                  riposte_answer *answer, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    drafter at = {model, compute, .bagger = {&pool, model->words_only, &model->features}};
    riposte_dialog history = {context->turns, context->turn_count, .file = context->file};
    draft *drafts;
    rp_scored *order;
    size_t count = 0;
    RP_NEW(&pool, drafts, model->patterns.count);
    RP_NEW(&pool, order, model->patterns.count);
    RP_TRY(rp_scene_read(&pool, &model->schema, &history, &at.scene, &(const rp_step *){0}, error));
    RP_TRY(rp_bag_question(&at.bagger, &at.scene, &at.question, error));
    for (size_t i = 0; i < model->patterns.count; i++) {
        drafts[count].pattern = &model->patterns.items[i];
        count += rp_pattern_fill(drafts[count].pattern, &at.scene, drafts[count].uses);
    }
    RP_TRY(rate(&at, drafts, count, error));
    put_in_order(drafts, count, order);
    for (size_t i = 0, refined = 0; i < count && refined < REFINED_PATTERNS; i++) {
        refined += drafts[order[i].index].pattern->part_count > 0;
        RP_TRY(refine(&at, &drafts[order[i].index], error));
    }
    put_in_order(drafts, count, order);

    answer->reply_count = RP_MIN(count, (size_t)request->options->count);
    RP_NEW(request->pool, answer->replies, answer->reply_count);
    for (size_t i = 0; i < answer->reply_count; i++) {
        const draft *chosen = &drafts[order[i].index];
        answer->replies[i] =
            (riposte_reply){.confidence = confidence(model, order, count, chosen->score),
                            .score = chosen->score,
                            .source = rp_baseline_name(&model->scorer.design)};
        RP_TRY(rp_pattern_write(request->pool, &model->schema, chosen->pattern, chosen->uses,
                                &answer->replies[i], error));
    }
    return RIPOSTE_OK;
}
