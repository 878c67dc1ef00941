#include "logs/ranking.h"

#include "logs/facts.h"

enum { SHORTEST_RUN = 3, CONVINCING_RUN = 5 };

/* An utterance, read as if it were a fact. */
typedef struct {
    uint32_t entity, field; /* RP_ABSENT if it has too few words */
    bool is_fact;
} utterance;

/* How a word behaves in second place. Fields come in runs of lines about one entity. */
typedef struct {
    size_t uses, uses_in_runs;
    uint32_t entity; /* of its first run */
    bool convincing; /* it was in a long run, or in runs about different entities */
} evidence;

bool rp_is_ranking_record(const json_t *record) {
    const json_t *history = rp_member(record, "utterances");
    return json_is_array(history) && !json_is_object(json_array_get(history, 0));
}

static riposte_status read_candidate(rp_reader *reader, const json_t *value, size_t place,
                                     riposte_candidate *candidate, riposte_error *error) {
    const json_t *text = json_is_object(value) ? rp_member(value, "utterance") : value;
    if (!json_is_string(text))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a candidate or answer has no text; write it as "
                                          "{\"candidate_id\": ..., \"utterance\": \"...\"}");
    const json_t *id = json_object_get(value, "candidate_id");
    rp_digits digits;
    rp_span id_text = rp_scalar_text(id ? id : rp_member(value, "candidateid id"), &digits);
    if (id_text.length) RP_TRY(rp_reader_copy(reader, id_text, &candidate->id, error));
    else RP_NEED(candidate->id = rp_pool_format(reader->pool, "%zu", place + 1));
    return rp_reader_share(reader, rp_span_trim(rp_string_span(text)), &candidate->text, error);
}

static riposte_status read_choices(rp_reader *reader, const json_t *record, rp_ranking_item *item,
                                   riposte_error *error) {
    const json_t *listed = rp_member(record, "candidates"), *answer = rp_member(record, "answer");
    if (listed && !json_is_array(listed))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "\"candidates\" is not a list; put it in [ ]");
    riposte_candidate *candidates, right = {0};
    item->dialog.candidate_count = json_array_size(listed);
    RP_NEW(reader->pool, candidates, item->dialog.candidate_count);
    item->dialog.candidates = candidates;
    for (size_t i = 0; i < item->dialog.candidate_count; i++)
        RP_TRY(read_candidate(reader, json_array_get(listed, i), i, &candidates[i], error));
    if (answer) RP_TRY(read_candidate(reader, answer, 0, &right, error));
    item->answer = right.text;
    return RIPOSTE_OK;
}

riposte_status rp_ranking_add(rp_reader *reader, rp_ranking *ranking, const json_t *record,
                              riposte_error *error) {
    if (!rp_is_ranking_record(record))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "a dialog has no list of \"utterances\"; add it, or "
                                          "remove the dialog");
    const json_t *history = rp_member(record, "utterances");
    rp_ranking_item item = {.first = ranking->history.count,
                            .count = json_array_size(history),
                            .line = reader->source.place};
    rp_digits digits;
    rp_span id = rp_scalar_text(rp_member(record, "dialogid id"), &digits);
    if (id.length) RP_TRY(rp_reader_copy(reader, id, &item.dialog.id, error));
    for (size_t i = 0; i < item.count; i++) {
        if (!json_is_string(json_array_get(history, i)))
            return RP_FAIL(RIPOSTE_BAD_INPUT, "utterance %zu is not text; put it in quotes", i + 1);
        rp_span text = rp_span_trim(rp_string_span(json_array_get(history, i)));
        uint32_t number;
        RP_TRY(rp_lexicon_add(reader->scratch, &ranking->utterances, text.text, text.length,
                              &number, error));
        RP_PUSH(reader->scratch, ranking->history, number);
    }
    RP_TRY(read_choices(reader, record, &item, error));
    RP_PUSH(reader->scratch, ranking->items, item);
    return RIPOSTE_OK;
}

static void weigh_runs(const uint32_t *history, size_t count, const utterance *all,
                       evidence *words) {
    for (size_t start = 0, end; start < count; start = end) {
        uint32_t entity = all[history[start]].entity;
        end = start + 1;
        if (entity == RP_ABSENT) continue;
        while (end < count && all[history[end]].entity == entity &&
               all[history[end]].field != all[history[end - 1]].field)
            end++;
        for (size_t i = start; i < end; i++) {
            evidence *field = &words[all[history[i]].field];
            field->uses++;
            if (end - start < SHORTEST_RUN) continue;
            if (!field->uses_in_runs++) field->entity = entity;
            field->convincing |= end - start >= CONVINCING_RUN || field->entity != entity;
        }
    }
}

static riposte_status find_facts(rp_pool *pool, const rp_ranking *ranking, utterance *all,
                                 riposte_error *error) {
    rp_lexicon words = {0};
    size_t count = ranking->utterances.texts.count;
    bool marked = false;
    for (size_t i = 0; i < count; i++) {
        rp_fact_line fact;
        all[i] = (utterance){RP_ABSENT, RP_ABSENT, false};
        if (!rp_fact_split(rp_span_of(ranking->utterances.texts.items[i]), &fact)) continue;
        marked |= all[i].is_fact = fact.marked;
        RP_TRY(rp_lexicon_add(pool, &words, fact.entity.text, fact.entity.length, &all[i].entity,
                              error));
        RP_TRY(
            rp_lexicon_add(pool, &words, fact.field.text, fact.field.length, &all[i].field, error));
    }
    if (marked) return RIPOSTE_OK;
    evidence *seen;
    RP_NEW(pool, seen, words.texts.count);
    for (size_t i = 0; i < ranking->items.count; i++) {
        const rp_ranking_item *item = &ranking->items.items[i];
        if (item->count) weigh_runs(ranking->history.items + item->first, item->count, all, seen);
    }
    for (size_t i = 0; i < count; i++) {
        const evidence *field = all[i].field == RP_ABSENT ? NULL : &seen[all[i].field];
        all[i].is_fact = field && field->convincing && field->uses_in_runs * 2 > field->uses;
    }
    return RIPOSTE_OK;
}

/* The two sides take turns. The user speaks first after facts, and last of all. */
static riposte_status add_dialog(rp_reader *reader, const rp_ranking *ranking,
                                 const rp_ranking_item *item, const utterance *all,
                                 rp_fact_run *facts, riposte_error *error) {
    const uint32_t *history = ranking->history.items;
    size_t end = item->first + item->count, after_facts = end;
    while (after_facts > item->first && !all[history[after_facts - 1]].is_fact) after_facts--;
    reader->source.place = item->line;
    bool user = true;
    for (size_t i = item->first; i < end; i++) {
        rp_span text = rp_span_of(ranking->utterances.texts.items[history[i]]);
        if (all[history[i]].is_fact) {
            RP_TRY(rp_fact_run_add(reader, facts, text, error));
            user = true;
            continue;
        }
        if (i == after_facts) user = (end - i) % 2;
        RP_TRY(rp_fact_run_end(reader, facts, error));
        RP_TRY(rp_reader_say(reader, user ? RP_CUSTOMER : RP_STAFF, text, error));
        user = !user;
    }
    RP_TRY(rp_fact_run_end(reader, facts, error));
    if (item->answer)
        RP_TRY(rp_reader_add(reader, RP_STAFF, (riposte_turn){.text = item->answer}, error));
    return rp_reader_end_dialog(reader, item->dialog, error);
}

riposte_status rp_ranking_finish(rp_reader *reader, const rp_ranking *ranking,
                                 riposte_error *error) {
    reader->file.format = "DSTC6 track 1";
    reader->file.task_corpus = true;
    utterance *all;
    RP_NEW(reader->scratch, all, ranking->utterances.texts.count);
    RP_TRY(find_facts(reader->scratch, ranking, all, error));
    rp_fact_run facts = {0};
    for (size_t i = 0; i < ranking->items.count; i++)
        RP_TRY(add_dialog(reader, ranking, &ranking->items.items[i], all, &facts, error));
    return RIPOSTE_OK;
}
