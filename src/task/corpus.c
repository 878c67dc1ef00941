#include "task/corpus.h"

#include <math.h>

bool rp_tally_add(rp_dialog_tally *tally, const rp_transcript *transcript) {
    const char *thread = transcript->dialog->thread;
    uint64_t owner = thread ? rp_hash(thread, strlen(thread)) : (uintptr_t)transcript;
    if (tally->count && (owner == tally->first || owner == tally->last)) return false;
    if (!tally->count++) tally->first = owner;
    tally->last = owner;
    return true;
}

riposte_status rp_tallies_add(rp_pool *pool, rp_tallies *tallies, uint64_t key,
                              const rp_transcript *transcript, uint32_t *number,
                              riposte_error *error) {
    RP_TRY(rp_numbering_add(pool, &tallies->keys, key, number, error));
    if (*number == tallies->tallies.count) RP_PUSH(pool, tallies->tallies, (rp_dialog_tally){0});
    rp_tally_add(&tallies->tallies.items[*number], transcript);
    return RIPOSTE_OK;
}

const rp_step *rp_next_call(const rp_transcript *transcript, size_t step) {
    while (++step < transcript->step_count)
        if (transcript->steps[step].tool != RP_ABSENT) return &transcript->steps[step];
    return NULL;
}

bool rp_step_holds(const rp_transcript *transcript, const rp_step *step, uint64_t key) {
    for (uint32_t at = step->own_cells.from; at < step->own_cells.to; at++)
        if (transcript->cells.items[at].value.key == key) return true;
    return false;
}

bool rp_known_before(const rp_transcript *transcript, size_t step, uint64_t key,
                     unsigned speakers) {
    while (step--) {
        const rp_step *earlier = &transcript->steps[step];
        if (speakers >> earlier->type & 1 && rp_step_says(earlier, key)) return true;
        if (rp_step_holds(transcript, earlier, key)) return true;
    }
    return false;
}

static riposte_status read_all(rp_pool *pool, const rp_training *training, rp_task_corpus *corpus,
                               riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_schema names = rp_schema_empty(&scratch);
    for (uint32_t i = 0, number; training->knowledge && i < training->knowledge->count; i++)
        RP_TRY(rp_numbering_add(&scratch, &names.field_keys,
                                rp_key_of(training->knowledge->items[i].field), &number, error));
    size_t train = training->train.count;
    corpus->count = train + training->dev.count;
    corpus->taught = training->options->dev ? train : corpus->count;
    RP_NEW(pool, corpus->items, corpus->count);
    for (size_t i = 0; i < corpus->count; i++) {
        const riposte_dialog *dialog =
            i < train ? &training->train.items[i] : &training->dev.items[i - train];
        RP_TRY(rp_transcript_read(pool, &names, dialog, &corpus->items[i], error));
    }
    return RIPOSTE_OK;
}

/* ---- Words ---- */

typedef struct {
    rp_pool *pool;
    rp_tallies plain;
    rp_numbering in_values; /* of the dialog in hand */
    rp_numbering called, name_keys;
    RP_ARRAY(size_t) names; /* how many different values of calls hold each word */
} word_counts;

static riposte_status count_value_words(word_counts *words, const rp_cell *cell,
                                        riposte_error *error) {
    uint32_t number = 0;
    size_t known = words->called.keys.count;
    if (cell->record == RP_ABSENT)
        RP_TRY(rp_numbering_add(words->pool, &words->called, cell->value.key, &number, error));
    rp_term term;
    for (size_t at = 0; rp_next_term(cell->value.text, &at, &term);) {
        if (term.shape == RP_TERM_MARK) continue;
        RP_TRY(rp_numbering_add(words->pool, &words->in_values, term.hash, &number, error));
        if (words->called.keys.count == known) continue;
        RP_TRY(rp_numbering_add(words->pool, &words->name_keys, term.hash, &number, error));
        if (number == words->names.count) RP_PUSH(words->pool, words->names, 0);
        words->names.items[number]++;
    }
    return RIPOSTE_OK;
}

static riposte_status count_words(word_counts *words, const rp_transcript *dialog,
                                  riposte_error *error) {
    rp_numbering_clear(&words->in_values);
    for (size_t i = 0; i < dialog->cells.count; i++)
        RP_TRY(count_value_words(words, &dialog->cells.items[i], error));
    for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count; step++)
        for (uint32_t i = 0, number; rp_is_said(step) && i < step->term_count; i++)
            if (rp_numbering_find(&words->in_values, step->terms[i].hash) == RP_ABSENT)
                RP_TRY(rp_tallies_add(words->pool, &words->plain, step->terms[i].hash, dialog,
                                      &number, error));
    return RIPOSTE_OK;
}

static riposte_status learn_words(const rp_task_corpus *corpus, rp_schema *schema,
                                  riposte_error *error) {
    RP_SCOPED_POOL(pool);
    word_counts words = {&pool};
    uint32_t number;
    for (size_t i = 0; i < corpus->taught; i++)
        RP_TRY(count_words(&words, &corpus->items[i], error));
    RP_ARRAY(uint32_t) dialogs = {0};
    for (size_t i = 0; i < words.plain.tallies.count; i++) {
        if (!rp_is_shared(&words.plain.tallies.items[i])) continue;
        RP_TRY(rp_numbering_add(schema->pool, &schema->plain_words, words.plain.keys.keys.items[i],
                                &number, error));
        RP_PUSH(schema->pool, dialogs, words.plain.tallies.items[i].count);
    }
    schema->word_dialogs = dialogs.items;
    schema->dialog_count = (uint32_t)corpus->taught;
    for (size_t i = 0; i < words.names.count; i++) {
        uint64_t word = words.name_keys.keys.items[i];
        if (words.names.items[i] >= RP_SHARED_DIALOGS &&
            rp_numbering_find(&schema->plain_words, word) != RP_ABSENT)
            RP_TRY(rp_numbering_add(schema->pool, &schema->name_words, word, &number, error));
    }
    for (size_t form = 0; form < RP_FORM_COUNT; form++)
        if (schema->form_kinds[form] != RP_ABSENT &&
            (schema->form_kinds[form] < schema->slot_count || form != RP_FORM_NUMBER))
            return rp_numerals_learn(schema->pool, &words.plain.keys, &schema->numerals, error);
    return RIPOSTE_OK;
}

/* ---- The order in which results are offered ---- */

typedef struct {
    size_t lists, first, highest, lowest;
} order_votes;

static void vote_on_order(const rp_transcript *dialog, const rp_step *offer,
                          const rp_schema *schema, order_votes *votes) {
    const rp_cell *cells = dialog->cells.items;
    for (uint32_t at = dialog->records.items[offer->record].first; at != RP_ABSENT;
         at = cells[at].next) {
        uint32_t field = cells[at].field;
        if (field == RP_ABSENT || schema->fields.items[field].form == RP_FORM_TEXT) continue;
        double amount = rp_amount_of(cells[at].value.text), least = amount, most = amount;
        for (uint32_t other = offer->cells.from; other < offer->cells.to; other++) {
            if (cells[other].field != field) continue;
            least = fmin(least, rp_amount_of(cells[other].value.text));
            most = fmax(most, rp_amount_of(cells[other].value.text));
        }
        if (least == most) continue;
        votes[field].lists++;
        votes[field].first += offer->record == offer->records.from;
        votes[field].highest += amount == most;
        votes[field].lowest += amount == least;
    }
}

/* A field orders the results if it tells the first offer better than the order in which they came.
 */
static riposte_status learn_order(const rp_task_corpus *corpus, rp_schema *schema,
                                  riposte_error *error) {
    RP_SCOPED_POOL(pool);
    order_votes *votes;
    RP_NEW(&pool, votes, schema->fields.count);
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++) {
        bool awaited = false;
        for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count;
             step++) {
            awaited |= step->type == RP_RESULT_STEP;
            if (!awaited || step->type != RP_SPEECH_STEP || step->record == RP_ABSENT) continue;
            vote_on_order(dialog, step, schema, votes);
            awaited = false;
        }
    }
    for (size_t i = 0; i < schema->fields.count; i++) {
        size_t best = RP_MAX(votes[i].highest, votes[i].lowest), lists = votes[i].lists;
        if (lists < RP_SHARED_DIALOGS || best * 4 < lists * 3 ||
            best <= votes[i].first + lists / 10)
            continue;
        schema->fields.items[i].order =
            (int)(100 * best / lists) * (best == votes[i].highest ? 1 : -1);
    }
    return RIPOSTE_OK;
}

/* ---- Values that the agent assumes ---- */

typedef struct {
    size_t calls, unsaid, most;
    rp_value usual;
} slot_votes;

static riposte_status learn_usual_values(const rp_task_corpus *corpus, rp_schema *schema,
                                         riposte_error *error) {
    RP_SCOPED_POOL(pool);
    rp_tallies unsaid = {0};
    slot_votes votes[RP_MOST_SLOTS] = {0};
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (const rp_step *call = dialog->steps; call < dialog->steps + dialog->step_count; call++)
            for (uint32_t at = call->own_cells.from, number;
                 call->tool != RP_ABSENT && at < call->own_cells.to; at++) {
                const rp_cell *cell = &dialog->cells.items[at];
                if (cell->field >= schema->slot_count) continue;
                slot_votes *slot = &votes[cell->field];
                slot->calls++;
                if (rp_known_before(dialog, (size_t)(call - dialog->steps), cell->value.key,
                                    1U << RP_USER_STEP))
                    continue;
                slot->unsaid++;
                RP_TRY(rp_tallies_add(&pool, &unsaid, rp_join(cell->value.key, cell->field), dialog,
                                      &number, error));
                if (unsaid.tallies.items[number].count <= slot->most) continue;
                slot->most = unsaid.tallies.items[number].count;
                slot->usual = cell->value;
            }
    for (size_t i = 0; i < schema->slot_count; i++) {
        size_t most = votes[i].most;
        if (!schema->fields.items[i].personal && most >= 2 * RP_SHARED_DIALOGS &&
            most * 10 >= votes[i].unsaid * 7 && most * 20 >= votes[i].calls)
            schema->fields.items[i].usual = votes[i].usual;
    }
    return RIPOSTE_OK;
}

/* The logs are of one day only if days counted from it are the ones that reach the calls. */
static void check_calendar(const rp_task_corpus *corpus, rp_schema *schema) {
    size_t counted = 0, right = 0;
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (size_t i = 0; i < dialog->step_count; i++) {
            const rp_step *step = &dialog->steps[i];
            for (const rp_mention *m = step->mentions; m < step->mentions + step->mention_count;
                 m++) {
                if (m->kind != schema->form_kinds[RP_FORM_DATE] ||
                    (m->variant != RP_BY_DAYS_AHEAD && m->variant != RP_BY_WEEKDAY))
                    continue;
                const rp_step *call = rp_next_call(dialog, i);
                counted += call != NULL;
                right += call && rp_step_holds(dialog, call, m->value.key);
            }
        }
    if (right * 2 <= counted) schema->calendar.day = 0;
}

typedef enum { BIND = 1, MARK = 2 } passes;

static riposte_status pass_over(const rp_task_corpus *corpus, const rp_schema *schema,
                                unsigned wanted, riposte_error *error) {
    for (size_t i = 0; i < corpus->count; i++) {
        if (wanted & BIND) RP_TRY(rp_transcript_bind(&corpus->items[i], schema, error));
        if (wanted & MARK) RP_TRY(rp_transcript_mark(&corpus->items[i], schema, NULL, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_corpus_learn(rp_pool *pool, const rp_training *training, rp_schema *schema,
                               rp_task_corpus *corpus, riposte_error *error) {
    *schema = rp_schema_empty(pool);
    RP_TRY(read_all(pool, training, corpus, error));
    RP_TRY(rp_remove_greeted_names(corpus, error));
    RP_TRY(rp_learn_layout(corpus, training->knowledge, schema, error));
    RP_TRY(pass_over(corpus, schema, BIND, error));
    RP_TRY(learn_words(corpus, schema, error));
    RP_TRY(pass_over(corpus, schema, MARK, error));
    RP_TRY(learn_order(corpus, schema, error));
    check_calendar(corpus, schema);
    /* A short alias may stand out only once the longer ones that hold it are taken. */
    for (int round = 0; round < 2; round++) {
        size_t known = schema->meanings.count;
        RP_TRY(rp_learn_aliases(corpus, schema, error));
        if (!round || schema->meanings.count > known)
            RP_TRY(pass_over(corpus, schema, BIND | MARK, error));
    }
    return learn_usual_values(corpus, schema, error);
}
