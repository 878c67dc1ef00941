#include "task/qdlm.h"

#include "base/stored.h"
#include "task/parts.h"
#include "task/proposals.h"

#include <math.h>
#include <time.h>

/* Below these a person takes the turn, unless the caller sets a limit. Many wordings may be right,
 * and a wrong one costs little; a wrong call costs more. */
static const double LEAST_FOR_WORDS = 0.15, LEAST_FOR_CALLS = 0.3;

rp_task_sections rp_task_sections_of(const rp_section *section) {
    return (rp_task_sections){rp_section_of(section, "schema"),   rp_section_of(section, "acts"),
                              rp_section_of(section, "tracker"),  rp_section_of(section, "pointer"),
                              rp_section_of(section, "filler"),   rp_section_of(section, "topics"),
                              rp_section_of(section, "policy"),   rp_section_of(section, "ngrams"),
                              rp_section_of(section, "knowledge")};
}

static riposte_status load_calibration(const rp_section *in, rp_task_calibration *calibration,
                                       riposte_error *error) {
    const float *settings;
    size_t count = sizeof *calibration / sizeof *settings;
    RP_TRY(rp_get_weights(in, "calibration", count, &settings, error));
    for (size_t i = 0; i < count; i++)
        if (settings[i] <= 0 || settings[i] > 4) return RP_DAMAGED(in, "calibration");
    memcpy(calibration, settings, sizeof *calibration);
    return calibration->rare_share < 0.5F ? RIPOSTE_OK : RP_DAMAGED(in, "calibration");
}

static riposte_status load(const rp_section *in, const rp_style *style, const void **loaded,
                           riposte_error *error) {
    (void)style;
    rp_task_model *model;
    rp_task_sections parts = rp_task_sections_of(in);
    RP_NEW(in->store->pool, model, 1);
    RP_TRY(rp_schema_load(&parts.schema, &model->schema, error));
    RP_TRY(rp_acts_load(&parts.acts, &model->schema, &model->acts, error));
    RP_TRY(rp_chooser_load(&parts.tracker, &model->tracker, error));
    RP_TRY(rp_chooser_load(&parts.pointer, &model->pointer, error));
    RP_TRY(rp_chooser_load(&parts.filler, &model->filler, error));
    RP_TRY(rp_chooser_load(&parts.topics, &model->topics, error));
    RP_TRY(rp_classifier_load(&parts.policy, &model->policy, error));
    RP_TRY(rp_ngrams_load(&parts.ngrams, &model->ngrams, error));
    RP_TRY(rp_knowledge_base_load(&parts.knowledge, &model->knowledge, error));
    uint32_t moves = rp_move_count(model);
    if (model->policy.outputs != rp_policy_outputs(model))
        return RP_DAMAGED(&parts.policy, "sizes");
    if (model->ngrams.classes != rp_move_class(model, moves))
        return RP_DAMAGED(&parts.ngrams, "sizes");
    RP_TRY(rp_get_vector(in, "flow", RP_U32, ((size_t)moves + 1) * moves, &model->flow, error));
    *loaded = model;
    return load_calibration(in, &model->calibration, error);
}

typedef struct {
    rp_decision choice;
    rp_proposals proposals;
    rp_extra_slot extras[RP_MOST_EXTRAS];
    size_t extra_count;
    char date_now[sizeof "2031-05-17"];
    rp_day day;
    rp_value today;
    rp_transcript transcript;
    rp_dialog_state state;
} workspace;

static riposte_status open_scratch(const void *model, rp_pool *pool, void **scratch,
                                   riposte_error *error) {
    (void)model;
    RP_NEED(*scratch = rp_pool_take(pool, 1, sizeof(workspace)));
    return RIPOSTE_OK;
}

static riposte_status read_options(const rp_schema *schema, const riposte_reply_options *options,
                                   workspace *work, riposte_error *error) {
    if (options->required_count > RP_MOST_EXTRAS)
        return RP_FAIL(RIPOSTE_BAD_CALL, "at most %d more slots can be required", RP_MOST_EXTRAS);
    work->extra_count = 0;
    for (size_t i = 0; i < options->required_count; i++) {
        riposte_setting slot = options->required[i];
        uint32_t field = rp_numbering_find(&schema->field_keys, rp_key_of(slot.name));
        if (field < schema->slot_count)
            return RP_FAIL(
                RIPOSTE_BAD_CALL,
                "the model has learned the slot %s from the logs; require only one that they lack",
                slot.name);
        if (field != RP_ABSENT && !schema->fields.items[field].listed) field = RP_ABSENT;
        if (field == RP_ABSENT && !slot.value)
            return RP_FAIL(
                RIPOSTE_BAD_CALL,
                "the model's knowledge base has no field %s; check the name, or give its "
                "question as %s=QUESTION, and the answer will be the value",
                slot.name, slot.name);
        work->extras[work->extra_count++] = (rp_extra_slot){slot.name, slot.value, field};
    }
    const char *today = NULL;
    struct tm now;
    if (options->live && localtime_r(&(time_t){time(NULL)}, &now) &&
        strftime(work->date_now, sizeof work->date_now, "%F", &now))
        today = work->date_now;
    for (size_t i = 0; i < options->variable_count; i++)
        if (strcmp(options->variables[i].name, "today") == 0) today = options->variables[i].value;
    work->today = today ? rp_value_of(rp_span_of(today)) : (rp_value){0};
    if (today && !rp_day_parse(work->today.text, &work->day))
        return RP_FAIL(RIPOSTE_BAD_CALL, "the variable today must be a date such as 2031-05-17");
    return RIPOSTE_OK;
}

static riposte_status follow_and_propose(rp_pool *pool, const rp_task_model *model, workspace *work,
                                         const rp_request *request, size_t context, size_t wanted,
                                         riposte_error *error) {
    RP_TRY(rp_transcribe(pool, &model->schema, &request->contexts.items[context],
                         work->today.key ? &work->day : NULL, &work->transcript, error));
    rp_dialog_state *state = &work->state;
    *state = (rp_dialog_state){model,           &work->transcript, &work->choice,
                               work->extras,    work->extra_count, work->today,
                               request->options};
    RP_TRY(rp_state_start(pool, state, error));
    while (state->at < work->transcript.step_count) rp_state_follow(state);
    return rp_draft_replies(pool, state, request->options->tools, request->options->tool_count,
                            wanted, &work->proposals, error);
}

static riposte_status write_answer(const workspace *work, const rp_request *request,
                                   riposte_answer *answer, riposte_error *error) {
    const rp_proposals *proposals = &work->proposals;
    rp_pool *pool = request->pool;
    RP_NEW(pool, answer->replies, proposals->count);
    answer->reply_count = proposals->count;
    for (size_t i = 0; i < proposals->count; i++) {
        const rp_proposal *proposal = &proposals->items[i];
        riposte_call *call = NULL;
        if (proposal->values) {
            RP_NEW(pool, call, 1);
            RP_TRY(rp_write_call(pool, &work->state, proposal, call, error));
        }
        answer->replies[i] =
            (riposte_reply){rp_pool_string(pool, proposal->text), call,
                            fminf(proposal->confidence, 1) * proposals->familiarity,
                            log(fmax(proposal->chance, 1e-30)), "qdlm"};
        RP_NEED(answer->replies[i].text);
    }
    double least = request->options->min_confidence;
    if (!(least > 0))
        least = proposals->count && answer->replies[0].call ? LEAST_FOR_CALLS : LEAST_FOR_WORDS;
    answer->handoff =
        !proposals->count || proposals->items[0].unworded || answer->replies[0].confidence < least;
    return request->options->explain
               ? rp_explain(pool, &work->state, proposals, &answer->explanation, error)
               : RIPOSTE_OK;
}

static riposte_status propose(const void *loaded, void *scratch, const rp_request *request,
                              riposte_answer *answers, riposte_error *error) {
    const rp_task_model *model = loaded;
    RP_TRY(read_options(&model->schema, request->options, scratch, error));
    for (size_t i = 0; i < request->contexts.count; i++) {
        RP_SCOPED_POOL(pool);
        RP_TRY(follow_and_propose(&pool, model, scratch, request, i,
                                  (size_t)request->options->count, error));
        RP_TRY(write_answer(scratch, request, &answers[i], error));
    }
    return RIPOSTE_OK;
}

static riposte_status score(const void *loaded, void *scratch, const rp_request *request,
                            double *scores, riposte_error *error) {
    const rp_task_model *model = loaded;
    workspace *work = scratch;
    RP_TRY(read_options(&model->schema, request->options, work, error));
    for (size_t i = 0; i < request->contexts.count; i++) {
        RP_SCOPED_POOL(pool);
        const riposte_dialog *dialog = &request->contexts.items[i];
        RP_TRY(follow_and_propose(&pool, model, work, request, i, RP_MOST_PROPOSALS, error));
        RP_TRY(rp_rank_candidates(&pool, &work->state, &work->proposals, dialog, scores, error));
        scores += dialog->candidate_count;
    }
    return RIPOSTE_OK;
}

static riposte_status describe(const void *model, json_t *description, riposte_error *error) {
    return rp_task_describe(model, description, error);
}

static const rp_system part = {
    .train = rp_task_train,
    .load = load,
    .open_scratch = open_scratch,
    .propose = propose,
    .score = score,
    .describe = describe,
};

static riposte_status train_parts(const rp_training *training, const rp_section *out,
                                  riposte_error *error) {
    return rp_parts_train(&part, training, out, error);
}

static riposte_status load_parts(const rp_section *in, const rp_style *style, const void **model,
                                 riposte_error *error) {
    (void)style;
    return rp_parts_load(&part, in, model, error);
}

const rp_system rp_qdlm_system = {"qdlm", .train = train_parts, .load = load_parts, RP_PARTS_CALLS};

riposte_status rp_qdlm_run_call(const void *loaded, const rp_facts *knowledge, rp_pool *pool,
                                const riposte_call *call, const char **result,
                                riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_parts *parts = loaded;
    json_t *arguments;
    *result = NULL;
    RP_TRY(rp_json_parse(pool, call->arguments, strlen(call->arguments), 0, &arguments, error));
    for (size_t i = 0; i < parts->count && !*result && json_is_object(arguments); i++) {
        const rp_task_model *model = parts->models[i];
        uint32_t tool = rp_numbering_find(&model->schema.tool_keys, rp_key_of(call->name));
        if (tool == RP_ABSENT) continue;
        rp_knowledge_base base = model->knowledge;
        if (knowledge->count) RP_TRY(rp_knowledge_base_build(&scratch, knowledge, &base, error));
        RP_TRY(rp_knowledge_base_query(&base, pool, arguments,
                                       model->schema.tools.items[tool].textual, result, error));
    }
    return RIPOSTE_OK;
}

static bool keeps_turn(const rp_acts *acts, const char *reply) {
    for (const rp_act *act = acts->items; act < acts->items + acts->count; act++)
        for (size_t i = 0; act->keeps_turn && i < act->template_count; i++)
            if (!act->templates[i].gap_count && !strcmp(act->templates[i].tail, reply)) return true;
    return false;
}

bool rp_qdlm_keeps_turn(const void *loaded, const char *reply) {
    const rp_parts *parts = loaded;
    for (size_t i = 0; i < parts->count; i++)
        if (keeps_turn(&((const rp_task_model *)parts->models[i])->acts, reply)) return true;
    return false;
}
