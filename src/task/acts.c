#include "task/acts.h"

#include "base/stored.h"

size_t rp_record_facts(const rp_schema *schema, const rp_transcript *transcript, uint32_t record,
                       uint64_t facts[RP_MOST_GAPS]) {
    size_t count = 0;
    if (record >= transcript->records.count) return 0;
    for (uint32_t at = transcript->records.items[record].first;
         at != RP_ABSENT && count < RP_MOST_GAPS; at = transcript->cells.items[at].next) {
        const rp_cell *cell = &transcript->cells.items[at];
        if (cell->field == RP_ABSENT) continue;
        const rp_field *field = &schema->fields.items[cell->field];
        if (field->form == RP_FORM_FLAG ||
            (field->closed && field->form == RP_FORM_TEXT && field->kind >= schema->slot_count))
            facts[count++] = rp_join(cell->value.key, cell->field);
    }
    return count;
}

const char *rp_act_label(rp_pool *pool, const rp_schema *schema, const rp_act *act) {
    if (!act->template_count) return "…";
    const rp_template *first = act->templates;
    const char *label = "";
    for (const rp_gap *gap = first->gaps; label && gap < first->gaps + first->gap_count; gap++)
        label = rp_pool_format(
            pool, "%s%s{%s}", label, gap->before,
            gap->field == RP_FOUND_FIELD ? "#" : schema->fields.items[gap->field].name);
    return label ? rp_pool_format(pool, "%s%s", label, first->tail) : NULL;
}

static json_t *pack_bag(rp_bag bag) {
    json_t *words = json_array();
    for (size_t i = 0; i < bag.count; i++)
        rp_json_push(&words, json_integer((json_int_t)bag.words[i]));
    return words;
}

static json_t *pack_template(const rp_template *template) {
    json_t *gaps = json_array();
    for (const rp_gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
        rp_json_push(&gaps, json_pack("[sii]", gap->before, gap->field, gap->offset));
    return json_pack("[osfoo]", gaps, template->tail, template->typicality,
                     pack_bag(template->conditions), pack_bag(template->cue));
}

static json_t *pack_act(const rp_act *act) {
    json_t *asks = json_array(), *templates = json_array();
    for (size_t i = 0; i < act->ask_count; i++) rp_json_push(&asks, json_integer(act->asks[i]));
    for (size_t i = 0; i < act->template_count; i++)
        rp_json_push(&templates, pack_template(&act->templates[i]));
    return json_pack("[ooiiibbbbb]", asks, templates, act->uses, act->family, act->leads_to,
                     act->keeps_turn, act->reports, act->needs_record, act->needs_result,
                     act->needs_all);
}

riposte_status rp_acts_save(const rp_acts *acts, const rp_section *out, riposte_error *error) {
    json_t *items = json_array();
    for (size_t i = 0; i < acts->count; i++) rp_json_push(&items, pack_act(&acts->items[i]));
    RP_TRY(rp_section_put_json(
        out, "acts", json_pack("[bbo]", acts->scripted, acts->scripted_users, items), error));
    rp_section agent = rp_section_of(out, "agent"), user = rp_section_of(out, "user");
    RP_TRY(rp_quantizer_save(&acts->agent, &agent, error));
    return rp_quantizer_save(&acts->user, &user, error);
}

static riposte_status load_bag(rp_pool *pool, const json_t *packed, rp_bag *bag,
                               riposte_error *error) {
    uint64_t *words;
    RP_NEW(pool, words, json_array_size(packed));
    *bag = (rp_bag){words, json_array_size(packed)};
    for (size_t i = 0; i < bag->count; i++)
        words[i] = (uint64_t)json_integer_value(json_array_get(packed, i));
    return RIPOSTE_OK;
}

static riposte_status load_template(const rp_section *in, const rp_schema *schema, json_t *packed,
                                    rp_template *template, riposte_error *error) {
    rp_pool *pool = in->store->pool;
    json_t *gaps, *conditions, *cue;
    if (json_unpack(packed, "[osfoo]", &gaps, &template->tail, &template->typicality, &conditions,
                    &cue) ||
        (template->gap_count = json_array_size(gaps)) > RP_MOST_GAPS)
        return RP_DAMAGED(in, "acts");
    RP_NEW(pool, template->gaps, template->gap_count);
    for (size_t i = 0; i < template->gap_count; i++) {
        rp_gap *gap = &template->gaps[i];
        if (json_unpack(json_array_get(gaps, i), "[sii]", &gap->before, &gap->field,
                        &gap->offset) ||
            (gap->field >= schema->fields.count && gap->field != RP_FOUND_FIELD) ||
            gap->offset > RP_FARTHEST_RECORD)
            return RP_DAMAGED(in, "acts");
    }
    RP_TRY(load_bag(pool, conditions, &template->conditions, error));
    return load_bag(pool, cue, &template->cue, error);
}

static riposte_status load_act(const rp_section *in, const rp_schema *schema, json_t *packed,
                               rp_act *act, riposte_error *error) {
    json_t *asks, *templates;
    int keeps_turn, reports, needs_record, needs_result, needs_all;
    if (json_unpack(packed, "[ooiiibbbbb]", &asks, &templates, &act->uses, &act->family,
                    &act->leads_to, &keeps_turn, &reports, &needs_record, &needs_result,
                    &needs_all) ||
        (act->ask_count = json_array_size(asks)) > RP_MOST_ASKED ||
        (act->leads_to >= schema->tools.count && act->leads_to != RP_ABSENT))
        return RP_DAMAGED(in, "acts");
    act->keeps_turn = keeps_turn;
    act->reports = reports;
    act->needs_result = needs_result;
    act->needs_record = needs_record;
    act->needs_all = needs_all;
    for (size_t i = 0; i < act->ask_count; i++) {
        act->asks[i] = (uint32_t)json_integer_value(json_array_get(asks, i));
        if (act->asks[i] >= schema->slot_count) return RP_DAMAGED(in, "acts");
    }
    act->template_count = json_array_size(templates);
    RP_NEW(in->store->pool, act->templates, act->template_count);
    for (size_t i = 0; i < act->template_count; i++)
        RP_TRY(load_template(in, schema, json_array_get(templates, i), &act->templates[i], error));
    return RIPOSTE_OK;
}

riposte_status rp_acts_load(const rp_section *in, const rp_schema *schema, rp_acts *acts,
                            riposte_error *error) {
    json_t *packed, *items;
    int scripted, scripted_users;
    RP_TRY(rp_section_get_json(in, "acts", &packed, error));
    if (json_unpack(packed, "[bbo]", &scripted, &scripted_users, &items))
        return RP_DAMAGED(in, "acts");
    *acts = (rp_acts){
        .count = json_array_size(items), .scripted = scripted, .scripted_users = scripted_users};
    if (!acts->count || acts->count > RP_MOST_ACTS) return RP_DAMAGED(in, "acts");
    RP_NEW(in->store->pool, acts->items, acts->count);
    for (size_t i = 0; i < acts->count; i++) {
        RP_TRY(load_act(in, schema, json_array_get(items, i), &acts->items[i], error));
        bool question = acts->items[i].ask_count > 0;
        if (acts->items[i].family > i || (question && acts->question_count++ != i))
            return RP_DAMAGED(in, "acts");
    }
    rp_section agent = rp_section_of(in, "agent"), user = rp_section_of(in, "user");
    RP_TRY(rp_quantizer_load(&agent, &acts->agent, error));
    if (acts->agent.cluster_count != acts->count || acts->question_count == acts->count)
        return RP_DAMAGED(in, "acts");
    return rp_quantizer_load(&user, &acts->user, error);
}
