#include "task/neural/patterns.h"

#include "base/stored.h"
#include "task/proposals.h"

enum {
    MOST_PATTERNS = 256,
    /* A name or figure may be somebody's, unless one dialog in so many has the same sentence. */
    NAME_SHARE = 20
};

/* ---- Learning ---- */

typedef struct {
    const rp_transcript *dialog;
    const rp_step *step;
    bool name_like;
} sighting;

static bool has_name_like_word(const rp_step *step, const rp_use *uses, size_t count) {
    for (size_t i = 0, u = 0; i < step->term_count; i++) {
        while (u < count && uses[u].mention->end <= i) u++;
        if (u < count && uses[u].grounded && uses[u].mention->first <= i) continue;
        const rp_term *term = &step->terms[i];
        bool opens = !i || strchr(".?!:", step->text.text[term[-1].start]);
        if (term->shape == RP_TERM_CAPITAL
                ? !opens && term->end - term->start > 1
                : term->shape != RP_TERM_LOWER && term->shape != RP_TERM_MARK)
            return true;
    }
    return false;
}

/* A call's argument that nobody gave must be a default or one of a few choices. */
static bool invents_value(const rp_schema *schema, const rp_use *uses, size_t count) {
    for (const rp_use *use = uses; use < uses + count; use++) {
        const rp_field *field = &schema->fields.items[use->field];
        if (!use->grounded && !field->closed && use->value.key != field->usual.key) return true;
    }
    return false;
}

static riposte_status make_pattern(rp_pool *pool, const rp_step *step, const rp_use *uses,
                                   size_t count, rp_pattern *pattern, riposte_error *error) {
    const char *text = step->tool == RP_ABSENT ? step->text.text : "";
    size_t done = 0;
    *pattern = (rp_pattern){step->tool, .part_count = count};
    RP_NEW(pool, pattern->parts, count);
    for (size_t i = 0; i < count; i++) {
        const rp_mention *mention = uses[i].mention;
        size_t start = mention ? step->terms[mention->first].start : 0;
        size_t end = mention ? step->terms[mention->end - 1].end : 0;
        rp_span value = mention ? (rp_span){text + start, end - start} : uses[i].value.text;
        rp_pattern_part *part = &pattern->parts[i];
        part->field = uses[i].field;
        RP_NEED(part->before = rp_pool_copy(pool, text + done, start - done));
        if (!uses[i].grounded) RP_NEED(part->fixed = rp_pool_copy(pool, value.text, value.length));
        done = end;
    }
    pattern->tail = text + done;
    return RIPOSTE_OK;
}

static uint64_t text_key(const char *text) {
    return text ? rp_hash(text, strlen(text)) : 0;
}

static uint64_t pattern_key(const rp_pattern *pattern) {
    uint64_t key = rp_join(pattern->tool, text_key(pattern->tail));
    for (const rp_pattern_part *part = pattern->parts; part < pattern->parts + pattern->part_count;
         part++)
        key = rp_join(rp_join(rp_join(key, text_key(part->before)), part->field),
                      text_key(part->fixed));
    return key;
}

typedef struct {
    rp_pool *pool;
    const rp_schema *schema;
    rp_tallies tallies;
    RP_ARRAY(sighting) firsts;
} survey;

static riposte_status count_step(survey *seen, const rp_transcript *dialog, const rp_step *step,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_scene scene = rp_scene_before(seen->schema, dialog, step);
    rp_use uses[RP_MOST_USES];
    size_t count = rp_step_uses(&scene, step, uses);
    bool call = step->tool != RP_ABSENT;
    if (count == RP_MOST_USES || step->term_count == RP_MOST_TERMS) return RIPOSTE_OK;
    if (call && invents_value(seen->schema, uses, count)) return RIPOSTE_OK;
    rp_pattern pattern;
    uint32_t number;
    RP_TRY(make_pattern(&scratch, step, uses, count, &pattern, error));
    RP_TRY(
        rp_tallies_add(seen->pool, &seen->tallies, pattern_key(&pattern), dialog, &number, error));
    if (number == seen->firsts.count)
        RP_PUSH(seen->pool, seen->firsts,
                (sighting){dialog, step, !call && has_name_like_word(step, uses, count)});
    return RIPOSTE_OK;
}

riposte_status rp_patterns_learn(rp_bagger *bagger, const rp_schema *schema,
                                 const rp_transcript *dialogs, size_t count, rp_patterns *patterns,
                                 riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    survey seen = {&scratch, schema};
    for (const rp_transcript *dialog = dialogs; dialog < dialogs + count; dialog++)
        for (size_t i = 0; i < dialog->step_count; i++)
            if (rp_is_agents_example(&dialog->steps[i]))
                RP_TRY(count_step(&seen, dialog, &dialog->steps[i], error));
    rp_scored commonest[MOST_PATTERNS];
    rp_best best = {commonest, .limit = MOST_PATTERNS};
    for (uint32_t i = 0; i < seen.firsts.count; i++) {
        const rp_dialog_tally *tally = &seen.tallies.tallies.items[i];
        if (rp_is_shared(tally) &&
            (!seen.firsts.items[i].name_like || (size_t)tally->count * NAME_SHARE >= count))
            rp_best_offer(&best, (float)tally->count, i);
    }
    rp_sort_scored(commonest, best.count);
    for (size_t i = 0; seen.firsts.items && i < best.count; i++) {
        sighting first = seen.firsts.items[commonest[i].index];
        rp_scene scene = rp_scene_before(schema, first.dialog, first.step);
        rp_use uses[RP_MOST_USES];
        rp_pattern pattern;
        RP_TRY(make_pattern(bagger->pool, first.step, uses, rp_step_uses(&scene, first.step, uses),
                            &pattern, error));
        bagger->census->owner = first.dialog;
        RP_TRY(rp_bag_reply_words(bagger, first.dialog, first.step, &pattern.words, error));
        RP_PUSH(bagger->pool, *patterns, pattern);
    }
    return RIPOSTE_OK;
}

/* ---- Storing ---- */

riposte_status rp_patterns_save(const rp_patterns *patterns, const rp_section *out,
                                riposte_error *error) {
    json_t *all = json_array();
    for (size_t p = 0; p < patterns->count; p++) {
        const rp_pattern *pattern = &patterns->items[p];
        json_t *parts = json_array(), *words = json_array();
        for (size_t i = 0; i < pattern->part_count; i++)
            rp_json_push(&parts,
                         json_pack("[s, I, s?]", pattern->parts[i].before,
                                   (json_int_t)pattern->parts[i].field, pattern->parts[i].fixed));
        for (int i = 0; i < pattern->words.count; i++)
            rp_json_push(&words, json_integer(pattern->words.words[i]));
        rp_json_push(&all, json_pack("[I, o, s, o]", (json_int_t)pattern->tool, parts,
                                     pattern->tail, words));
    }
    return rp_section_put_json(out, "patterns", all, error);
}

static bool parse_part(json_t *json, const rp_schema *schema, rp_pattern_part *part) {
    json_int_t field;
    json_t *fixed;
    if (json_unpack(json, "[s, I, o]", &part->before, &field, &fixed)) return false;
    part->field = (uint32_t)field;
    part->fixed = json_string_value(fixed);
    return part->field < schema->fields.count;
}

static riposte_status parse_pattern(const rp_section *in, json_t *json, const rp_schema *schema,
                                    int features, rp_pattern *pattern, riposte_error *error) {
    json_int_t tool;
    json_t *parts, *words;
    int *numbers;
    if (json_unpack(json, "[I, o, s, o]", &tool, &parts, &pattern->tail, &words))
        return RP_DAMAGED(in, "patterns");
    pattern->tool = (uint32_t)tool;
    pattern->part_count = json_array_size(parts);
    size_t count = json_array_size(words);
    bool sound = (pattern->tool == RP_ABSENT || pattern->tool < schema->tools.count) &&
                 pattern->part_count <= RP_MOST_USES && count <= RP_FULLEST_BAG;
    RP_NEW(in->store->pool, pattern->parts, pattern->part_count);
    RP_NEW(in->store->pool, numbers, count);
    for (size_t i = 0; sound && i < pattern->part_count; i++)
        sound = parse_part(json_array_get(parts, i), schema, &pattern->parts[i]);
    for (size_t i = 0; sound && i < count; i++) {
        numbers[i] = (int)json_integer_value(json_array_get(words, i));
        sound = numbers[i] >= 0 && numbers[i] < features;
    }
    pattern->words = (rp_phrase){numbers, (int)count};
    return sound ? RIPOSTE_OK : RP_DAMAGED(in, "patterns");
}

riposte_status rp_patterns_load(const rp_section *in, const rp_schema *schema, int features,
                                rp_patterns *patterns, riposte_error *error) {
    json_t *all;
    RP_TRY(rp_section_get_json(in, "patterns", &all, error));
    if (json_array_size(all) > MOST_PATTERNS) return RP_DAMAGED(in, "patterns");
    for (size_t i = 0; i < json_array_size(all); i++) {
        rp_pattern pattern;
        RP_TRY(parse_pattern(in, json_array_get(all, i), schema, features, &pattern, error));
        RP_PUSH(in->store->pool, *patterns, pattern);
    }
    return RIPOSTE_OK;
}

/* ---- Filling ---- */

bool rp_pattern_fill(const rp_pattern *pattern, const rp_scene *scene, rp_use uses[RP_MOST_USES]) {
    bool whole = true;
    for (size_t i = 0; i < pattern->part_count; i++) {
        const rp_pattern_part *part = &pattern->parts[i];
        rp_use values[RP_MOST_OFFERED];
        uses[i] = (rp_use){part->field};
        if (part->fixed) uses[i].value = rp_value_of(rp_span_of(part->fixed));
        else if (rp_scene_values(scene, part->field, values)) uses[i] = values[0];
        else whole = false;
    }
    return whole;
}

static riposte_status write_call(rp_pool *pool, const rp_schema *schema, const rp_pattern *pattern,
                                 const rp_use *uses, riposte_reply *reply, riposte_error *error) {
    const rp_tool *tool = &schema->tools.items[pattern->tool];
    rp_held_value *values;
    riposte_call *call;
    rp_buffer line = {0};
    RP_NEW(pool, values, tool->argument_count);
    RP_NEW(pool, call, 1);
    RP_TRY(rp_buffer_format(pool, &line, error, "%s", tool->name));
    for (size_t a = 0; a < tool->argument_count; a++) {
        const rp_argument *argument = &tool->arguments[a];
        for (size_t i = 0; i < pattern->part_count; i++)
            if (uses[i].field == argument->slot)
                values[a] = (rp_held_value){uses[i].value, .mention = uses[i].mention};
        if (!tool->textual) continue;
        rp_span value = values[a].value.key ? values[a].value.text : rp_span_of(argument->blank);
        RP_TRY(rp_buffer_format(pool, &line, error, " %.*s", RP_SHOW(value)));
    }
    reply->text = tool->textual ? line.items : "";
    reply->call = call;
    return rp_write_call(pool, &(rp_dialog_state){&(rp_task_model){*schema}},
                         &(rp_proposal){pattern->tool, .values = values}, call, error);
}

riposte_status rp_pattern_write(rp_pool *pool, const rp_schema *schema, const rp_pattern *pattern,
                                const rp_use *uses, riposte_reply *reply, riposte_error *error) {
    if (pattern->tool != RP_ABSENT) return write_call(pool, schema, pattern, uses, reply, error);
    rp_buffer text = {0};
    for (size_t i = 0; i < pattern->part_count; i++)
        RP_TRY(rp_buffer_format(pool, &text, error, "%s%.*s", pattern->parts[i].before,
                                RP_SHOW(uses[i].value.text)));
    RP_TRY(rp_buffer_format(pool, &text, error, "%s", pattern->tail));
    reply->text = text.items;
    return RIPOSTE_OK;
}
