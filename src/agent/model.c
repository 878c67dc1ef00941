#include "agent/model.h"

#include "agent/systems.h"

#include <stdlib.h>

riposte_status rp_model_load_privacy(riposte_model *model, riposte_error *error) {
    rp_section in = rp_section_of(&model->root, "privacy");
    return model->masked ? rp_privacy_load(&in, &model->privacy, error) : RIPOSTE_OK;
}

riposte_status rp_model_load_style(riposte_model *model, riposte_error *error) {
    rp_section in = rp_section_of(&model->root, "style");
    model->style = rp_style_pretokenized();
    return model->masked ? rp_style_load(&in, &model->style, error) : RIPOSTE_OK;
}

static riposte_status read_facts(riposte_model *model, riposte_error *error) {
    const char *path = model->root.store->path;
    if (!rp_section_find(&model->root, "model"))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: this is a checkpoint or a part, not a model; name the file that "
                       "training wrote, or finish the training with --resume",
                       path);
    RP_TRY(rp_section_get_json(&model->root, "model", &model->facts, error));
    const char *name;
    int masked, pretokenized;
    if (json_unpack(model->facts, "{s:s, s:b, s:b}", "system", &name, "masked", &masked,
                    "pretokenized", &pretokenized) != 0)
        return RP_DAMAGED(&model->root, "model");
    model->masked = masked;
    model->pretokenized = pretokenized;
    if (!(model->system = rp_system_named(name)))
        return RP_FAIL(RIPOSTE_BAD_INPUT,
                       "%s: this version has no system '%s'; update Riposte or train it again",
                       path, name);
    return RIPOSTE_OK;
}

riposte_status rp_model_read(const char *path, riposte_model *model, riposte_error *error) {
    RP_TRY(rp_store_read(&model->pool, path, &model->root, error));
    return read_facts(model, error);
}

/* The newest curve comes first. */
static riposte_status note_dev_perplexity(riposte_model *model, riposte_error *error) {
    if (!model->system->likelihood) return RIPOSTE_OK;
    RP_SCOPED_POOL(scratch);
    json_t *description = rp_json_keep(&scratch, json_object());
    RP_NEED(description);
    RP_TRY(model->system->describe(model->loaded, description, error));
    json_t *curve =
        json_object_iter_value(json_object_iter(json_object_get(description, "curves")));
    for (size_t i = 0; i < json_array_size(curve); i++) {
        json_t *point = json_array_get(curve, i);
        if (json_object_get(point, "kept"))
            model->dev_perplexity = json_number_value(json_object_get(point, "dev_perplexity"));
    }
    return RIPOSTE_OK;
}

riposte_status rp_model_load(riposte_model *model, riposte_error *error) {
    RP_TRY(read_facts(model, error));
    RP_TRY(rp_model_load_privacy(model, error));
    RP_TRY(rp_model_load_style(model, error));
    rp_section in = rp_section_of(&model->root, "system");
    RP_TRY(model->system->load(&in, model->style, &model->loaded, error));
    return note_dev_perplexity(model, error);
}

riposte_status riposte_model_open(const char *path, riposte_model **model, riposte_error *error) {
    RP_NEED(*model = calloc(1, sizeof **model));
    riposte_status status = rp_store_read(&(*model)->pool, path, &(*model)->root, error);
    if (status == RIPOSTE_OK) status = rp_model_load(*model, error);
    if (status != RIPOSTE_OK) {
        riposte_model_free(*model);
        *model = NULL;
    }
    return status;
}

void riposte_model_free(riposte_model *model) {
    if (!model) return;
    rp_pool_free(&model->pool);
    free(model);
}

bool riposte_is_model(const char *path) {
    return rp_store_recognise(path);
}

riposte_status riposte_model_describe(const riposte_model *model, char **json,
                                      riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_store *store = model->root.store;
    size_t bytes = 0;
    for (size_t i = 0; i < store->tensors.count; i++)
        bytes += rp_stored_bytes(&store->tensors.items[i]);
    json_t *description = rp_json_keep(&scratch, json_deep_copy(model->facts));
    RP_NEED(json_object_set_new(description, "bytes", json_integer((json_int_t)bytes)) == 0);
    RP_TRY(model->system->describe(model->loaded, description, error));
    RP_NEED(*json = json_dumps(description, JSON_REAL_PRECISION(8)));
    return RIPOSTE_OK;
}

riposte_status rp_model_mask(const riposte_model *model, rp_pool *pool, rp_dialogs dialogs,
                             rp_dialogs *masked, riposte_error *error) {
    *masked = dialogs;
    if (!model->privacy) return RIPOSTE_OK;
    riposte_dialog *copies;
    RP_NEW(pool, copies, dialogs.count);
    for (size_t i = 0; i < dialogs.count; i++)
        RP_TRY(rp_privacy_mask_context(model->privacy, pool, &dialogs.items[i], &copies[i], error));
    masked->items = copies;
    return RIPOSTE_OK;
}
