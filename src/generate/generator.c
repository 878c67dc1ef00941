#include "generate/generator.h"

#include "generate/adversary.h"
#include "generate/loss.h"
#include "generate/search.h"

enum { MOST_BEAM = 1000, WIDEST_USUAL_BEAM = 20, CANDIDATES_AT_ONCE = 128 };

typedef struct {
    rp_seq2seq model;
    rp_coder coder;
    json_t *curves;
} generator;

static riposte_status save_curves(const rp_training *training, const char *stage, json_t *curve,
                                  const rp_section *out, riposte_error *error) {
    json_t *earlier = NULL;
    if (training->from) RP_TRY(rp_section_get_json(training->from, "curves", &earlier, error));
    json_t *curves = json_pack("{s:O}", stage, curve);
    if (curves && earlier) json_object_update_missing(curves, earlier);
    return rp_section_put_json(out, "curves", curves, error);
}

static riposte_status train(riposte_system kind, const rp_training *training, const rp_section *out,
                            riposte_error *error) {
    RP_SCOPED_POOL(pool);
    bool adversarial = training->options->adversarial;
    if (adversarial && !training->from)
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "adversarial training needs a trained generator; name one with --from");
    rp_teacher teacher;
    json_t *curve;
    RP_TRY(rp_teacher_open(&pool, kind, training, &teacher, error));
    RP_TRY((adversarial ? rp_adversary_train : rp_teacher_train)(&teacher, &curve, error));
    RP_TRY(rp_teacher_fit_bonus(&teacher, error));
    RP_TRY(save_curves(training, adversarial ? "adversarial" : rp_generator_name(kind), curve, out,
                       error));
    return rp_seq2seq_save(&teacher.model, out, error);
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **model,
                           riposte_error *error) {
    generator *loaded;
    RP_NEW(in->store->pool, loaded, 1);
    RP_TRY(rp_seq2seq_load(in->store->pool, in, false, &loaded->model, error));
    loaded->coder =
        (rp_coder){&loaded->model.vocabulary, style, loaded->model.design.context_words};
    *model = loaded;
    return rp_section_get_json(in, "curves", &loaded->curves, error);
}

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    (void)model;
    rp_compute *compute;
    RP_TRY(rp_compute_open(pool, 1, &compute, error));
    *scratch = compute;
    return RIPOSTE_OK;
}

static riposte_status plan_search(const rp_design *design, const riposte_reply_options *options,
                                  rp_search *search, riposte_error *error) {
    if (options->beam > MOST_BEAM || options->max_words > RP_MOST_REPLY_WORDS)
        return RP_FAIL(
            RIPOSTE_BAD_CALL,
            "a generator's beam is at most %d wide, and its replies at most %d words long",
            MOST_BEAM, RP_MOST_REPLY_WORDS);
    *search = rp_usual_search(design);
    search->count = options->count;
    search->beam = RP_MAX(search->beam, RP_MIN(options->count, (int)WIDEST_USUAL_BEAM));
    if (options->beam > 0) search->beam = options->beam;
    if (options->max_words > 0) search->max_words = options->max_words;
    if (!isnan(options->word_bonus)) search->word_bonus = options->word_bonus;
    if (options->temperature > 0) search->temperature = fmaxf(options->temperature, 1e-3F);
    search->seed = options->seed;
    return RIPOSTE_OK;
}

static riposte_status word_answer(rp_pool *pool, const generator *self, const rp_found *found,
                                  int count, riposte_answer *answer, riposte_error *error) {
    RP_NEW(pool, answer->replies, count);
    for (int i = 0; i < count && isfinite(found[i].score); i++) {
        riposte_reply *reply = &answer->replies[answer->reply_count++];
        *reply = (riposte_reply){
            .confidence = expf(found[i].log_probability / (float)(found[i].reply.count + 1)),
            .score = found[i].score,
            .source = rp_generator_name(self->model.design.kind)};
        RP_TRY(rp_decode_reply(pool, &self->coder, found[i].reply, &reply->text, error));
    }
    return RIPOSTE_OK;
}

static riposte_status propose(const void *model, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    const generator *self = model;
    RP_SCOPED_POOL(pool);
    size_t count = request->contexts.count;
    rp_search search;
    rp_phrase *contexts;
    rp_found *found;
    RP_TRY(plan_search(&self->model.design, request->options, &search, error));
    RP_NEW(&pool, contexts, count);
    for (size_t i = 0; i < count; i++)
        RP_TRY(
            rp_code_context(&pool, &self->coder, &request->contexts.items[i], &contexts[i], error));
    RP_TRY(
        rp_search_replies(&pool, &self->model, scratch, &search, contexts, count, &found, error));
    for (size_t i = 0; i < count; i++, found += search.count)
        RP_TRY(word_answer(request->pool, self, found, search.count, &answers[i], error));
    return RIPOSTE_OK;
}

static riposte_status score_some(const generator *self, rp_compute *compute,
                                 const riposte_dialog *dialog, size_t first, double *scores,
                                 riposte_error *error) {
    RP_SCOPED_POOL(pool);
    int count = (int)RP_MIN(dialog->candidate_count - first, (size_t)CANDIDATES_AT_ONCE);
    rp_phrase context, replies[CANDIDATES_AT_ONCE];
    RP_TRY(rp_code_context(&pool, &self->coder, dialog, &context, error));
    for (int i = 0; i < count; i++)
        RP_TRY(rp_code_reply(&pool, &self->coder, dialog->candidates[first + i].text, &replies[i],
                             error));
    float *losses;
    rp_compute_reset(compute);
    RP_TRY(rp_reply_losses(&(rp_pass){&self->model, compute, &pool},
                           &(rp_exercise){&context, 1, replies, count, .reply_words_only = true},
                           &losses, error));
    for (int i = 0; i < count; i++) scores[first + i] = -losses[i];
    return RIPOSTE_OK;
}

static riposte_status score(const void *model, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    for (size_t d = 0; d < request->contexts.count; d++) {
        const riposte_dialog *dialog = &request->contexts.items[d];
        for (size_t first = 0; first < dialog->candidate_count; first += CANDIDATES_AT_ONCE)
            RP_TRY(score_some(model, scratch, dialog, first, scores, error));
        scores += dialog->candidate_count;
    }
    return RIPOSTE_OK;
}

static riposte_status likelihood(const void *model, void *scratch, rp_dialogs dialogs, double *loss,
                                 size_t *words, riposte_error *error) {
    const generator *self = model;
    RP_SCOPED_POOL(pool);
    rp_pairs pairs;
    RP_TRY(rp_code_pairs(&pool, &self->coder, dialogs, &pairs, error));
    return rp_total_loss(&self->model, scratch, pairs, loss, words, error);
}

static riposte_status word_vectors(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                   riposte_error *error) {
    (void)pool, (void)error;
    const rp_seq2seq *network = &((const generator *)model)->model;
    *vectors = (rp_word_vectors){network->vocabulary.words, (size_t)network->design.embedding,
                                 network->target->value.data};
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    const generator *self = model;
    const rp_vocabulary *vocabulary = &self->model.vocabulary;
    json_t *facts =
        json_pack("{s:i,s:i,s:I,s:o,s:o}", "vocabulary", rp_vocabulary_size(vocabulary),
                  "reply_words", vocabulary->reply_words - RP_FIRST_WORD, "parameters",
                  (json_int_t)rp_network_size(&self->model.network), "design",
                  rp_design_json(&self->model.design), "curves", json_deep_copy(self->curves));
    RP_NEED(facts && json_object_update_new(description, facts) == 0);
    return RIPOSTE_OK;
}

#define GENERATOR_SYSTEM(name, kind)                                                               \
    static riposte_status train_##name(const rp_training *training, const rp_section *out,         \
                                       riposte_error *error) {                                     \
        return train(kind, training, out, error);                                                  \
    }                                                                                              \
    const rp_system rp_##name##_system = {#name,                                                   \
                                          .free_text = true,                                       \
                                          .train = train_##name,                                   \
                                          .load = load,                                            \
                                          .open_scratch = open_scratch,                            \
                                          .propose = propose,                                      \
                                          .score = score,                                          \
                                          .likelihood = likelihood,                                \
                                          .word_vectors = word_vectors,                            \
                                          .describe = describe};

GENERATOR_SYSTEM(lstm, RIPOSTE_SYSTEM_LSTM)
GENERATOR_SYSTEM(blstm, RIPOSTE_SYSTEM_BLSTM)
GENERATOR_SYSTEM(hred, RIPOSTE_SYSTEM_HRED)
GENERATOR_SYSTEM(baseline, RIPOSTE_SYSTEM_BASELINE)
