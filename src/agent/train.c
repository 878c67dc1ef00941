/* From dialogs to a model file: chooses the system, masks the dialogs, and lets the system learn.
 */
#include "agent/checks.h"
#include "agent/prepare.h"
#include "agent/split.h"
#include "agent/systems.h"
#include "agent/wrapped.h"
#include "base/file.h"
#include "base/threads.h"
#include "retrieve/retriever_assist.h"
#include "retrieve/word2vec.h"
#include "task/qdlm.h"

#include <string.h>
#include <sys/stat.h>

/* Of a generator's shares, the first rank sees so many dialogs to learn masks and word vectors. */
enum { MOST_DIALOGS_SAMPLED = 200000 };

typedef struct {
    rp_pool *pool;
    riposte_train_options options;
    rp_shares shares;
    rp_dialogs all; /* in a team: every `stride`th dialog on the ranks that need them, else none */
    size_t stride;
    rp_facts knowledge;
    riposte_model *old; /* the model to go on from, or NULL */
    riposte_model *model;
    rp_section from;
    rp_training training;
} train_job;

static riposte_status new_model(rp_pool *pool, riposte_model **model, riposte_error *error) {
    RP_NEW(pool, *model, 1);
    RP_NEED(rp_pool_adopt(pool, &(*model)->pool));
    return RIPOSTE_OK;
}

/* Finds out now, not after hours of training, whether the model can be written. */
static riposte_status prepare_output(train_job *job, const char *path, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    struct stat facts;
    if (!*path) return RP_FAIL(RIPOSTE_BAD_CALL, "the model's path is empty; name a file");
    if (stat(path, &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISCHR(facts.st_mode)))
        return RIPOSTE_OK; /* a stream has no place for a checkpoint */
    rp_new_file *trial;
    if (rp_is_first(job->options.team)) RP_TRY(rp_file_begin(&scratch, path, &trial, error));
    RP_NEED(job->training.checkpoint = rp_pool_format(job->pool, "%s.checkpoint", path));
    return RIPOSTE_OK;
}

/* A wrapper finds a bare generator where it would have stored its own. */
static riposte_status present_as_wrapped(train_job *job, riposte_error *error) {
    rp_section bare = job->from;
    RP_TRY(rp_store_create(job->pool, &job->from, error));
    job->from.store->path = bare.store->path;
    rp_section generator = rp_section_of(&job->from, "generator");
    RP_TRY(rp_section_copy(&bare, &generator, error));
    return rp_section_put_json(&job->from, "system", json_string(job->old->system->name), error);
}

/* Takes the system and the treatment of text from the old model. */
static riposte_status go_on_from_old(train_job *job, riposte_error *error) {
    riposte_train_options *options = &job->options;
    RP_TRY(new_model(job->pool, &job->old, error));
    RP_TRY(rp_model_read(options->from, job->old, error));
    const riposte_model *old = job->old;
    const char *name = json_string_value(json_object_get(old->facts, "generator"));
    riposte_system system;
    if (!rp_system_choice(name ? name : old->system->name, &system))
        return RP_DAMAGED(&old->root, "model");
    if (options->system != RIPOSTE_SYSTEM_AUTO && options->system != system)
        return RP_FAIL(RIPOSTE_BAD_CALL, "%s holds the system '%s'; leave out --system or --from",
                       options->from, rp_system_of(system)->name);
    if (options->pretokenized && !old->pretokenized)
        return RP_FAIL(RIPOSTE_BAD_CALL, "%s was trained without --pretokenized; leave it out",
                       options->from);
    options->system = system;
    options->pretokenized = old->pretokenized;
    const rp_system *wrapper = rp_wrapper_for(options);
    if (name && wrapper && wrapper != old->system)
        return RP_FAIL(RIPOSTE_BAD_CALL, "%s is already '%s'; start from the bare generator",
                       options->from, old->system->name);
    job->model->system = wrapper ? wrapper : old->system;
    job->model->masked = old->masked;
    job->from = rp_section_of(&old->root, "system");
    job->training.from = &job->from;
    return wrapper && !name ? present_as_wrapped(job, error) : RIPOSTE_OK;
}

static riposte_status gather_dialogs(train_job *job, riposte_error *error) {
    const riposte_train_options *options = &job->options;
    const rp_system *wrapper = rp_wrapper_for(options), *known = job->model->system;
    rp_teamwork teamwork = rp_teamwork_of(known     ? known
                                          : wrapper ? wrapper
                                                    : rp_system_of(options->system));
    job->stride = 1;
    if (options->team && teamwork == RP_SHARES_SUFFICE) {
        if (options->pretokenized && !options->adversarial) return RIPOSTE_OK;
        job->stride = (job->shares.total - 1) / MOST_DIALOGS_SAMPLED + 1;
    }
    return rp_shares_gather(job->pool, &job->shares, job->stride, teamwork == RP_EACH_NEEDS_ALL,
                            &job->all, error);
}

static riposte_status choose_system(train_job *job, riposte_error *error) {
    riposte_train_options *options = &job->options;
    const rp_system *wrapper = rp_wrapper_for(options);
    bool task = job->knowledge.count > 0;
    if (!task) RP_TRY(rp_is_task(job->all, &task, error));
    RP_TRY(rp_team_follow(options->team, &task, sizeof task, error));
    if (options->system == RIPOSTE_SYSTEM_AUTO && (wrapper || task))
        options->system = wrapper ? RIPOSTE_SYSTEM_LSTM : RIPOSTE_SYSTEM_QDLM;
    riposte_model *model = job->model;
    model->system = wrapper ? wrapper : rp_system_for(options->system, task);
    model->masked = !options->pretokenized && (model->system->free_text || !task);
    return RIPOSTE_OK;
}

static riposte_status check_choice(const train_job *job, riposte_error *error) {
    const riposte_train_options *options = &job->options;
    if (rp_is_generator(options->system)) return RIPOSTE_OK;
    if (options->adversarial || rp_wrapper_for(options))
        return RP_FAIL(RIPOSTE_BAD_CALL,
                       "--%s needs a generator (lstm, blstm, hred or baseline), not '%s'",
                       options->adversarial ? "adversarial"
                       : options->steer     ? "steer"
                                            : "examples-first",
                       rp_system_of(options->system)->name);
    return RIPOSTE_OK;
}

static riposte_status set_dev_aside(train_job *job, riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_training *training = &job->training;
    const rp_shares *shares = &job->shares;
    const bool *aside;
    RP_TRY(rp_choose_aside(&scratch, shares, &aside, error));
    RP_TRY(rp_part_dialogs(job->pool, job->all, aside, job->stride, &training->train,
                           &training->dev, error));
    if (!shares->team) return RIPOSTE_OK;
    rp_shares dev;
    RP_TRY(rp_part_dialogs(job->pool, shares->own, aside + shares->place.first, 1, &training->share,
                           &training->dev, error));
    RP_TRY(rp_shares_open(shares->team, training->dev, &dev, error));
    return rp_shares_gather(job->pool, &dev, 1, true, &training->dev, error);
}

static riposte_status prepare_dialogs(train_job *job, riposte_error *error) {
    rp_training *training = &job->training;
    training->train = job->all;
    training->dev = (rp_dialogs){job->options.dev, job->options.dev ? job->options.dev_count : 0};
    if (job->options.team) training->share = job->shares.own;
    if (!job->options.dev) RP_TRY(set_dev_aside(job, error));
    if (job->model->masked)
        RP_TRY(rp_learn_masks(job->pool, job->all, job->old, job->model, training, error));
    RP_TRY(rp_model_load_style(job->model, error));
    training->style = job->model->style;
    return RIPOSTE_OK;
}

static riposte_status learn_reward_vectors(train_job *job, riposte_error *error) {
    if (!job->options.adversarial || job->options.similarity_weight == 0) return RIPOSTE_OK;
    rp_training *training = &job->training;
    riposte_vector_options options = rp_word2vec_options(&job->options);
    rp_word_vectors *vectors;
    RP_NEW(job->pool, vectors, 1);
    training->vectors = vectors;
    if (rp_is_first(job->options.team))
        RP_TRY(rp_word2vec_learn(job->pool, training->train, training->style, &options, vectors,
                                 error));
    return rp_follow_vectors(job->pool, job->options.team, vectors, error);
}

static bool is_wrapped(const train_job *job) {
    riposte_system chosen = job->options.system;
    return rp_is_generator(chosen) && rp_system_of(chosen) != job->model->system;
}

/* Holds nothing that differs between an unbroken run and a resumed one. */
static riposte_status put_facts(const train_job *job, riposte_error *error) {
    const riposte_model *model = job->model;
    const rp_system *chosen = rp_system_of(job->options.system);
    rp_dialogs own = rp_own_share(&job->training);
    double counts[] = {(double)own.count, (double)rp_count_examples(own)};
    RP_TRY(rp_team_sum(job->options.team, counts, RP_COUNT(counts), error));
    json_t *facts =
        json_pack("{s:s, s:s*, s:b, s:b, s:I, s:I, s:I, s:s}", "system", model->system->name,
                  "generator", is_wrapped(job) ? chosen->name : NULL, "masked", model->masked,
                  "pretokenized", job->options.pretokenized, "train_dialogs", (json_int_t)counts[0],
                  "train_turns", (json_int_t)counts[1], "dev_dialogs",
                  (json_int_t)job->training.dev.count, "version", riposte_version());
    return rp_section_put_json(&model->root, "model", facts, error);
}

static riposte_status check_logs(const riposte_team *team, rp_dialogs dialogs, const char *name,
                                 riposte_error *error) {
    RP_TRY(rp_check_dialogs(dialogs, error));
    double counts[] = {(double)dialogs.count, (double)rp_count_examples(dialogs)};
    RP_TRY(rp_team_sum(team, counts, RP_COUNT(counts), error));
    if (counts[0] >= RP_ABSENT)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "%s hold too many dialogs; use fewer", name);
    if (counts[1] > 0) return RIPOSTE_OK;
    rp_error_set(error, RIPOSTE_BAD_INPUT,
                 "%s hold no agent replies to learn from; export whole conversations, with both "
                 "sides' messages",
                 name);
    if (dialogs.count && dialogs.items[0].file) rp_error_locate(error, "%s", dialogs.items[0].file);
    return RIPOSTE_BAD_INPUT;
}

/* What the ranks after the first do, into a model that is never written. */
static riposte_status assist(const train_job *job, const rp_section *out, riposte_error *error) {
    const rp_system *system = job->model->system;
    if (rp_teamwork_of(system) == RP_FIRST_WORKS_ALONE) return RIPOSTE_OK;
    if (job->options.system == RIPOSTE_SYSTEM_AUTO)
        return rp_retriever_assist(&job->training, error);
    if (is_wrapped(job)) return rp_wrapped_train(&job->training, out, &(rp_wrapped){0}, error);
    return system->train(&job->training, out, error);
}

riposte_status riposte_train(const riposte_dialog *dialogs, size_t count,
                             const riposte_train_options *options, const char *path,
                             riposte_error *error) {
    RP_SCOPED_POOL(pool);
    train_job job = {&pool, RIPOSTE_TRAIN_DEFAULTS};
    if (options) job.options = *options;
    options = &job.options;
    job.training = (rp_training){.options = options, .knowledge = &job.knowledge};
    RP_TRY(rp_check_train_options(options, error));
    job.options.threads = rp_thread_count(options->threads);
    RP_TRY(check_logs(options->team, (rp_dialogs){dialogs, count}, "the logs", error));
    RP_TRY(rp_shares_open(options->team, (rp_dialogs){dialogs, count}, &job.shares, error));
    if (options->dev)
        RP_TRY(check_logs(NULL, (rp_dialogs){options->dev, options->dev_count}, "the dev logs",
                          error));
    RP_TRY(prepare_output(&job, path, error));
    for (size_t i = 0; i < options->knowledge_file_count; i++)
        RP_TRY(rp_knowledge_read(&pool, options->knowledge_files[i], &job.knowledge, error));

    RP_TRY(new_model(&pool, &job.model, error));
    RP_TRY(rp_store_create(&job.model->pool, &job.model->root, error));
    if (options->from) RP_TRY(go_on_from_old(&job, error));
    RP_TRY(gather_dialogs(&job, error));
    if (!options->from) RP_TRY(choose_system(&job, error));
    RP_TRY(check_choice(&job, error));
    RP_TRY(prepare_dialogs(&job, error));
    RP_TRY(learn_reward_vectors(&job, error));
    RP_TRY(put_facts(&job, error));
    RP_TRY(rp_begin_stage(options, job.model->system->name, error));
    rp_section out = rp_section_of(&job.model->root, "system");
    if (!rp_is_first(options->team)) return assist(&job, &out, error);
    RP_TRY(job.model->system->train(&job.training, &out, error));
    return rp_store_write(job.model->root.store, path, error);
}
