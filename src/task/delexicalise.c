/*
 * Turning agents' turns into templates. Hindsight tells which field a value was: it is in the
 * record spoken of, in a call, or in the user's words. Where it could be several, the words beside
 * it decide, as counted where there was no doubt.
 */
#include "task/acts.h"

enum { MOST_READINGS = 32 };

typedef struct {
    rp_pool *pool;
    const rp_schema *schema;
    rp_numbering neighbour_keys;
    RP_ARRAY(uint32_t) neighbours;
    bool counting; /* the first of two passes */

    rp_utterance *said;
    rp_filled_gap readings[MOST_READINGS];
    size_t reading_count;
} grounder;

static void add_reading(grounder *at, const rp_mention *mention, uint32_t field, uint32_t offset,
                        bool foreseen) {
    if (field == RP_ABSENT || at->reading_count == MOST_READINGS) return;
    uint32_t kind = field == RP_FOUND_FIELD ? at->schema->form_kinds[RP_FORM_NUMBER]
                                            : at->schema->fields.items[field].kind;
    if (mention->kind != RP_ABSENT && mention->kind != kind) return;
    for (size_t i = 0; i < at->reading_count; i++)
        if (at->readings[i].field == field) return;
    at->readings[at->reading_count++] =
        (rp_filled_gap){mention->value, field, offset,   mention->first,
                        mention->end,   true,  foreseen, mention->way == RP_BY_READING};
}

static void read_in_results(grounder *at, const rp_mention *mention) {
    const rp_step *step = at->said->step;
    const rp_transcript *dialog = at->said->dialog;
    size_t before = at->reading_count;
    for (uint32_t offset = 0; step->record != RP_ABSENT && offset <= RP_FARTHEST_RECORD; offset++) {
        if (step->record + offset >= step->records.to || at->reading_count > before) break;
        if (offset && (mention->way == RP_BY_READING || step->record + offset > step->reach)) break;
        for (uint32_t c = dialog->records.items[step->record + offset].first; c != RP_ABSENT;
             c = dialog->cells.items[c].next)
            if (dialog->cells.items[c].value.key == mention->value.key)
                add_reading(at, mention, dialog->cells.items[c].field, offset, false);
    }
    if (step > dialog->steps && step[-1].type == RP_RESULT_STEP && mention->way == RP_BY_READING &&
        rp_amount_of(mention->value.text) == step[-1].found)
        add_reading(at, mention, RP_FOUND_FIELD, 0, false);
}

static void read_in_call(grounder *at, const rp_mention *mention, const rp_step *call,
                         bool foreseen) {
    for (uint32_t c = call ? call->own_cells.from : 0; call && c < call->own_cells.to; c++)
        if (at->said->dialog->cells.items[c].value.key == mention->value.key)
            add_reading(at, mention, at->said->dialog->cells.items[c].field, 0, foreseen);
}

static void read_mention(grounder *at, const rp_mention *mention) {
    const rp_transcript *dialog = at->said->dialog;
    size_t place = (size_t)(at->said->step - dialog->steps), before = at->reading_count;
    const rp_step *last_call = NULL;
    bool heard = false;
    for (const rp_step *step = dialog->steps; step < at->said->step; step++) {
        if (step->tool != RP_ABSENT) last_call = step;
        heard |= step->type == RP_USER_STEP && rp_step_says(step, mention->value.key);
    }
    read_in_results(at, mention);
    read_in_call(at, mention, last_call, false);
    read_in_call(at, mention, rp_next_call(dialog, place), !heard);
    for (const rp_step *step = last_call;
         step && step > dialog->steps && at->reading_count == before;)
        if ((--step)->tool != RP_ABSENT && mention->way == RP_BY_PLACE)
            read_in_call(at, mention, step, false);
    if (!heard || at->reading_count > before || mention->kind == RP_ABSENT || mention->variant)
        return;
    for (uint32_t slot = 0; slot < at->schema->slot_count; slot++)
        add_reading(at, mention, slot, 0, false);
}

static uint64_t neighbour_key(const grounder *at, const rp_filled_gap *gap, int side,
                              uint32_t field) {
    const rp_step *step = at->said->step;
    size_t place = side ? step->places[gap->end] : step->places[gap->first] - (size_t)1;
    return rp_join(rp_join(place < step->symbol_count ? step->symbols[place] : 0, (uint64_t)side),
                   field);
}

static float neighbour_count(const grounder *at, uint64_t key) {
    uint32_t number = rp_numbering_find(&at->neighbour_keys, key);
    return number == RP_ABSENT ? 0 : (float)at->neighbours.items[number];
}

/* From 0 to 2: how much the words on either side speak for the gap's field. */
static float support(const grounder *at, const rp_filled_gap *gap) {
    float total = 0;
    for (int side = 0; side < 2; side++)
        total += neighbour_count(at, neighbour_key(at, gap, side, gap->field)) /
                 (2 + neighbour_count(at, neighbour_key(at, gap, side, RP_ABSENT)));
    return total;
}

static riposte_status count_neighbours(grounder *at, const rp_filled_gap *gap,
                                       riposte_error *error) {
    for (int i = 0; i < 4; i++) {
        uint32_t number;
        uint64_t key = neighbour_key(at, gap, i & 1, i & 2 ? gap->field : RP_ABSENT);
        RP_TRY(rp_numbering_add(at->pool, &at->neighbour_keys, key, &number, error));
        if (number == at->neighbours.count) RP_PUSH(at->pool, at->neighbours, 0);
        at->neighbours.items[number]++;
    }
    return RIPOSTE_OK;
}

static bool is_sure(const rp_schema *schema, const rp_mention *mention) {
    if (mention->kind == RP_ABSENT) return true;
    rp_form form = schema->fields.items[mention->kind].form;
    return form != RP_FORM_FLAG && (!mention->variant || form == RP_FORM_DATE);
}

/* Picks among the readings, or guesses the field of a value that has none. False if the words are
 * better left as they are, as in "another one". */
static bool settle(grounder *at, const rp_mention *mention, rp_filled_gap *gap) {
    bool grounded = at->reading_count > 0;
    for (uint32_t field = mention->kind; !grounded && field < at->schema->fields.count; field++)
        add_reading(at, mention, field, 0, false);
    float best = -INFINITY, second = -INFINITY, best_support = 0;
    for (const rp_filled_gap *reading = at->readings; reading < at->readings + at->reading_count;
         reading++) {
        float supported = support(at, reading), score = supported;
        for (size_t i = 0; i < at->said->gap_count; i++)
            score -= at->said->gaps[i].field == reading->field ? 2.0F : 0;
        second = fmaxf(second, fminf(score, best));
        if (score <= best) continue;
        best = score;
        best_support = supported;
        *gap = *reading;
        gap->grounded = grounded;
    }
    if (!at->reading_count || !(is_sure(at->schema, mention) || best_support > 0.2F)) return false;
    /* Where no turn tells the fields apart, a result echoes an argument, and either will do. */
    bool echoed = grounded && !best_support && mention->way != RP_BY_READING;
    at->said->unsound |= best - second < 0.15F && !echoed;
    return true;
}

/* The longest grounded guess that starts at a term and is longer than the mentions there. */
static const rp_mention *read_guesses(grounder *at, size_t first, size_t end) {
    const rp_step *step = at->said->step;
    for (size_t i = step->guess_count; i--;) {
        const rp_mention *guess = &step->guesses[i];
        if (guess->first != first || guess->end <= end) continue;
        read_mention(at, guess);
        if (at->reading_count) return guess;
    }
    return NULL;
}

static riposte_status find_gaps(grounder *at, riposte_error *error) {
    rp_utterance *said = at->said;
    const rp_step *step = said->step;
    rp_filled_gap gaps[RP_MOST_GAPS], gap;
    said->gaps = gaps;
    said->gap_count = 0;
    for (size_t i = 0, m = 0; i < step->term_count && said->gap_count < RP_MOST_GAPS;) {
        while (m < step->mention_count && step->mentions[m].first < i) m++;
        const rp_mention *known =
            m < step->mention_count && step->mentions[m].first == i ? &step->mentions[m] : NULL;
        at->reading_count = 0;
        const rp_mention *mention = read_guesses(at, i, known ? known->end : i);
        for (bool guessed = mention;
             !guessed && m < step->mention_count && step->mentions[m].first == i; m++) {
            if (!at->reading_count) mention = &step->mentions[m];
            read_mention(at, &step->mentions[m]);
        }
        if (!at->reading_count) mention = known;
        i = mention ? mention->end : i + 1;
        if (!mention) continue;
        if (!at->counting && settle(at, mention, &gap)) {
            gaps[said->gap_count++] = gap;
            /* Words such as "next" or "half past" belong to the value, and would stay behind. */
            said->unsound |= mention->variant > RP_BY_DAYS_AHEAD ||
                             (mention->variant == RP_BY_DAYS_AHEAD &&
                              mention->kind != at->schema->form_kinds[RP_FORM_DATE]);
        }
        if (at->counting && at->reading_count == 1 && is_sure(at->schema, mention))
            RP_TRY(count_neighbours(at, at->readings, error));
    }
    said->gaps = NULL;
    if (!said->gap_count) return RIPOSTE_OK;
    RP_NEW(at->pool, said->gaps, said->gap_count);
    memcpy(said->gaps, gaps, said->gap_count * sizeof *gaps);
    return RIPOSTE_OK;
}

/* In "Thai, Greek or something else?" neither is the slot's value, whichever the user then picks.
 */
static void unground_examples(rp_utterance *said) {
    for (rp_filled_gap *gap = said->gaps; gap < said->gaps + said->gap_count; gap++)
        for (size_t i = 0; gap->foreseen && i < said->gap_count; i++)
            if (!said->gaps[i].grounded && said->gaps[i].field == gap->field) gap->grounded = false;
}

static bool all_grounded(const rp_utterance *said) {
    for (size_t i = 0; i < said->gap_count; i++)
        if (!said->gaps[i].grounded) return false;
    return true;
}

static void set_keys(rp_utterance *said) {
    const rp_step *step = said->step;
    size_t from = 0;
    said->wording = said->contents = 0;
    for (size_t i = 0; i < said->gap_count; i++) {
        const rp_filled_gap *gap = &said->gaps[i];
        uint64_t key = rp_join(gap->field, gap->offset);
        size_t start = step->terms[gap->first].start, earlier = 0;
        said->wording =
            rp_join(rp_join(said->wording, rp_hash(step->text.text + from, start - from)), key);
        from = step->terms[gap->end - 1].end;
        while (earlier < i && rp_join(said->gaps[earlier].field, said->gaps[earlier].offset) != key)
            earlier++;
        if (earlier == i && gap->field != RP_FOUND_FIELD) said->contents += key;
    }
    said->wording =
        rp_join(said->wording, rp_hash(step->text.text + from, step->text.length - from));
}

static void keep_grounded(rp_utterance *said) {
    size_t kept = 0;
    for (const rp_filled_gap *gap = said->gaps; gap < said->gaps + said->gap_count; gap++) {
        if (gap->grounded) said->gaps[kept++] = *gap;
        else if (gap->quantity) said->unsound = true;
        else said->stray_name = true;
    }
    said->gap_count = kept;
}

/*
 * A value with no ground is still a gap if other turns have that template, or tell just those
 * fields. Where one text nearly always holds such a value, none of it is a gap: the value is an
 * example, or an ordinary word that is also a name.
 */
static riposte_status settle_templates(const rp_utterances *all, riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_numbering sound = {0};
    rp_tallies texts = {0};
    uint32_t number, *text_of, *doubts;
    RP_RESERVE(&pool, texts.tallies, 1);
    RP_NEW(&pool, text_of, all->count);
    RP_NEW(&pool, doubts, all->count);
    for (size_t i = 0; i < all->count; i++) {
        rp_utterance *said = &all->items[i];
        unground_examples(said);
        set_keys(said);
        if (!said->gap_count) continue;
        RP_TRY(rp_tallies_add(&pool, &texts,
                              rp_hash(said->step->text.text, said->step->text.length), said->dialog,
                              &text_of[i], error));
        doubts[text_of[i]] += !all_grounded(said);
        if (!all_grounded(said)) continue;
        RP_TRY(rp_numbering_add(&pool, &sound, said->wording, &number, error));
        if (said->gap_count > 2)
            RP_TRY(rp_numbering_add(&pool, &sound, said->contents, &number, error));
    }
    for (size_t i = 0; i < all->count; i++) {
        rp_utterance *said = &all->items[i];
        if (!said->gap_count) continue;
        const rp_dialog_tally *text = &texts.tallies.items[text_of[i]];
        bool known = rp_numbering_find(&sound, said->wording) != RP_ABSENT;
        bool fixed = rp_is_shared(text) && doubts[text_of[i]] * 10 >= text->count * 9;
        if (fixed && (!known || text->count * 100 >= all->count)) said->gap_count = 0;
        else if (!known && rp_numbering_find(&sound, said->contents) == RP_ABSENT)
            keep_grounded(said);
        set_keys(said);
    }
    return RIPOSTE_OK;
}

riposte_status rp_delexicalise(rp_pool *pool, const rp_task_corpus *corpus, const rp_schema *schema,
                               rp_utterances *utterances, riposte_error *error) {
    RP_ARRAY(rp_utterance) found = {0};
    size_t taught = 0;
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->count;
         dialog++) {
        uint32_t focus = RP_ABSENT;
        for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count;
             step++) {
            if (step->type == RP_RESULT_STEP)
                focus = step->own_records.to > step->own_records.from ? step->own_records.from
                                                                      : RP_ABSENT;
            else if (step->record != RP_ABSENT) focus = step->record;
            if (step->type == RP_SPEECH_STEP && rp_is_example(step->turn))
                RP_PUSH(pool, found, (rp_utterance){dialog, step, .focus = focus});
        }
        if (dialog < corpus->items + corpus->taught) taught = found.count;
    }
    *utterances = (rp_utterances){found.items, found.count, taught};
    grounder at = {pool, schema};
    for (int pass = 0; pass < 2; pass++) {
        at.counting = !pass;
        for (size_t i = 0; i < found.count; i++) {
            at.said = &found.items[i];
            RP_TRY(find_gaps(&at, error));
        }
    }
    return settle_templates(utterances, error);
}
