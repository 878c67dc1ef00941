/* The replies against the true turns, as text. Both are masked first, so that neither a signature
 * nor a customer's name counts for or against a reply. */
#include "agent/evaluate.h"

#include <string.h>

enum { TURNS_MASKED_WITH_A_REPLY = 24 };

riposte_status rp_dialog_with_reply(rp_pool *pool, const rp_evaluation *job, size_t asked,
                                    const char *text, size_t most_turns, riposte_dialog *dialog,
                                    riposte_error *error) {
    riposte_dialog whole = rp_asked_dialog(job, asked);
    size_t count = RP_MIN(whole.turn_count, most_turns);
    riposte_turn *turns;
    RP_NEW(pool, turns, count);
    memcpy(turns, whole.turns + whole.turn_count - count, count * sizeof *turns);
    turns[count - 1].text = text;
    *dialog = (riposte_dialog){turns, count};
    return RIPOSTE_OK;
}

static riposte_status mask(rp_pool *pool, const rp_evaluation *job, size_t asked, const char **text,
                           riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    riposte_dialog dialog, masked;
    if (!job->models[0]->privacy) return RIPOSTE_OK;
    RP_TRY(rp_dialog_with_reply(&scratch, job, asked, *text, TURNS_MASKED_WITH_A_REPLY, &dialog,
                                error));
    RP_TRY(rp_privacy_mask_context(job->models[0]->privacy, &scratch, &dialog, &masked, error));
    RP_NEED(*text = rp_pool_string(pool, masked.turns[masked.turn_count - 1].text));
    return RIPOSTE_OK;
}

static riposte_status gather(rp_pool *pool, const rp_evaluation *job, const size_t *turns,
                             size_t count, rp_comparison *texts, riposte_error *error) {
    riposte_texts *systems, *references;
    const char **replies, **truths;
    RP_NEW(pool, systems, job->system_count);
    RP_NEW(pool, references, count);
    RP_NEW(pool, replies, job->system_count * count);
    RP_NEW(pool, truths, count);
    for (size_t i = 0; i < count; i++) {
        truths[i] = rp_true_turn(job, turns[i])->text;
        references[i] = (riposte_texts){&truths[i], 1};
        RP_TRY(mask(pool, job, turns[i], &truths[i], error));
    }
    for (size_t s = 0; s < job->system_count; s++, replies += count) {
        systems[s] = (riposte_texts){replies, count};
        for (size_t i = 0; i < count; i++) {
            replies[i] = rp_outcome_of(job, turns[i], s)->reply.text;
            RP_TRY(mask(pool, job, turns[i], &replies[i], error));
        }
    }
    *texts = (rp_comparison){systems, job->system_count, references, count};
    return RIPOSTE_OK;
}

/* One model's vectors serve for all, or the figures could not be compared. */
static riposte_status find_own_vectors(rp_pool *pool, const rp_evaluation *job,
                                       const rp_word_vectors **found, riposte_error *error) {
    rp_word_vectors *vectors;
    RP_NEW(pool, vectors, 1);
    for (size_t m = 0; m < job->model_count && !*found; m++) {
        const riposte_model *model = job->models[m];
        if (!model->system->word_vectors) continue;
        RP_TRY(model->system->word_vectors(model->loaded, pool, vectors, error));
        if (vectors->words.texts.count && vectors->dimensions) *found = vectors;
    }
    return RIPOSTE_OK;
}

riposte_status rp_evaluate_text(rp_evaluation *job, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    RP_ARRAY(size_t) turns = {0};
    for (size_t i = 0; i < job->asked.count; i++)
        if (!rp_true_turn(job, i)->call_count) RP_PUSH(&pool, turns, i);
    if (!turns.count) return RIPOSTE_OK;

    rp_scoring scoring = {.options = &job->options.score, .encoder = job->encoder};
    RP_TRY(rp_evaluation_progress(job, "measures", 0, error));
    RP_TRY(gather(&pool, job, turns.items, turns.count, &scoring.texts, error));
    RP_TRY(find_own_vectors(&pool, job, &scoring.own_vectors, error));
    RP_NEW(&pool, scoring.overlaps, turns.count * job->system_count);
    RP_TRY(rp_measure_texts(scoring, job->results, error));
    if (job->scripted || job->options.score.no_overlap) return RIPOSTE_OK;

    double *values;
    RP_NEW(&pool, values, job->asked.count * job->system_count);
    for (size_t s = 0; s < job->system_count; s++)
        for (size_t i = 0; i < turns.count; i++)
            rp_outcome_of(job, turns.items[i], s)->cider =
                scoring.overlaps[s * turns.count + i].cider;
    for (size_t i = 0; i < job->asked.count * job->system_count; i++)
        values[i] = job->outcomes[i].cider;
    return rp_add_curve(job, "CIDEr", "confident_fifth_cider", values, error);
}
