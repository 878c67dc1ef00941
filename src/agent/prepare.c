#include "agent/prepare.h"

#include "base/team.h"
#include "base/threads.h"

enum { MASKED_AT_ONCE = 256, REPLIES_SAMPLED = 2000 };

typedef struct {
    const rp_privacy *privacy;
    const riposte_dialog *dialogs;
    riposte_dialog *masked;
    rp_pool *pools; /* by thread */
} masking_job;

riposte_status rp_begin_stage(const riposte_train_options *options, const char *stage,
                              riposte_error *error) {
    if (rp_report(options, (riposte_progress){RIPOSTE_PROGRESS_STEP, stage})) return RIPOSTE_OK;
    return RP_FAIL(RIPOSTE_STOPPED, "stopped before anything was learned; no model was written");
}

static riposte_status mask_some(void *shared, int thread, size_t first, size_t end,
                                riposte_error *error) {
    const masking_job *job = shared;
    for (size_t i = first; i < end; i++)
        RP_TRY(rp_privacy_mask(job->privacy, &job->pools[thread], &job->dialogs[i], &job->masked[i],
                               error));
    return RIPOSTE_OK;
}

riposte_status rp_mask_dialogs(const rp_privacy *privacy, rp_pool *pool, int threads,
                               rp_dialogs *dialogs, riposte_error *error) {
    masking_job job = {privacy, dialogs->items};
    RP_NEW(pool, job.masked, dialogs->count);
    RP_NEW(pool, job.pools, threads);
    for (int i = 0; i < threads; i++) RP_NEED(rp_pool_adopt(pool, &job.pools[i]));
    dialogs->items = job.masked;
    return rp_share_work(mask_some, &job, dialogs->count, MASKED_AT_ONCE, threads, error);
}

/* In small logs the team's own names and links look like customers' details. */
static riposte_status warn_of_lost_replies(const rp_training *training, riposte_error *error) {
    size_t replies = 0, lost = 0, stride = training->train.count / REPLIES_SAMPLED + 1;
    for (size_t i = 0; i < training->train.count; i += stride) {
        const riposte_dialog *dialog = &training->train.items[i];
        for (size_t turn = 0; turn < dialog->turn_count; turn++) {
            if (!rp_is_example(&dialog->turns[turn]) || !*dialog->turns[turn].text) continue;
            bool finishes;
            RP_TRY(rp_privacy_always_finishes(dialog->turns[turn].text, &finishes, error));
            replies++;
            lost += !finishes;
        }
    }
    if (5 * lost > replies)
        rp_notify(training->options, "privacy",
                  "%zu%% of the replies need a name, link or number that few conversations share, "
                  "and are offered only where it can be filled in; name the team's own with --keep",
                  100 * lost / replies);
    return RIPOSTE_OK;
}

riposte_status rp_learn_masks(rp_pool *pool, rp_dialogs logs, riposte_model *old,
                              riposte_model *model, rp_training *training, riposte_error *error) {
    const riposte_train_options *options = training->options;
    if (old) {
        RP_TRY(rp_model_load_privacy(old, error));
        RP_TRY(rp_model_load_style(old, error));
    }
    RP_TRY(rp_begin_stage(options, "privacy", error));
    rp_section out = rp_section_of(&model->root, "privacy");
    rp_privacy_options privacy = {old ? old->privacy : NULL, options->kept, options->kept_count};
    bool first = rp_is_first(options->team);
    if (first) RP_TRY(rp_privacy_learn_with(logs.items, logs.count, &privacy, &out, error));
    RP_TRY(rp_team_follow_section(options->team, &out, error));
    RP_TRY(rp_model_load_privacy(model, error));
    RP_TRY(rp_mask_dialogs(model->privacy, pool, options->threads, &training->train, error));
    RP_TRY(rp_mask_dialogs(model->privacy, pool, options->threads, &training->dev, error));
    RP_TRY(rp_mask_dialogs(model->privacy, pool, options->threads, &training->share, error));
    RP_TRY(warn_of_lost_replies(training, error));

    RP_TRY(rp_begin_stage(options, "style", error));
    out = rp_section_of(&model->root, "style");
    if (first)
        RP_TRY(rp_style_learn_with(training->train.items, training->train.count,
                                   old ? old->style : NULL, &out, error));
    return rp_team_follow_section(options->team, &out, error);
}
