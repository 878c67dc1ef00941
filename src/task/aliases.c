/*
 * The way from what people type to what a call holds. A lead-up is what was said between a call and
 * the one before. A phrase is taken for a value if the calls after it hold that value far more
 * often than chance, and if it explains calls that nothing else does.
 */
#include "base/best.h"
#include "task/corpus.h"

enum { LONGEST_ALIAS = 4, FEWEST_EXPLAINED = 2 };

typedef struct {
    const rp_transcript *dialog;
    const rp_step *call;
    uint64_t unexplained; /* a bit for each of the call's first cells */
} lead_up;

typedef struct {
    rp_span text;
    uint32_t words, count;
    uint32_t last_use;
    bool taken;
} phrase;

typedef struct {
    uint32_t phrase, lead_up, previous; /* the phrase's use before this */
} phrase_use;

typedef struct {
    uint32_t phrase, kind;
    rp_value value;
    rp_dialog_tally explained;
} pairing;

typedef struct {
    rp_pool *pool;
    rp_schema *schema;
    RP_ARRAY(lead_up) lead_ups;
    rp_numbering phrase_keys, pairing_keys;
    RP_ARRAY(phrase) phrases;
    RP_ARRAY(phrase_use) uses;
    RP_ARRAY(pairing) pairings;
    rp_tallies values; /* dialogs with a call that holds each value of each kind */
    size_t kind_calls[RP_MOST_SLOTS];
    RP_ARRAY(size_t) holding_calls;
} evidence;

static const rp_cell *argument_at(const lead_up *lead, size_t i) {
    size_t at = lead->call->own_cells.from + i;
    return i < 64 && at < lead->call->own_cells.to ? &lead->dialog->cells.items[at] : NULL;
}

static uint32_t kind_of(const evidence *seen, const rp_cell *cell) {
    return cell->field < seen->schema->slot_count ? seen->schema->fields.items[cell->field].kind
                                                  : RP_ABSENT;
}

static bool takes_kind(const rp_schema *schema, const rp_step *call, uint32_t kind) {
    const rp_tool *tool = &schema->tools.items[call->tool];
    for (size_t i = 0; i < tool->argument_count; i++)
        if (schema->fields.items[tool->arguments[i].slot].kind == kind) return true;
    return false;
}

/* A flag is the same value wherever it stands, so only the same argument of a call explains it. */
static bool is_explained(const evidence *seen, const lead_up *lead, const rp_cell *cell) {
    size_t at = (size_t)(lead->call - lead->dialog->steps);
    if (seen->schema->fields.items[cell->field].form != RP_FORM_FLAG)
        return rp_known_before(lead->dialog, at, cell->value.key,
                               1U << RP_USER_STEP | 1U << RP_SPEECH_STEP);
    for (const rp_step *step = lead->dialog->steps; step < lead->call; step++) {
        if (step->tool != RP_ABSENT && rp_call_cell(lead->dialog, step, cell->field)) return true;
        for (size_t i = 0; i < step->mention_count; i++)
            if (step->mentions[i].kind == cell->field) return true;
    }
    return false;
}

static riposte_status add_lead_up(evidence *seen, lead_up lead, riposte_error *error) {
    const rp_cell *cell;
    uint32_t number;
    for (uint32_t kind = 0; kind < seen->schema->slot_count; kind++)
        seen->kind_calls[kind] += takes_kind(seen->schema, lead.call, kind);
    for (size_t i = 0; (cell = argument_at(&lead, i)); i++) {
        if (kind_of(seen, cell) == RP_ABSENT) continue;
        uint64_t key = rp_join(cell->value.key, kind_of(seen, cell));
        RP_TRY(rp_tallies_add(seen->pool, &seen->values, key, lead.dialog, &number, error));
        if (number == seen->holding_calls.count) RP_PUSH(seen->pool, seen->holding_calls, 0);
        seen->holding_calls.items[number]++;
        if (!is_explained(seen, &lead, cell)) lead.unexplained |= (uint64_t)1 << i;
    }
    RP_PUSH(seen->pool, seen->lead_ups, lead);
    return RIPOSTE_OK;
}

static riposte_status add_use(evidence *seen, uint32_t lead, uint64_t key, phrase said,
                              riposte_error *error) {
    uint32_t number;
    RP_TRY(rp_numbering_add(seen->pool, &seen->phrase_keys, key, &number, error));
    if (number == seen->phrases.count) RP_PUSH(seen->pool, seen->phrases, said);
    phrase *known = &seen->phrases.items[number];
    if (known->count && seen->uses.items[known->last_use].lead_up == lead) return RIPOSTE_OK;
    RP_PUSH(seen->pool, seen->uses, (phrase_use){number, lead, known->last_use});
    known->last_use = (uint32_t)seen->uses.count - 1;
    known->count++;
    return RIPOSTE_OK;
}

static riposte_status add_phrases(evidence *seen, uint32_t lead, const rp_step *step,
                                  riposte_error *error) {
    bool taken[RP_MOST_TERMS] = {0};
    for (const rp_mention *m = step->mentions; m < step->mentions + step->mention_count; m++)
        memset(taken + m->first, true, (size_t)(m->end - m->first));
    /* A new value of the call, or anything like an identifier, may be one customer's. */
    const lead_up *to = &seen->lead_ups.items[lead];
    for (const rp_mention *m = step->guesses; m < step->guesses + step->guess_count; m++)
        if (m->kind == RP_ABSENT && rp_step_holds(to->dialog, to->call, m->value.key))
            memset(taken + m->first, true, (size_t)(m->end - m->first));
    for (size_t i = 0; i < step->term_count; i++) taken[i] |= step->terms[i].shape == RP_TERM_MIXED;
    for (size_t first = 0; first < step->term_count; first++) {
        uint64_t key = 0;
        uint32_t words = 0, start = step->terms[first].start;
        for (size_t i = first; i < step->term_count && !taken[i] && words < LONGEST_ALIAS; i++) {
            const rp_term *term = &step->terms[i];
            if (term->shape == RP_TERM_MARK) {
                if (i == first || !strchr("-'&", step->text.text[term->start])) break;
                continue;
            }
            key = rp_join(key, term->hash);
            phrase said = {{step->text.text + start, term->end - start}, ++words, 0, RP_ABSENT};
            RP_TRY(add_use(seen, lead, key, said, error));
        }
    }
    return RIPOSTE_OK;
}

/* The alias goes into the model, so its value must be one that many share. */
static bool may_keep(const evidence *seen, const rp_cell *cell) {
    if (seen->schema->fields.items[cell->field].personal) return false;
    if (seen->schema->fields.items[cell->field].form == RP_FORM_TEXT)
        return rp_schema_meaning(seen->schema, cell->value.key) != RP_ABSENT;
    uint32_t kind = kind_of(seen, cell);
    uint32_t number = rp_numbering_find(&seen->values.keys, rp_join(cell->value.key, kind));
    const rp_dialog_tally *dialogs = &seen->values.tallies.items[number];
    return rp_is_shared(dialogs) && (size_t)dialogs->count * 100 >= seen->kind_calls[kind];
}

static riposte_status pair_up(evidence *seen, uint32_t number, riposte_error *error) {
    lead_up *lead = &seen->lead_ups.items[number];
    size_t first = seen->uses.count;
    for (const rp_step *step = lead->call;
         step > lead->dialog->steps && step[-1].tool == RP_ABSENT;)
        if (rp_is_said(--step)) RP_TRY(add_phrases(seen, number, step, error));
    const rp_cell *cell;
    for (size_t i = 0; (cell = argument_at(lead, i)); i++) {
        if (!(lead->unexplained >> i & 1) || !may_keep(seen, cell)) continue;
        for (size_t use = first; use < seen->uses.count; use++) {
            pairing pair = {seen->uses.items[use].phrase, kind_of(seen, cell), cell->value};
            uint64_t key = rp_join(rp_join(cell->value.key, pair.kind), pair.phrase);
            uint32_t at;
            RP_TRY(rp_numbering_add(seen->pool, &seen->pairing_keys, key, &at, error));
            if (at == seen->pairings.count) RP_PUSH(seen->pool, seen->pairings, pair);
            rp_tally_add(&seen->pairings.items[at].explained, lead->dialog);
        }
    }
    return RIPOSTE_OK;
}

/* The bits of a call's cells that hold the pairing's value. */
static uint64_t holding(const evidence *seen, const lead_up *lead, const pairing *pair) {
    uint64_t bits = 0;
    const rp_cell *cell;
    for (size_t i = 0; (cell = argument_at(lead, i)); i++)
        if (cell->value.key == pair->value.key && kind_of(seen, cell) == pair->kind)
            bits |= (uint64_t)1 << i;
    return bits;
}

/* 0 for a pairing that could be chance. */
static float worth(const evidence *seen, const pairing *pair) {
    const phrase *said = &seen->phrases.items[pair->phrase];
    uint32_t value = rp_numbering_find(&seen->values.keys, rp_join(pair->value.key, pair->kind));
    double holders = (double)seen->holding_calls.items[value], uses = 0, hits = 0;
    if (pair->explained.count < FEWEST_EXPLAINED || holders * 20 < said->count) return 0;
    for (uint32_t at = said->last_use; at != RP_ABSENT; at = seen->uses.items[at].previous) {
        const lead_up *lead = &seen->lead_ups.items[seen->uses.items[at].lead_up];
        uses += takes_kind(seen->schema, lead->call, pair->kind);
        hits += holding(seen, lead, pair) != 0;
    }
    double chance = fmin(holders / (double)seen->kind_calls[pair->kind], 0.99), rate = hits / uses;
    double surprise = hits * log(rate / chance);
    if (hits < uses) surprise += (uses - hits) * log((1 - rate) / (1 - chance));
    bool flag = seen->schema->fields.items[pair->kind].form == RP_FORM_FLAG;
    if (rate < (flag ? 0.3 : 0.5) + chance / 2 || surprise < 3.5) return 0;
    /* With enough examples, a word that always stands beside the phrase is part of it. */
    double length = (pair->explained.count >= 8 ? 0.04 : -0.01) * said->words;
    return (float)(pair->explained.count * rate * rate * (1 + length));
}

/* Counts the calls that the pairing would explain, and with `settle` marks them explained. */
static size_t explain(evidence *seen, const pairing *pair, bool settle) {
    size_t count = 0;
    for (uint32_t at = seen->phrases.items[pair->phrase].last_use; at != RP_ABSENT;
         at = seen->uses.items[at].previous) {
        lead_up *lead = &seen->lead_ups.items[seen->uses.items[at].lead_up];
        uint64_t bits = holding(seen, lead, pair) & lead->unexplained;
        count += bits != 0;
        if (settle) lead->unexplained &= ~bits;
    }
    return count;
}

static riposte_status take_best(evidence *seen, riposte_error *error) {
    RP_ARRAY(rp_scored) ranked = {0};
    for (uint32_t i = 0; i < seen->pairings.count; i++) {
        float score = worth(seen, &seen->pairings.items[i]);
        if (score > 0) RP_PUSH(seen->pool, ranked, (rp_scored){score, i});
    }
    if (ranked.count) rp_sort_scored(ranked.items, ranked.count);
    for (size_t i = 0; i < ranked.count; i++) {
        const pairing *pair = &seen->pairings.items[ranked.items[i].index];
        phrase *said = &seen->phrases.items[pair->phrase];
        size_t fresh = explain(seen, pair, false);
        if (said->taken || fresh < FEWEST_EXPLAINED || fresh * 2 < pair->explained.count) continue;
        explain(seen, pair, true);
        said->taken = true;
        rp_pool *pool = seen->schema->pool;
        const char *value = rp_pool_copy(pool, pair->value.text.text, pair->value.text.length);
        const char *alias = rp_pool_copy(seen->pool, said->text.text, said->text.length);
        RP_NEED(value && alias);
        RP_TRY(rp_schema_add_meaning(seen->schema, value, alias, pair->kind, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_learn_aliases(const rp_task_corpus *corpus, rp_schema *schema,
                                riposte_error *error) {
    RP_SCOPED_POOL(pool);
    evidence seen = {&pool, schema};
    for (const rp_transcript *dialog = corpus->items; dialog < corpus->items + corpus->taught;
         dialog++)
        for (const rp_step *step = dialog->steps; step < dialog->steps + dialog->step_count; step++)
            if (step->tool != RP_ABSENT) RP_TRY(add_lead_up(&seen, (lead_up){dialog, step}, error));
    size_t unexplained = 0;
    for (size_t i = 0; i < seen.lead_ups.count; i++)
        unexplained += seen.lead_ups.items[i].unexplained != 0;
    if (unexplained < FEWEST_EXPLAINED) return RIPOSTE_OK;
    for (uint32_t i = 0; i < seen.lead_ups.count; i++) RP_TRY(pair_up(&seen, i, error));
    return take_best(&seen, error);
}
