#include "task/neural/scene.h"

#include "task/tracker.h"

/* Of the values offered, so that results always have room. */
enum { MOST_FROM_USER = 10 };

rp_scene rp_scene_before(const rp_schema *schema, const rp_transcript *dialog, const rp_step *end) {
    rp_scene scene = {schema, dialog, end, .focus = RP_ABSENT, .furthest = RP_ABSENT};
    if (end > dialog->steps) scene.records = end[-1].records;
    for (const rp_step *step = dialog->steps; step < end; step++) {
        if (step->tool != RP_ABSENT) scene.call = step;
        if (step->record < scene.records.from || step->record >= scene.records.to) continue;
        scene.focus = step->record;
        if (step->type == RP_SPEECH_STEP &&
            (scene.furthest == RP_ABSENT || step->record > scene.furthest))
            scene.furthest = step->record;
    }
    return scene;
}

static rp_use use_of(const rp_scene *scene, uint32_t field, rp_value value,
                     const rp_mention *mention) {
    size_t end = (size_t)(scene->end - scene->dialog->steps);
    return (rp_use){field, rp_known_before(scene->dialog, end, value.key, 1U << RP_USER_STEP),
                    value, mention};
}

/* The longest words from a term on that are no known value, but that the dialog had before. */
static rp_use repeated_guess(const rp_scene *scene, const rp_step *step, uint32_t term) {
    uint32_t slot = 0;
    while (slot < scene->schema->slot_count && !rp_takes_guesses(scene->schema, slot)) slot++;
    for (uint32_t i = step->guess_count; slot < scene->schema->slot_count && i--;) {
        if (step->guesses[i].first != term) continue;
        rp_use use = use_of(scene, slot, step->guesses[i].value, &step->guesses[i]);
        if (use.grounded) return use;
    }
    return (rp_use){0};
}

size_t rp_step_uses(const rp_scene *scene, const rp_step *step, rp_use uses[RP_MOST_USES]) {
    size_t count = 0;
    if (step->type == RP_CALL_STEP) {
        for (uint32_t at = step->own_cells.from; at < step->own_cells.to; at++) {
            const rp_cell *cell = &scene->dialog->cells.items[at];
            if (cell->field != RP_ABSENT && count < RP_MOST_USES)
                uses[count++] = use_of(scene, cell->field, cell->value, NULL);
        }
        return count;
    }
    for (uint32_t term = 0, m = 0; term < step->term_count && count < RP_MOST_USES;) {
        rp_use use = {0};
        for (; m < step->mention_count && step->mentions[m].first <= term; m++) {
            const rp_mention *mention = &step->mentions[m];
            if (mention->first < term || use.grounded) continue;
            rp_use reading = use_of(scene, mention->kind, mention->value, mention);
            if (!use.mention || reading.grounded) use = reading;
        }
        if (!use.mention) use = repeated_guess(scene, step, term);
        if (use.mention) uses[count++] = use;
        term = use.mention ? use.mention->end : term + 1;
    }
    return count;
}

typedef struct {
    const rp_scene *scene;
    uint32_t field, kind;
    rp_use *values;
    size_t count, limit;
} offering;

static void offer(offering *list, rp_value value, const rp_mention *mention) {
    for (size_t i = 0; i < list->count; i++)
        if (list->values[i].value.key == value.key) return;
    if (list->count < list->limit)
        list->values[list->count++] = (rp_use){list->field, true, value, mention};
}

static void offer_said(offering *list, bool guesses) {
    for (const rp_step *step = list->scene->end; step > list->scene->dialog->steps;) {
        if ((--step)->type != RP_USER_STEP) continue;
        const rp_mention *said = guesses ? step->guesses : step->mentions;
        for (uint32_t i = 0; i < (guesses ? step->guess_count : step->mention_count); i++)
            if (guesses || said[i].kind == list->kind) offer(list, said[i].value, &said[i]);
    }
}

static void offer_cell(offering *list, const rp_cell *cell) {
    if (cell->field != RP_ABSENT &&
        list->scene->schema->fields.items[cell->field].kind == list->kind)
        offer(list, cell->value, NULL);
}

static void offer_record(offering *list, uint32_t record) {
    const rp_transcript *dialog = list->scene->dialog;
    if (record >= list->scene->records.to) return;
    for (uint32_t at = dialog->records.items[record].first; at != RP_ABSENT;
         at = dialog->cells.items[at].next)
        offer_cell(list, &dialog->cells.items[at]);
}

size_t rp_scene_values(const rp_scene *scene, uint32_t field, rp_use values[RP_MOST_OFFERED]) {
    offering list = {scene, field, scene->schema->fields.items[field].kind, values,
                     .limit = MOST_FROM_USER};
    offer_said(&list, false);
    if (rp_takes_guesses(scene->schema, field)) offer_said(&list, true);
    list.limit = RP_MOST_OFFERED;
    offer_record(&list, scene->focus);
    if (scene->furthest != RP_ABSENT) offer_record(&list, scene->furthest + 1);
    for (uint32_t at = scene->call ? scene->call->own_cells.from : 0;
         scene->call && at < scene->call->own_cells.to; at++)
        offer_cell(&list, &scene->dialog->cells.items[at]);
    for (uint32_t i = 0; i < RP_MOST_OFFERED; i++) offer_record(&list, scene->records.from + i);
    return list.count;
}

/* The candidates are read as further turns of the agent, so that the context is read only once. */
riposte_status rp_scene_read(rp_pool *pool, const rp_schema *schema, const riposte_dialog *context,
                             rp_scene *scene, const rp_step **candidates, riposte_error *error) {
    size_t kept = RP_MIN(context->turn_count, (size_t)RP_MOST_TURNS - RP_CANDIDATES_AT_ONCE);
    riposte_dialog *joined;
    riposte_turn *turns;
    rp_transcript *dialog;
    RP_NEW(pool, joined, 1);
    RP_NEW(pool, turns, kept + context->candidate_count);
    RP_NEW(pool, dialog, 1);
    for (size_t i = 0; i < kept; i++) turns[i] = context->turns[context->turn_count - kept + i];
    for (size_t i = 0; i < context->candidate_count; i++) {
        turns[kept + i] = (riposte_turn){RIPOSTE_AGENT, context->candidates[i].text};
        candidates[i] = NULL;
    }
    *joined = (riposte_dialog){turns, kept + context->candidate_count, .file = context->file};
    RP_TRY(rp_transcribe(pool, schema, joined, NULL, dialog, error));
    const rp_step *end = dialog->steps + dialog->step_count;
    for (; end > dialog->steps && end[-1].turn >= turns + kept; end--)
        candidates[end[-1].turn - (turns + kept)] = end - 1;
    *scene = rp_scene_before(schema, dialog, end);
    return RIPOSTE_OK;
}
