#include "agent/wrapped.h"

#include "agent/systems.h"

bool rp_is_wrapper_section(const rp_section *section) {
    return rp_section_find(section, "wrapper") != NULL;
}

static riposte_status train_or_keep(const rp_system *system, const rp_training *training,
                                    const rp_section *out, riposte_error *error) {
    if (!training->from) return system->train(training, out, error);
    const riposte_train_options *options = training->options;
    rp_section earlier = rp_section_of(training->from, "generator");
    if (!rp_is_wrapper_section(training->from) && !options->epochs && !options->adversarial)
        return rp_section_copy(&earlier, out, error);
    rp_training going_on = *training;
    going_on.from = &earlier;
    return system->train(&going_on, out, error);
}

riposte_status rp_wrapped_train(const rp_training *training, const rp_section *out,
                                rp_wrapped *wrapped, riposte_error *error) {
    const rp_system *system = rp_system_of(training->options->system);
    rp_section generator = rp_section_of(out, "generator");
    RP_TRY(train_or_keep(system, training, &generator, error));
    RP_TRY(rp_section_put_json(out, "system", json_string(system->name), error));
    RP_TRY(rp_section_put_json(out, "wrapper", json_true(), error));
    return rp_wrapped_load(out, training->style, wrapped, error);
}

riposte_status rp_wrapped_load(const rp_section *in, const rp_style *style, rp_wrapped *wrapped,
                               riposte_error *error) {
    json_t *name;
    riposte_system kind;
    RP_TRY(rp_section_get_json(in, "system", &name, error));
    if (!json_is_string(name) || !rp_system_choice(json_string_value(name), &kind) ||
        !rp_is_generator(kind))
        return RP_DAMAGED(in, "system");
    rp_section generator = rp_section_of(in, "generator");
    wrapped->system = rp_system_of(kind);
    return wrapped->system->load(&generator, style, &wrapped->model, error);
}

riposte_status rp_wrapped_likelihood(const void *model, void *scratch, rp_dialogs dialogs,
                                     double *loss, size_t *words, riposte_error *error) {
    const rp_wrapped *wrapped = model;
    return wrapped->system->likelihood(wrapped->model, *(void **)scratch, dialogs, loss, words,
                                       error);
}

riposte_status rp_wrapped_word_vectors(const void *model, rp_pool *pool, rp_word_vectors *vectors,
                                       riposte_error *error) {
    const rp_wrapped *wrapped = model;
    return wrapped->system->word_vectors(wrapped->model, pool, vectors, error);
}
