/* Marking: finding the values in what was said, and the record that it speaks of. */
#include "task/codes.h"
#include "task/personal.h"
#include "task/transcript.h"

enum { MOST_MENTIONS = 256, MOST_GUESSES = 96, LONGEST_GUESS = 10, LONGEST_VALUE = 32 };
enum { FILTER_BITS = 2048, SHORTEST_PART = 3, LONGEST_ABBREVIATION = 3 };

typedef struct {
    rp_transcript *transcript;
    const rp_schema *schema;
    rp_day today;
    bool told_today, codes;
    uint64_t filter[FILTER_BITS / 64]; /* the terms that open a value of the results */
    uint32_t focus;

    rp_step *step;
    rp_mention found[MOST_MENTIONS];
    size_t count, rivals; /* the first of those that start at the term in hand */
} marker;

/* The longest mentions at a term win. */
static void offer(marker *at, rp_mention mention) {
    if (at->count > at->rivals) {
        if (mention.end < at->found[at->rivals].end) return;
        if (mention.end > at->found[at->rivals].end) at->count = at->rivals;
    }
    for (size_t i = at->rivals; i < at->count; i++)
        if (at->found[i].kind == mention.kind && at->found[i].value.key == mention.value.key)
            return;
    if (at->count < MOST_MENTIONS) at->found[at->count++] = mention;
}

static riposte_status find_phrases(marker *at, uint16_t first, riposte_error *error) {
    const rp_schema *schema = at->schema;
    uint64_t key = 0;
    for (uint16_t i = first; i < at->step->term_count; i++) {
        if (at->step->terms[i].shape == RP_TERM_MARK) continue;
        key = rp_join(key, at->step->terms[i].hash);
        uint32_t phrase = rp_numbering_find(&schema->phrases, key);
        if (phrase == RP_ABSENT) break;
        for (uint32_t next = schema->first_meanings.items[phrase]; next != RP_ABSENT;) {
            const rp_meaning *meaning = &schema->meanings.items[next];
            next = meaning->next;
            /* What "tomorrow" was in the logs says nothing of another day. */
            if (at->told_today && meaning->kind == schema->form_kinds[RP_FORM_DATE]) continue;
            rp_value value = meaning->value;
            uint32_t start = at->step->terms[first].start;
            rp_span typed = {at->step->text.text + start, at->step->terms[i].end - start};
            if (meaning->sealed)
                RP_TRY(rp_fill_outline(at->transcript->pool, value.text.text, typed, &value.text,
                                       error));
            offer(at, (rp_mention){value, meaning->kind, first, i + 1,
                                   meaning->alias ? RP_BY_ALIAS : RP_BY_NAME});
        }
    }
    return RIPOSTE_OK;
}

static bool is_findable(const marker *at, const rp_cell *cell) {
    return cell->record != RP_ABSENT && cell->field != RP_ABSENT &&
           at->schema->fields.items[cell->field].form == RP_FORM_TEXT;
}

static void find_result_values(marker *at, uint16_t first) {
    const rp_step *step = at->step;
    uint64_t opening = rp_join(0, step->terms[first].hash);
    if (!(at->filter[opening % FILTER_BITS / 64] >> opening % 64 & 1)) return;
    for (uint32_t c = step->cells.from; c < step->cells.to; c++) {
        const rp_cell *cell = &at->transcript->cells.items[c];
        if (cell->opening != opening || !is_findable(at, cell)) continue;
        uint64_t key = 0;
        for (uint16_t i = first; i < step->term_count && i < first + LONGEST_VALUE; i++) {
            if (step->terms[i].shape == RP_TERM_MARK) continue;
            key = rp_join(key, step->terms[i].hash);
            if (key != cell->value.key) continue;
            uint32_t kind = at->schema->fields.items[cell->field].kind;
            offer(at, (rp_mention){cell->value, kind, first, i + 1, RP_BY_NAME});
            break;
        }
    }
}

static riposte_status find_quantities(marker *at, uint16_t first, unsigned forms,
                                      riposte_error *error) {
    const rp_step *step = at->step;
    rp_term_row wording = {&at->schema->numerals, at->today, step->text, step->terms,
                           step->term_count};
    rp_reading readings[RP_MOST_READINGS];
    size_t count = rp_read_quantities(&wording, first, forms, readings);
    for (const rp_reading *reading = readings; reading < readings + count; reading++) {
        const char *text = rp_pool_string(at->transcript->pool, reading->text);
        RP_NEED(text);
        offer(at, (rp_mention){rp_value_of(rp_span_of(text)), at->schema->form_kinds[reading->form],
                               first, (uint16_t)reading->end, RP_BY_READING, reading->variant});
    }
    return RIPOSTE_OK;
}

static riposte_status keep_found(marker *at, rp_mention **mentions, uint32_t *count,
                                 riposte_error *error) {
    *count = (uint32_t)at->count;
    at->count = 0;
    if (!*count) return RIPOSTE_OK;
    RP_NEW(at->transcript->pool, *mentions, *count);
    memcpy(*mentions, at->found, *count * sizeof **mentions);
    return RIPOSTE_OK;
}

static riposte_status find_mentions(marker *at, riposte_error *error) {
    rp_step *step = at->step;
    unsigned forms = 0;
    for (unsigned form = 0; form < RP_FORM_COUNT; form++) {
        uint32_t kind = at->schema->form_kinds[form];
        if (step->type == RP_USER_STEP ? kind < at->schema->slot_count : kind != RP_ABSENT)
            forms |= 1U << form;
    }
    for (uint16_t i = 0, phone_end = 0; i < step->term_count;) {
        at->rivals = at->count;
        /* The groups of a phone number are no amounts or days. */
        if (at->codes && i && step->text.text[step->terms[i].start - 1] == '+') {
            rp_mention code = rp_code_at(step, i);
            if (rp_span_starts(code.value.text, "+")) phone_end = code.end;
        }
        if (step->terms[i].shape != RP_TERM_MARK) {
            RP_TRY(find_phrases(at, i, error));
            find_result_values(at, i);
            if (forms && i >= phone_end) RP_TRY(find_quantities(at, i, forms, error));
        }
        i = at->count > at->rivals ? at->found[at->rivals].end : i + 1;
    }
    return keep_found(at, &step->mentions, &step->mention_count, error);
}

static riposte_status write_symbols(marker *at, riposte_error *error) {
    rp_step *step = at->step;
    if (!step->symbols) {
        RP_NEW(at->transcript->pool, step->symbols, step->term_count);
        RP_NEW(at->transcript->pool, step->places, step->term_count + 1);
    }
    uint16_t count = 0;
    for (size_t i = 0, m = 0, covered = 0; i < step->term_count; i++) {
        rp_term *term = &step->terms[i];
        term->plain = rp_numbering_find(&at->schema->plain_words, term->hash) != RP_ABSENT;
        while (m < step->mention_count && step->mentions[m].first < i) m++;
        if (m < step->mention_count && step->mentions[m].first == i) {
            step->symbols[count++] = rp_kind_symbol(step->mentions[m].kind);
            covered = step->mentions[m].end;
        } else if (i >= covered) step->symbols[count++] = term->plain ? term->hash : term->shape;
        step->places[i] = count - 1;
    }
    step->symbol_count = step->places[step->term_count] = count;
    return RIPOSTE_OK;
}

typedef enum { STOP, MARK, ORDINARY, NAME_LIKE, STRIKING } term_role;

static term_role role_of(const marker *at, size_t i) {
    const rp_step *step = at->step;
    const rp_term *term = &step->terms[i];
    if (term->shape == RP_TERM_MARK) {
        const char *mark = step->text.text + term->start;
        bool full_stop = mark[0] == '.' && mark[1] == ' ' && i &&
                         term[-1].end - term[-1].start > LONGEST_ABBREVIATION;
        return full_stop || *mark == '?' || *mark == '!' ? STOP : MARK;
    }
    if (step->symbols[step->places[i]] != (term->plain ? term->hash : term->shape))
        return NAME_LIKE;
    if (!term->plain) return STRIKING;
    if (term->shape != RP_TERM_LOWER) {
        bool opens = !i || strchr(".?!", step->text.text[term[-1].start]);
        return opens || term->end - term->start == 1 ? NAME_LIKE : STRIKING;
    }
    return rp_numbering_find(&at->schema->name_words, term->hash) != RP_ABSENT ? NAME_LIKE
                                                                               : ORDINARY;
}

/* People shorten names: a guess that is part of just one slot's value in the results is that value.
 */
static void complete_guess(const marker *at, rp_mention *guess) {
    const rp_term *terms = at->step->terms + guess->first;
    size_t count = (size_t)(guess->end - guess->first);
    const rp_cell *found = NULL;
    uint64_t sketch = 0;
    for (size_t i = 0; i < count; i++) sketch |= rp_term_bit(&terms[i]);
    for (uint32_t c = at->step->cells.from; c < at->step->cells.to; c++) {
        const rp_cell *cell = &at->transcript->cells.items[c];
        if ((cell->sketch & sketch) != sketch || cell->field >= at->schema->slot_count ||
            !is_findable(at, cell) || (found && found->value.key == cell->value.key) ||
            !rp_has_terms(cell->value.text, terms, count))
            continue;
        if (found) return;
        found = cell;
    }
    if (!found || guess->value.text.length < SHORTEST_PART) return;
    guess->value = found->value;
    guess->kind = at->schema->fields.items[found->field].kind;
}

static void add_code(marker *at, rp_mention code) {
    size_t place = at->count;
    for (size_t i = at->count; i-- && at->found[i].first == code.first;)
        if (at->found[i].end == code.end) place = i;
    if (place == at->count && at->count < MOST_GUESSES) at->found[at->count++] = code;
    else if (place < at->count && at->found[place].kind == RP_ABSENT) at->found[place] = code;
}

/* A new value has a rare or capitalised word in it, and hardly any ordinary one. */
static riposte_status find_guesses(marker *at, riposte_error *error) {
    rp_step *step = at->step;
    uint8_t roles[RP_MOST_TERMS];
    for (size_t i = 0; i < step->term_count; i++) roles[i] = role_of(at, i);
    for (uint16_t first = 0, code_end = 0; first < step->term_count; first++) {
        uint64_t key = 0;
        size_t ordinary = 0, striking = 0;
        for (uint16_t i = first; roles[first] >= NAME_LIKE && i < step->term_count; i++) {
            ordinary += roles[i] == ORDINARY;
            striking += roles[i] == STRIKING;
            if (roles[i] == STOP || ordinary > 1 || i - first == LONGEST_GUESS) break;
            if (roles[i] != MARK) key = rp_join(key, step->terms[i].hash);
            if (roles[i] < NAME_LIKE || !striking || at->count == MOST_GUESSES) continue;
            uint32_t start = step->terms[first].start;
            rp_value value = {key, {step->text.text + start, step->terms[i].end - start}};
            at->found[at->count++] = (rp_mention){value, RP_ABSENT, first, i + 1, RP_BY_PLACE};
            complete_guess(at, &at->found[at->count - 1]);
        }
        if (!at->codes || first < code_end) continue;
        rp_mention code = rp_code_at(step, first);
        if (code.value.key) add_code(at, code);
        code_end = code.end;
    }
    return keep_found(at, &step->guesses, &step->guess_count, error);
}

/* The record that holds most of the values said; in doubt, the one spoken of before. */
static void find_record(marker *at) {
    rp_step *step = at->step;
    size_t count = RP_MIN(step->records.to - step->records.from, (uint32_t)RP_MOST_RECORDS);
    step->record = RP_ABSENT;
    step->singled_out = false;
    step->reach = 0;
    if (!count || !step->mention_count) return;
    float scores[RP_MOST_RECORDS];
    memset(scores, 0, count * sizeof *scores);
    for (size_t m = 0; m < step->mention_count; m++) {
        const rp_mention *mention = &step->mentions[m];
        if (mention->variant) continue;
        uint32_t holders = 0, holder = RP_ABSENT;
        for (uint32_t c = step->cells.from; c < step->cells.to; c++) {
            const rp_cell *cell = &at->transcript->cells.items[c];
            if (cell->value.key != mention->value.key || cell->record == holder ||
                cell->record - step->records.from >= count)
                continue;
            holder = cell->record;
            holders++;
            scores[holder - step->records.from] += 1 + 1.0F / (float)(64 + m);
        }
        if (holders != 1 || mention->way == RP_BY_READING) continue;
        step->singled_out = true;
        step->reach = RP_MAX(step->reach, holder);
    }
    size_t best = at->focus - step->records.from < count ? at->focus - step->records.from : 0;
    for (size_t i = 0; i < count; i++)
        if (scores[i] > scores[best]) best = i;
    if (scores[best] > 0 && (step->type == RP_SPEECH_STEP || step->singled_out))
        at->focus = step->record = step->records.from + (uint32_t)best;
}

static void note_results(marker *at, const rp_step *step) {
    if (step->own_cells.from == step->cells.from) memset(at->filter, 0, sizeof at->filter);
    for (uint32_t c = step->own_cells.from; c < step->own_cells.to; c++) {
        const rp_cell *cell = &at->transcript->cells.items[c];
        if (is_findable(at, cell))
            at->filter[cell->opening % FILTER_BITS / 64] |= (uint64_t)1 << cell->opening % 64;
    }
    at->focus = step->own_records.from;
}

riposte_status rp_transcript_mark(rp_transcript *transcript, const rp_schema *schema,
                                  const rp_day *today, riposte_error *error) {
    marker at; /* too large to clear for every turn */
    at.transcript = transcript;
    at.schema = schema;
    at.today = today ? *today : schema->calendar;
    at.told_today = today != NULL;
    at.codes = rp_takes_codes(schema);
    at.count = at.focus = 0;
    memset(at.filter, 0, sizeof at.filter);
    for (size_t i = 0; i < transcript->step_count; i++) {
        at.step = &transcript->steps[i];
        if (at.step->type == RP_RESULT_STEP) note_results(&at, at.step);
        if (!rp_is_said(at.step)) continue;
        RP_TRY(find_mentions(&at, error));
        RP_TRY(write_symbols(&at, error));
        RP_TRY(find_guesses(&at, error));
        find_record(&at);
    }
    return RIPOSTE_OK;
}
