#include "task/neural/features.h"

/* Stored in models, by way of their hashes: add to the end only. */
typedef enum {
    SPEAKER,
    WORD,
    VALUE,
    TOOL,
    ARGUMENT,
    FOUND,
    SLOT_GIVEN,
    SLOT_JUST_GIVEN,
    SLOTS_GIVEN,
    CALLED,
    RECORDS_PASSED,
    RECORDS_LEFT,
    SAID,
    WORD_BEFORE,
    WORD_AFTER,
    WORDS_BEFORE,
    WORDS_AFTER,
    WORDING,
    LATER_WORDING,
    ANSWER_TO,
    FROM_FOCUS,
    FROM_FURTHEST,
    IN_LAST_CALL,
    UNGROUNDED
} feature;

enum {
    FAR = 3,        /* distances beyond this are alike */
    READ_CELLS = 32 /* of a call or a result, where values are words */
};

static void add(rp_bagger *bagger, feature type, uint64_t detail) {
    if (bagger->count < RP_FULLEST_BAG) bagger->keys[bagger->count++] = rp_hash_pair(type, detail);
}

static riposte_status close_bag(rp_bagger *bagger, rp_phrase *bag, riposte_error *error) {
    rp_feature_census *census = bagger->census;
    size_t count = bagger->count;
    int *numbers;
    bagger->count = 0;
    RP_NEW(bagger->pool, numbers, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        if (census)
            RP_TRY(rp_tallies_add(census->pool, &census->tallies, bagger->keys[i], census->owner,
                                  &number, error));
        else number = rp_numbering_find(bagger->known, bagger->keys[i]);
        numbers[i] = number == RP_ABSENT ? RP_RARE_FEATURE : (int)number + 1;
    }
    *bag = (rp_phrase){numbers, (int)count};
    if (census) RP_PUSH(census->pool, census->bags, *bag);
    return RIPOSTE_OK;
}

riposte_status rp_features_settle(const rp_feature_census *census, rp_numbering *known,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    const rp_tallies *all = &census->tallies;
    int *settled;
    RP_NEW(&scratch, settled, all->tallies.count + 1);
    for (uint32_t i = 0, number; i < all->tallies.count; i++) {
        if (!rp_is_shared(&all->tallies.items[i])) continue;
        RP_TRY(rp_numbering_add(census->pool, known, all->keys.keys.items[i], &number, error));
        settled[i + 1] = (int)number + 1;
    }
    for (size_t b = 0; b < census->bags.count; b++) {
        int *numbers = (int *)census->bags.items[b].words;
        for (int i = 0; i < census->bags.items[b].count; i++) numbers[i] = settled[numbers[i]];
    }
    return RIPOSTE_OK;
}

/* ---- Words ---- */

static void add_words(rp_bagger *bagger, const rp_transcript *dialog, const rp_step *step) {
    if (step->type != RP_CALL_STEP) {
        for (uint32_t i = 0; i < step->symbol_count; i++) add(bagger, WORD, step->symbols[i]);
        return;
    }
    add(bagger, TOOL, step->tool);
    for (uint32_t at = step->own_cells.from; at < step->own_cells.to; at++)
        add(bagger, ARGUMENT, dialog->cells.items[at].field);
}

riposte_status rp_bag_turn(rp_bagger *bagger, const rp_transcript *dialog, const rp_step *step,
                           rp_phrase *bag, riposte_error *error) {
    add(bagger, SPEAKER, step->type);
    add_words(bagger, dialog, step);
    if (step->type == RP_RESULT_STEP) add(bagger, FOUND, RP_MIN(step->found, (uint32_t)FAR));
    if (!bagger->words_only) return close_bag(bagger, bag, error);
    for (uint32_t i = 0; i < step->mention_count; i++)
        add(bagger, VALUE, step->mentions[i].value.key);
    size_t cells = RP_MIN(step->own_cells.to - step->own_cells.from, (uint32_t)READ_CELLS);
    for (size_t i = 0; i < cells; i++)
        add(bagger, VALUE, dialog->cells.items[step->own_cells.from + i].value.key);
    return close_bag(bagger, bag, error);
}

riposte_status rp_bag_reply_words(rp_bagger *bagger, const rp_transcript *dialog,
                                  const rp_step *step, rp_phrase *bag, riposte_error *error) {
    add_words(bagger, dialog, step);
    return close_bag(bagger, bag, error);
}

/* ---- Entities ---- */

/* The user's last turn with a value of this kind, or NULL. */
static const rp_step *last_given(const rp_scene *scene, uint32_t kind) {
    for (const rp_step *step = scene->end; step > scene->dialog->steps;) {
        if ((--step)->type != RP_USER_STEP) continue;
        for (uint32_t i = 0; i < step->mention_count; i++)
            if (step->mentions[i].kind == kind) return step;
    }
    return NULL;
}

riposte_status rp_bag_scene(rp_bagger *bagger, const rp_scene *scene, rp_phrase *bag,
                            riposte_error *error) {
    if (bagger->words_only) return close_bag(bagger, bag, error);
    size_t given = 0;
    bool changed = false;
    for (size_t slot = 0; slot < scene->schema->slot_count; slot++) {
        const rp_step *step = last_given(scene, scene->schema->fields.items[slot].kind);
        if (!step) continue;
        given++;
        changed |= scene->call && step > scene->call;
        add(bagger, SLOT_GIVEN, slot);
        if (step + 1 == scene->end) add(bagger, SLOT_JUST_GIVEN, slot);
    }
    add(bagger, SLOTS_GIVEN, given);
    add(bagger, CALLED, scene->call ? rp_join(scene->call->tool + 1, changed) : 0);
    if (scene->records.to > scene->records.from) {
        uint32_t next = scene->furthest == RP_ABSENT ? scene->records.from : scene->furthest + 1;
        add(bagger, RECORDS_PASSED, RP_MIN(next - scene->records.from, (uint32_t)FAR));
        add(bagger, RECORDS_LEFT, RP_MIN(scene->records.to - next, (uint32_t)FAR));
    }
    return close_bag(bagger, bag, error);
}

/* The same for a turn whatever the kinds of its values. */
static uint64_t symbol_at(const rp_step *step, int64_t place) {
    if (place < 0 || place >= step->symbol_count) return UINT64_MAX;
    for (uint32_t i = 0; i < step->mention_count; i++)
        if (step->places[step->mentions[i].first] == place) return rp_kind_symbol(RP_ABSENT);
    return step->symbols[place];
}

static uint64_t wording_of(const rp_step *step) {
    return step->symbols ? rp_hash(step->symbols, step->symbol_count * sizeof *step->symbols) : 0;
}

/* `age` counts the user's later turns with a value of the same kind. */
static void add_saying(rp_bagger *bagger, const rp_scene *scene, const rp_step *step,
                       const rp_mention *mention, uint32_t field, uint64_t age) {
    int64_t before = step->places[mention->first] - 1, after = step->places[mention->end - 1] + 1;
    uint64_t left = rp_join(age, symbol_at(step, before));
    uint64_t right = rp_join(age, symbol_at(step, after));
    add(bagger, SAID, rp_join(rp_join(age, mention->way), mention->variant));
    add(bagger, WORD_BEFORE, rp_join(left, field));
    add(bagger, WORD_AFTER, rp_join(right, field));
    add(bagger, WORDS_BEFORE, rp_join(left, symbol_at(step, before - 1)));
    add(bagger, WORDS_AFTER, rp_join(right, symbol_at(step, after + 1)));
    add(bagger, WORDING, rp_join(rp_join(wording_of(step), age), (uint64_t)before));
    if (step > scene->dialog->steps && step[-1].type == RP_SPEECH_STEP)
        add(bagger, ANSWER_TO, rp_join(rp_join(wording_of(step - 1), age), field));
}

static const rp_mention *find_mention(const rp_step *step, uint64_t key) {
    for (uint32_t i = 0; i < step->mention_count; i++)
        if (step->mentions[i].value.key == key) return &step->mentions[i];
    for (uint32_t i = 0; i < step->guess_count; i++)
        if (step->guesses[i].value.key == key) return &step->guesses[i];
    return NULL;
}

static void add_user_facts(rp_bagger *bagger, const rp_scene *scene, const rp_use *use) {
    uint32_t kind = scene->schema->fields.items[use->field].kind;
    const rp_step *step = scene->end;
    const rp_mention *mention = NULL;
    while (!mention && step > scene->dialog->steps)
        if ((--step)->type == RP_USER_STEP) mention = find_mention(step, use->value.key);
    if (!mention) return;
    const rp_step *latest = last_given(scene, kind);
    bool outdated = latest && latest > step;
    add_saying(bagger, scene, step, mention, use->field, outdated);
    if (outdated) add(bagger, LATER_WORDING, wording_of(latest));
}

static uint64_t distance(const rp_scene *scene, uint32_t record, uint32_t from) {
    if (from == RP_ABSENT) return 2 * FAR + 1 + RP_MIN(record - scene->records.from, (uint32_t)FAR);
    int64_t steps = (int64_t)record - from;
    return (uint64_t)(FAR + RP_MAX(RP_MIN(steps, (int64_t)FAR), (int64_t)-FAR));
}

static void add_result_facts(rp_bagger *bagger, const rp_scene *scene, const rp_use *use) {
    if (scene->records.to == scene->records.from) return;
    uint32_t record = RP_ABSENT;
    for (uint32_t at = scene->end[-1].cells.from; at < scene->end[-1].cells.to; at++) {
        const rp_cell *cell = &scene->dialog->cells.items[at];
        if (cell->value.key == use->value.key && cell->record != RP_ABSENT &&
            (cell->record == scene->focus || (record != scene->focus && cell->record < record) ||
             record == RP_ABSENT))
            record = cell->record;
    }
    if (record == RP_ABSENT) return;
    add(bagger, FROM_FOCUS, rp_join(distance(scene, record, scene->focus), use->field));
    add(bagger, FROM_FURTHEST, distance(scene, record, scene->furthest));
}

riposte_status rp_bag_uses(rp_bagger *bagger, const rp_scene *scene, const rp_use *uses,
                           size_t count, rp_phrase *bag, riposte_error *error) {
    for (const rp_use *use = uses; use < uses + count; use++) {
        if (bagger->words_only) {
            add(bagger, VALUE, use->value.key);
            continue;
        }
        size_t before = bagger->count;
        add_user_facts(bagger, scene, use);
        add_result_facts(bagger, scene, use);
        const rp_cell *called =
            scene->call ? rp_call_cell(scene->dialog, scene->call, use->field) : NULL;
        if (called && called->value.key == use->value.key) add(bagger, IN_LAST_CALL, 0);
        if (bagger->count > before) continue;
        add(bagger, UNGROUNDED, RP_ABSENT);
        add(bagger, UNGROUNDED, use->field);
    }
    return close_bag(bagger, bag, error);
}

riposte_status rp_bag_reply(rp_bagger *bagger, const rp_scene *scene, const rp_step *step,
                            rp_option *option, riposte_error *error) {
    *option = (rp_option){0};
    if (!step) return RIPOSTE_OK;
    rp_use uses[RP_MOST_USES];
    size_t count = rp_step_uses(scene, step, uses);
    RP_TRY(rp_bag_reply_words(bagger, scene->dialog, step, &option->words, error));
    return rp_bag_uses(bagger, scene, uses, count, &option->entities, error);
}

riposte_status rp_bag_question(rp_bagger *bagger, const rp_scene *scene, rp_question *question,
                               riposte_error *error) {
    int count = (int)RP_MIN(scene->end - scene->dialog->steps, (ptrdiff_t)RP_MEMORIES + 1);
    rp_phrase *turns;
    RP_NEW(bagger->pool, turns, count);
    for (int i = 0; i < count; i++)
        RP_TRY(rp_bag_turn(bagger, scene->dialog, scene->end - count + i, &turns[i], error));
    *question = (rp_question){turns, count};
    return rp_bag_scene(bagger, scene, &question->entities, error);
}
