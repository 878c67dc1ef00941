#include "text/privacy/evidence.h"

#include "text/privacy/people.h"

#define SEEN(kind) (1U << RP_SEEN_##kind)

enum { LONGEST_CODE = 5 };

typedef struct {
    rp_pool *pool;
    const rp_privacy *book;
    rp_evidence *evidence;
    RP_ARRAY(uint32_t) touched; /* the usages with sightings */
    bool authors_differ;        /* else `author` only says "customer" */
    rp_numbering threads;
    RP_ARRAY(uint64_t) thread_customers;
    uint64_t greeted;      /* a hash of the name that this conversation's customer is called by */
    uint64_t row_hash;     /* of the row being read, once it is needed */
    const rp_item *person; /* the last word of the row that was taken for somebody's name */
} gathering;

static riposte_status touch(gathering *work, rp_span key, rp_usage **usage, riposte_error *error) {
    rp_evidence *evidence = work->evidence;
    uint32_t number;
    RP_TRY(rp_lexicon_add(work->pool, &evidence->keys, key.text, key.length, &number, error));
    if (number == evidence->usages.count)
        RP_PUSH(work->pool, evidence->usages, (rp_usage){.is_given_name = rp_is_given_name(key)});
    *usage = &evidence->usages.items[number];
    if (!(*usage)->sightings) RP_PUSH(work->pool, work->touched, number);
    return RIPOSTE_OK;
}

static riposte_status sight(gathering *work, rp_span key, unsigned sightings,
                            riposte_error *error) {
    rp_usage *usage;
    RP_TRY(touch(work, key, &usage, error));
    usage->sightings |= sightings;
    return RIPOSTE_OK;
}

static bool is_named(const gathering *work, const rp_item *item) {
    if (!rp_is_word(item)) return false;
    uint32_t number = rp_lexicon_find(&work->evidence->keys, item->key.text, item->key.length);
    return number != RP_ABSENT && work->evidence->usages.items[number].sightings & SEEN(AS_NAME);
}

static riposte_status note_names(gathering *work, const rp_reading *row, riposte_error *error) {
    if (row->signer.length) RP_TRY(sight(work, row->signer, SEEN(AS_NAME), error));
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        if (item->naming < RP_LIKELY_NAME || !rp_is_word(item)) continue;
        if (item->cues & (RP_CUE_TITLE | RP_CUE_TITLE_AFTER | RP_CUE_NAME_PARTICLE)) continue;
        RP_TRY(sight(work, item->key, SEEN(AS_NAME), error));
        if (!work->greeted && item->bearer == RP_THE_CUSTOMER)
            work->greeted = rp_hash(item->key.text, item->key.length);
    }
    return RIPOSTE_OK;
}

/* An agent's `author` may be the firm, so it only hints. */
static riposte_status note_author(gathering *work, rp_pool *scratch, const riposte_turn *turn,
                                  riposte_error *error) {
    bool by_customer = turn->role == RIPOSTE_USER;
    if (!turn->author || (by_customer && !work->authors_differ)) return RIPOSTE_OK;
    rp_reading row;
    RP_TRY(rp_read_author(work->book, scratch, turn->author, &row, error));
    for (const rp_item *item = row.items; !rp_is_margin(item); item++)
        if (item->naming)
            RP_TRY(sight(work, item->key, by_customer ? SEEN(AS_NAME) : SEEN(HINTED), error));
    return RIPOSTE_OK;
}

static unsigned sightings_of_word(const rp_reading *row, const rp_item *item, bool echoed) {
    unsigned sightings = SEEN(OPEN);
    bool lower = !rp_has_capital(item);
    if (lower) sightings |= SEEN(LOWER);
    if (item->proper) sightings |= SEEN(PROPER);
    if (!lower && rp_list_holds(" from to in at into via nach aus ab à en desde ", item[-1].key))
        sightings |= SEEN(AS_PLACE);
    if (!row->by_agent) return sightings;
    if (lower || (item->capitals != RP_CAPITALISED && !item->proper) ||
        item->cues & RP_CUE_CALENDAR)
        sightings |= SEEN(AGENT_LOWER);
    bool amid = !item->naming && !rp_is_pause(item + 1) && (lower || !echoed);
    return amid ? sightings | SEEN(AGENT_AMID) : sightings;
}

/* A surname, next to a first name that this conversation has given away. */
static bool follows_name(const gathering *work, const rp_reading *row, const rp_item *item) {
    bool written_alike = item->capitals == item[-1].capitals && (item->proper || !row->by_agent);
    return written_alike && !item->cues && !item->token.runs_on && is_named(work, item - 1);
}

/* "Priya Raman called" or "Use PayPal": the second word will tell. */
static bool may_lead_name(const rp_item *item) {
    return item->opens && item->capitals == RP_CAPITALISED && !item->cues && item[1].proper &&
           item[1].capitals == RP_CAPITALISED && !(item[1].standing & RP_STAYS_CAPITALISED);
}

/* Summed over a row, these give a hash from which one word is easily taken out again. */
static uint64_t hash_in_place(const rp_reading *row, const rp_item *item) {
    bool varies = item->value || item->naming >= RP_HINTED_NAME;
    return rp_hash_pair((uint64_t)(item - row->items),
                        varies ? 0 : rp_hash(item->key.text, item->key.length));
}

static riposte_status note_slot(gathering *work, const rp_reading *row, const rp_item *item,
                                rp_usage *usage, riposte_error *error) {
    rp_evidence *evidence = work->evidence;
    if (!work->row_hash)
        for (size_t i = 0; i < row->count; i++)
            work->row_hash += hash_in_place(row, &row->items[i]);
    uint32_t number;
    RP_TRY(rp_numbering_add(work->pool, &evidence->slots, work->row_hash - hash_in_place(row, item),
                            &number, error));
    if (number == evidence->slot_words.count) RP_PUSH(work->pool, evidence->slot_words, 0);
    evidence->slot_words.items[number]++;
    usage->slot = number + 1;
    return RIPOSTE_OK;
}

/* What the customer gave where a name would stand is no ordinary word for being said again. */
static bool repeats_hint(const rp_usage *usage) {
    unsigned both = SEEN(HINTED) | SEEN(CUSTOMER_FIRST);
    return (usage->sightings & (both | SEEN(OPEN))) == both;
}

/* "its ada again", and then "Thanks ada, ..." */
static bool addresses_by_their_word(const rp_reading *row, const rp_item *item,
                                    const rp_usage *usage) {
    return row->by_agent && item->naming == RP_HINTED_NAME && !rp_has_capital(item) &&
           rp_is_pause(item + 1) && usage->sightings & SEEN(CUSTOMER_FIRST);
}

static bool names_person(const gathering *work, const rp_reading *row, const rp_item *item,
                         const rp_usage *usage) {
    if (work->person == item - 1 && item->capitals == RP_CAPITALISED && !item->cues) return true;
    bool may_be_word = row->by_agent && row->has_capitals && !rp_has_capital(item);
    return (usage->is_given_name && !may_be_word && !rp_stands_as_thing(item)) ||
           rp_stands_as_person(item);
}

static riposte_status note_use(gathering *work, const rp_reading *row, const rp_item *item,
                               riposte_error *error) {
    bool surname = rp_is_word(item) && follows_name(work, row, item);
    rp_usage *usage, *next = NULL;
    if (may_lead_name(item)) RP_TRY(touch(work, item[1].key, &next, error));
    uint32_t leads = next ? (uint32_t)(next - work->evidence->usages.items) + 1 : 0;
    RP_TRY(touch(work, item->key, &usage, error));
    if (leads) usage->leads = leads;
    if (!(usage->sightings & (SEEN(AGENT_FIRST) | SEEN(CUSTOMER_FIRST))))
        usage->sightings |= row->by_agent ? SEEN(AGENT_FIRST) : SEEN(CUSTOMER_FIRST);
    if (row->by_agent && usage->sightings & SEEN(CUSTOMER_FIRST)) {
        usage->sightings |= SEEN(ECHOED);
        if (!usage->slot && !item->value && item->naming < RP_HINTED_NAME)
            RP_TRY(note_slot(work, row, item, usage, error));
    }
    usage->uses++;
    usage->agent_uses += row->by_agent;
    usage->clause_ends +=
        row->by_agent && rp_is_pause(item + 1) && !(rp_is_margin(item + 1) && row->stops_midway);
    usage->is_tag = item->token.kind == RP_TOKEN_HASHTAG;
    if (item->value) {
        usage->value = item->value;
        usage->is_code = item->value == RP_VALUE_NUMBER && item->capitals != RP_CASELESS &&
                         item->token.length <= LONGEST_CODE;
        bool vouches = usage->sightings & SEEN(AGENT_FIRST) || (usage->is_code && !item->labelled);
        usage->sightings |= vouches ? SEEN(OPEN) : 0;
    } else if (addresses_by_their_word(row, item, usage)) {
        usage->sightings |= SEEN(AS_NAME);
    } else if (surname || item->naming == RP_HINTED_NAME || repeats_hint(usage)) {
        usage->sightings |= SEEN(HINTED);
    } else if (item->naming < RP_HINTED_NAME) {
        usage->sightings |= sightings_of_word(row, item, usage->sightings & SEEN(ECHOED));
        if (!names_person(work, row, item, usage)) return RIPOSTE_OK;
        usage->sightings |= SEEN(AS_PERSON);
        work->person = item;
    }
    return RIPOSTE_OK;
}

static riposte_status note_uses(gathering *work, const rp_reading *row, riposte_error *error) {
    work->row_hash = 0;
    work->person = NULL;
    work->evidence->replies += row->by_agent;
    work->evidence->unstopped_replies +=
        row->by_agent && !row->stops_midway && rp_is_word(row->items + row->count - 1);
    for (const rp_item *item = row->items; !rp_is_margin(item); item++) {
        if (rp_is_word(item) && row->by_agent && item->opens && item->capitals != RP_CASELESS) {
            work->evidence->openings++;
            work->evidence->capital_openings += rp_has_capital(item);
        }
        if (rp_is_word(item) || item->value || item->token.kind == RP_TOKEN_HASHTAG)
            RP_TRY(note_use(work, row, item, error));
    }
    return RIPOSTE_OK;
}

static const char *customer_author(const riposte_dialog *dialog) {
    for (size_t t = 0; t < dialog->turn_count; t++)
        if (dialog->turns[t].role == RIPOSTE_USER && dialog->turns[t].author)
            return dialog->turns[t].author;
    return NULL;
}

/* Somebody who writes ten times, or in ten branches of a thread, still shares with nobody. */
static riposte_status identify_customer(gathering *work, const riposte_dialog *dialog, size_t index,
                                        uint64_t *customer, riposte_error *error) {
    const char *author = work->authors_differ ? customer_author(dialog) : NULL;
    *customer = author ? rp_hash(author, strlen(author)) : work->greeted ? work->greeted : index;
    if (!dialog->thread) return RIPOSTE_OK;
    uint32_t thread;
    uint64_t key = rp_hash(dialog->thread, strlen(dialog->thread));
    RP_TRY(rp_numbering_add(work->pool, &work->threads, key, &thread, error));
    if (thread == work->thread_customers.count)
        RP_PUSH(work->pool, work->thread_customers, *customer);
    *customer = work->thread_customers.items[thread];
    return RIPOSTE_OK;
}

static void close_sightings(rp_usage *usage, uint32_t customer) {
    unsigned sightings = usage->sightings & SEEN(AS_NAME) ? SEEN(AS_NAME) : usage->sightings;
    usage->sightings = 0;
    for (int kind = 0; kind < RP_SIGHTING_KINDS; kind++) usage->seen[kind] += sightings >> kind & 1;
    if (!(sightings & SEEN(OPEN)) || usage->customer_count == RP_MOST_CUSTOMERS_COUNTED) return;
    for (int i = 0; i < usage->customer_count; i++)
        if (usage->customers[i] == customer) return;
    usage->customers[usage->customer_count++] = customer;
}

static riposte_status note_dialog(gathering *work, const riposte_dialog *dialog, size_t index,
                                  riposte_error *error) {
    RP_SCOPED_POOL(scratch);
    rp_reading *rows;
    RP_NEW(&scratch, rows, dialog->turn_count);
    work->greeted = 0;
    work->touched.count = 0;
    for (size_t t = 0; t < dialog->turn_count; t++) {
        RP_TRY(rp_read_turn(work->book, &scratch, &dialog->turns[t], &rows[t], error));
        RP_TRY(note_names(work, &rows[t], error));
        RP_TRY(note_author(work, &scratch, &dialog->turns[t], error));
    }
    for (size_t t = 0; t < dialog->turn_count; t++) RP_TRY(note_uses(work, &rows[t], error));
    uint64_t customer;
    RP_TRY(identify_customer(work, dialog, index, &customer, error));
    for (size_t i = 0; i < work->touched.count; i++)
        close_sightings(&work->evidence->usages.items[work->touched.items[i]], (uint32_t)customer);
    return RIPOSTE_OK;
}

static bool authors_differ(const riposte_dialog *dialogs, size_t count) {
    const char *first = NULL;
    for (size_t d = 0; d < count; d++) {
        const char *author = customer_author(&dialogs[d]);
        if (!first) first = author;
        else if (author && strcmp(author, first) != 0) return true;
    }
    return false;
}

riposte_status rp_gather_evidence(rp_pool *pool, const rp_privacy *book,
                                  const riposte_dialog *dialogs, size_t count,
                                  rp_evidence *evidence, riposte_error *error) {
    gathering work = {pool, book, evidence, .authors_differ = authors_differ(dialogs, count)};
    for (size_t d = 0; d < count; d++) RP_TRY(note_dialog(&work, &dialogs[d], d, error));
    return rp_note_general_answers(book, dialogs, count, evidence, error);
}
