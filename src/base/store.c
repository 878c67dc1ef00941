#include "base/store.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[2 * RP_MOST_NAME_BYTES];
    size_t length;
} full_name;

static full_name name_in(const rp_section *section, const char *name) {
    full_name full;
    snprintf(full.text, sizeof full.text, "%s%s", section->prefix, name);
    full.length = strlen(full.text);
    return full;
}

riposte_status rp_store_create(rp_pool *pool, rp_section *root, riposte_error *error) {
    *root = (rp_section){0};
    RP_NEW(pool, root->store, 1);
    *root->store = (rp_store){.pool = pool, .path = "the new model"};
    return RIPOSTE_OK;
}

size_t rp_stored_bytes(const rp_stored *tensor) {
    static const size_t sizes[] = {[RP_U8] = 1,  [RP_I8] = 1,  [RP_U16] = 2, [RP_I32] = 4,
                                   [RP_U32] = 4, [RP_U64] = 8, [RP_F32] = 4, [RP_F64] = 8};
    return tensor->rows * RP_MAX(tensor->columns, (size_t)1) * sizes[tensor->element];
}

rp_section rp_section_of(const rp_section *parent, const char *name) {
    rp_section child = *parent;
    size_t used = strlen(child.prefix);
    snprintf(child.prefix + used, sizeof child.prefix - used, "%s.", name);
    return child;
}

const rp_stored *rp_section_find(const rp_section *section, const char *name) {
    full_name full = name_in(section, name);
    uint32_t number = rp_lexicon_find(&section->store->names, full.text, full.length);
    return number == RP_ABSENT ? NULL : &section->store->tensors.items[number];
}

riposte_status rp_section_lend(const rp_section *section, const char *name, rp_stored tensor,
                               riposte_error *error) {
    rp_store *store = section->store;
    full_name full = name_in(section, name);
    uint32_t number;
    RP_RESERVE(store->pool, store->tensors, store->tensors.count + 1);
    RP_TRY(rp_lexicon_add(store->pool, &store->names, full.text, full.length, &number, error));
    store->tensors.items[number] = tensor;
    store->tensors.count = store->names.texts.count;
    return RIPOSTE_OK;
}

riposte_status rp_section_put(const rp_section *section, const char *name, rp_stored tensor,
                              riposte_error *error) {
    size_t bytes = rp_stored_bytes(&tensor);
    uint64_t *copy;
    RP_NEW(section->store->pool, copy, bytes / sizeof *copy + 1);
    if (bytes) memcpy(copy, tensor.data, bytes);
    tensor.data = copy;
    return rp_section_lend(section, name, tensor, error);
}

void rp_section_report_damage(const rp_section *section, const char *name, riposte_error *error) {
    rp_error_set(error, RIPOSTE_BAD_INPUT,
                 "%s: the model is damaged (%s%s); restore a copy or train it again",
                 section->store->path, section->prefix, name);
}

riposte_status rp_section_get(const rp_section *section, const char *name, rp_stored *tensor,
                              riposte_error *error) {
    const rp_stored *found = rp_section_find(section, name);
    if (!found || found->element != tensor->element ||
        (tensor->rows != RP_ANY_SIZE && tensor->rows != found->rows) ||
        (tensor->columns == RP_ANY_SIZE ? !found->columns : tensor->columns != found->columns))
        return RP_DAMAGED(section, name);
    *tensor = *found;
    return RIPOSTE_OK;
}

riposte_status rp_section_put_json(const rp_section *section, const char *name, json_t *value,
                                   riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    RP_NEED(rp_json_keep(&scratch, value));
    const char *text = rp_json_text(&scratch, value);
    RP_NEED(text);
    return rp_section_put(section, name, (rp_stored){RP_U8, strlen(text), 0, text}, error);
}

riposte_status rp_section_get_json(const rp_section *section, const char *name, json_t **value,
                                   riposte_error *error) {
    rp_stored bytes = {RP_U8, RP_ANY_SIZE, 0, NULL};
    RP_TRY(rp_section_get(section, name, &bytes, error));
    RP_TRY(
        rp_json_parse(section->store->pool, bytes.data, bytes.rows, JSON_DECODE_ANY, value, error));
    return *value ? RIPOSTE_OK : RP_DAMAGED(section, name);
}

riposte_status rp_section_put_strings(const rp_section *section, const char *name,
                                      const char *const *texts, size_t count,
                                      riposte_error *error) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) bytes += strlen(texts[i]) + 1;
    char *joined;
    RP_NEW(section->store->pool, joined, bytes);
    char *end = joined;
    for (size_t i = 0; i < count; i++) end = stpcpy(end, texts[i]) + 1;
    return rp_section_lend(section, name, (rp_stored){RP_U8, bytes, 0, joined}, error);
}

riposte_status rp_section_get_strings(const rp_section *section, const char *name,
                                      const char ***texts, size_t *count, riposte_error *error) {
    rp_stored bytes = {RP_U8, RP_ANY_SIZE, 0, NULL};
    RP_TRY(rp_section_get(section, name, &bytes, error));
    const char *text = bytes.data;
    if (bytes.rows && text[bytes.rows - 1] != '\0') return RP_DAMAGED(section, name);
    *count = 0;
    for (size_t i = 0; i < bytes.rows; i++) *count += text[i] == '\0';
    RP_NEW(section->store->pool, *texts, *count);
    for (size_t i = 0; i < *count; i++, text += strlen(text) + 1) (*texts)[i] = text;
    return RIPOSTE_OK;
}

riposte_status rp_section_get_lexicon(const rp_section *section, const char *name,
                                      rp_lexicon *lexicon, riposte_error *error) {
    const char **texts;
    size_t count;
    RP_TRY(rp_section_get_strings(section, name, &texts, &count, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        RP_TRY(rp_lexicon_add(section->store->pool, lexicon, texts[i], strlen(texts[i]), &number,
                              error));
        if (number != i) return RP_DAMAGED(section, name);
    }
    return RIPOSTE_OK;
}

riposte_status rp_section_copy(const rp_section *from, const rp_section *to, riposte_error *error) {
    size_t skipped = strlen(from->prefix), count = from->store->tensors.count;
    for (size_t i = 0; i < count; i++) {
        const char *name = from->store->names.texts.items[i];
        if (strncmp(name, from->prefix, skipped) == 0)
            RP_TRY(rp_section_put(to, name + skipped, from->store->tensors.items[i], error));
    }
    return RIPOSTE_OK;
}
