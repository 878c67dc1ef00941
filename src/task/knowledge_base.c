#include "task/knowledge_base.h"

#include "base/stored.h"

riposte_status rp_knowledge_base_build(rp_pool *pool, const rp_facts *facts,
                                       rp_knowledge_base *base, riposte_error *error) {
    size_t count = facts ? facts->count : 0;
    rp_lexicon texts = {0};
    uint32_t *numbers;
    RP_NEW(pool, numbers, 3 * count);
    for (size_t i = 0; i < count; i++) {
        const char *parts[] = {facts->items[i].entity, facts->items[i].field,
                               facts->items[i].value};
        for (size_t j = 0; j < 3; j++)
            RP_TRY(rp_lexicon_add(pool, &texts, parts[j], strlen(parts[j]), &numbers[3 * i + j],
                                  error));
    }
    *base = (rp_knowledge_base){texts.texts.items, numbers, texts.texts.count, count};
    return RIPOSTE_OK;
}

riposte_status rp_knowledge_base_save(const rp_facts *facts, const rp_section *out,
                                      riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_knowledge_base base;
    RP_TRY(rp_knowledge_base_build(&pool, facts, &base, error));
    RP_TRY(rp_section_put_strings(out, "texts", base.texts, base.text_count, error));
    return rp_put_vector(out, "facts", RP_U32, base.facts, 3 * base.fact_count, error);
}

riposte_status rp_knowledge_base_load(const rp_section *in, rp_knowledge_base *base,
                                      riposte_error *error) {
    const rp_stored *facts = rp_section_find(in, "facts");
    base->fact_count = facts ? facts->rows / 3 : 0;
    RP_TRY(rp_section_get_strings(in, "texts", &base->texts, &base->text_count, error));
    return rp_get_indices(in, "facts", 3 * base->fact_count, base->text_count, &base->facts, error);
}

/* Moves each entity that has met `met` conditions, and meets this one, on by one. */
static bool narrow(const rp_knowledge_base *base, const uint64_t *keys, uint64_t field,
                   uint64_t value, uint32_t met, uint32_t *progress) {
    bool entity = field == rp_key_of(RP_ENTITY_FIELD), known = entity;
    for (const uint32_t *fact = base->facts; fact < base->facts + 3 * base->fact_count; fact += 3) {
        known |= keys[fact[1]] == field;
        bool matches =
            entity ? keys[fact[0]] == value : keys[fact[1]] == field && keys[fact[2]] == value;
        if (matches && progress[fact[0]] == met) progress[fact[0]]++;
    }
    return known;
}

static riposte_status add_fact(const rp_knowledge_base *base, const uint32_t *fact, json_t *records,
                               riposte_error *error) {
    const char *entity = base->texts[fact[0]];
    json_t *record = json_object_get(records, entity);
    if (!record) {
        record = json_pack("{ss}", RP_ENTITY_FIELD, entity);
        RP_NEED(!json_object_set_new(records, entity, record));
    }
    RP_NEED(!json_object_set_new(record, base->texts[fact[1]], json_string(base->texts[fact[2]])));
    return RIPOSTE_OK;
}

static riposte_status write_matches(const rp_knowledge_base *base, rp_pool *pool,
                                    const uint32_t *progress, uint32_t met, bool as_facts,
                                    const char **result, riposte_error *error) {
    rp_buffer lines = {0};
    json_t *records = rp_json_keep(pool, json_object()), *list = rp_json_keep(pool, json_array()),
           *record;
    RP_NEED(records && list);
    for (const uint32_t *fact = base->facts; fact < base->facts + 3 * base->fact_count; fact += 3) {
        if (progress[fact[0]] != met) continue;
        if (!as_facts) RP_TRY(add_fact(base, fact, records, error));
        else
            RP_TRY(rp_buffer_format(pool, &lines, error, "%s%s\t%s\t%s", lines.count ? "\n" : "",
                                    base->texts[fact[0]], base->texts[fact[1]],
                                    base->texts[fact[2]]));
    }
    const char *entity;
    json_object_foreach (records, entity, record) RP_NEED(!json_array_append(list, record));
    RP_NEED(*result = !as_facts ? rp_json_text(pool, list) : lines.count ? lines.items : "");
    return RIPOSTE_OK;
}

riposte_status rp_knowledge_base_query(const rp_knowledge_base *base, rp_pool *pool,
                                       json_t *arguments, bool as_facts, const char **result,
                                       riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    uint64_t *keys;
    uint32_t *progress, met = 0;
    *result = NULL;
    if (!base->fact_count) return RIPOSTE_OK;
    RP_NEW(&scratch, keys, base->text_count);
    RP_NEW(&scratch, progress, base->text_count);
    for (size_t i = 0; i < base->text_count; i++) keys[i] = rp_key_of(base->texts[i]);
    const char *name;
    json_t *value;
    json_object_foreach (arguments, name, value) {
        const char *text =
            json_is_string(value) ? json_string_value(value) : rp_json_text(&scratch, value);
        RP_NEED(text);
        if (!narrow(base, keys, rp_key_of(name), rp_key_of(text), met++, progress))
            return RIPOSTE_OK;
    }
    return write_matches(base, pool, progress, met, as_facts, result, error);
}
