#include "task/transcript.h"

#include "task/results.h"

#include <strings.h>

typedef struct {
    rp_transcript *transcript;
    const rp_schema *schema;
    rp_range cells, records; /* the results in force */
    bool fresh;              /* nobody has spoken since they came, so more will join them */
    bool json_calls;
} reader;

/* bAbI and DSTC6 write an empty turn as this word. */
static bool is_silence(const char *text) {
    text += strspn(text, " \t\r\n");
    return !*text || !strcasecmp(text, "<silence>");
}

static rp_step *add_step(reader *from, rp_step_type type, const riposte_turn *turn,
                         const char *text) {
    rp_transcript *transcript = from->transcript;
    uint32_t cells = (uint32_t)transcript->cells.count,
             records = (uint32_t)transcript->records.count;
    rp_step *step = &transcript->steps[transcript->step_count++];
    *step = (rp_step){type,
                      turn,
                      rp_span_of(text),
                      .own_cells = {cells, cells},
                      .own_records = {records, records},
                      .cells = from->cells,
                      .records = from->records,
                      .tool = RP_ABSENT,
                      .record = RP_ABSENT};
    return step;
}

static riposte_status add_words(reader *from, const riposte_turn *turn, riposte_error *error) {
    rp_step *step = add_step(from, turn->role == RIPOSTE_USER ? RP_USER_STEP : RP_SPEECH_STEP, turn,
                             turn->text);
    rp_term ring[RP_MOST_TERMS];
    size_t count = 0, at = 0;
    if (step->text.length > UINT32_MAX) step->text.length = UINT32_MAX;
    for (rp_term term; rp_next_term(step->text, &at, &term);) ring[count++ % RP_MOST_TERMS] = term;
    step->term_count = (uint16_t)RP_MIN(count, (size_t)RP_MOST_TERMS);
    RP_NEW(from->transcript->pool, step->terms, step->term_count);
    for (size_t i = 0; i < step->term_count; i++)
        step->terms[i] = ring[(count - step->term_count + i) % RP_MOST_TERMS];
    from->fresh = false;
    return RIPOSTE_OK;
}

static riposte_status located(riposte_status status, const reader *from, const riposte_turn *turn,
                              riposte_error *error) {
    const char *file = from->transcript->dialog->file;
    if (status == RIPOSTE_BAD_INPUT && file) rp_error_locate(error, "%s:%u", file, turn->line);
    return status;
}

static riposte_status add_result(reader *from, const riposte_turn *turn, riposte_error *error) {
    rp_transcript *transcript = from->transcript;
    rp_step *step = add_step(from, RP_RESULT_STEP, turn, turn->text);
    RP_TRY(located(rp_read_result(transcript, from->schema, !from->json_calls, step, error), from,
                   turn, error));
    step->own_cells.to = (uint32_t)transcript->cells.count;
    step->own_records.to = (uint32_t)transcript->records.count;
    if (!from->fresh || from->cells.to - from->cells.from > RP_MOST_CELLS) {
        from->cells = step->own_cells;
        from->records = step->own_records;
    }
    from->cells.to = step->own_cells.to;
    from->records.to = step->own_records.to;
    from->fresh = true;
    step->cells = from->cells;
    step->records = from->records;
    return RIPOSTE_OK;
}

/* Parallel calls are read one after the other, each with its result. Steps past the turns used. */
static riposte_status add_calls(reader *from, size_t *at, riposte_error *error) {
    const riposte_dialog *dialog = from->transcript->dialog;
    const riposte_turn *turn = &dialog->turns[*at], *results = turn + 1;
    size_t count = 0;
    while (count < turn->call_count && *at + 1 + count < dialog->turn_count &&
           results[count].role == RIPOSTE_TOOL)
        count++;
    for (size_t i = 0; i < RP_MIN(turn->call_count, (size_t)RP_MOST_TURNS); i++) {
        const riposte_call *call = &turn->calls[i];
        rp_step *step = add_step(from, RP_CALL_STEP, turn, call->name ? call->name : "");
        uint32_t tool = rp_numbering_find(&from->schema->tool_keys, rp_value_of(step->text).key);
        from->json_calls = tool == RP_ABSENT || !from->schema->tools.items[tool].textual;
        RP_TRY(located(rp_read_arguments(from->transcript, call, error), from, turn, error));
        step->own_cells.to = (uint32_t)from->transcript->cells.count;
        size_t answer = i < count && !(call->id && results[i].call_id) ? i : count;
        for (size_t j = 0; call->id && j < count; j++)
            if (results[j].call_id && !strcmp(results[j].call_id, call->id) &&
                (answer == count || j == i))
                answer = j;
        if (answer < count) RP_TRY(add_result(from, &results[answer], error));
    }
    *at += count;
    return RIPOSTE_OK;
}

riposte_status rp_transcript_read(rp_pool *pool, const rp_schema *schema,
                                  const riposte_dialog *dialog, rp_transcript *transcript,
                                  riposte_error *error) {
    *transcript = (rp_transcript){pool, dialog};
    reader from = {transcript, schema};
    size_t first = dialog->turn_count - RP_MIN(dialog->turn_count, (size_t)RP_MOST_TURNS), room = 0;
    for (size_t i = first; i < dialog->turn_count; i++)
        room += 1 + 2 * RP_MIN(dialog->turns[i].call_count, (size_t)RP_MOST_TURNS);
    RP_NEW(pool, transcript->steps, room);
    for (size_t i = 0; i < schema->tools.count; i++)
        from.json_calls |= !schema->tools.items[i].textual;
    for (size_t i = first; i < dialog->turn_count; i++) {
        const riposte_turn *turn = &dialog->turns[i];
        if (turn->role == RIPOSTE_TOOL) RP_TRY(add_result(&from, turn, error));
        else if (turn->role == RIPOSTE_AGENT && turn->call_count)
            RP_TRY(add_calls(&from, &i, error));
        else if (!is_silence(turn->text)) RP_TRY(add_words(&from, turn, error));
    }
    return RIPOSTE_OK;
}

static bool next_word(rp_span text, size_t *at, rp_span *word) {
    while (*at < text.length && (unsigned char)text.text[*at] <= ' ') ++*at;
    *word = (rp_span){text.text + *at, 0};
    while (*at < text.length && (unsigned char)text.text[*at] > ' ') ++*at, word->length++;
    return word->length > 0;
}

uint64_t rp_opening_key(const rp_step *step, rp_span *word) {
    size_t at = 0;
    next_word(step->text, &at, word);
    return rp_value_of(*word).key;
}

size_t rp_split_call(const rp_schema *schema, const rp_step *step, size_t expected,
                     rp_span values[RP_MOST_SLOTS]) {
    size_t at = 0, count = 0, kept = 0;
    rp_span word;
    next_word(step->text, &at, &word);
    while (count < RP_MOST_SLOTS && next_word(step->text, &at, &word)) values[count++] = word;
    if (count == expected) return count;
    for (size_t i = 0, last; i < count; i = last + 1) {
        rp_span longest = values[last = i];
        for (size_t j = i + 1; j < count; j++) {
            rp_span run = {longest.text,
                           (size_t)(values[j].text - longest.text) + values[j].length};
            uint64_t key = rp_value_of(run).key;
            if (rp_numbering_find(&schema->phrases, key) == RP_ABSENT) break;
            if (rp_schema_meaning(schema, key) == RP_ABSENT) continue;
            longest = run;
            last = j;
        }
        values[kept++] = longest;
    }
    return kept;
}

/* Its cells come after all others, outside any range of results. */
static riposte_status bind_text_call(rp_transcript *transcript, const rp_schema *schema,
                                     rp_step *step, riposte_error *error) {
    uint32_t number = rp_numbering_find(&schema->tool_keys, rp_opening_key(step, &(rp_span){0}));
    if (number == RP_ABSENT || !schema->tools.items[number].textual) return RIPOSTE_OK;
    const rp_tool *tool = &schema->tools.items[number];
    rp_span values[RP_MOST_SLOTS];
    size_t count = rp_split_call(schema, step, tool->argument_count, values);
    step->type = RP_CALL_STEP;
    step->tool = number;
    step->own_cells.from = (uint32_t)transcript->cells.count;
    for (size_t i = 0; i < RP_MIN(count, tool->argument_count); i++) {
        const rp_argument *argument = &tool->arguments[i];
        if (!argument->required && rp_key_of(argument->blank) == rp_value_of(values[i]).key)
            continue;
        rp_span name = rp_span_of(schema->fields.items[argument->slot].name);
        RP_TRY(rp_add_cell(transcript, name, values[i], true, error));
    }
    step->own_cells.to = (uint32_t)transcript->cells.count;
    return RIPOSTE_OK;
}

riposte_status rp_transcript_bind(rp_transcript *transcript, const rp_schema *schema,
                                  riposte_error *error) {
    for (size_t i = 0; i < transcript->step_count; i++) {
        rp_step *step = &transcript->steps[i];
        if (step->type == RP_SPEECH_STEP) RP_TRY(bind_text_call(transcript, schema, step, error));
        else if (step->type == RP_CALL_STEP && step->turn->call_count)
            step->tool = rp_numbering_find(&schema->tool_keys, rp_value_of(step->text).key);
        for (uint32_t at = step->own_cells.from; at < step->own_cells.to; at++) {
            rp_cell *cell = &transcript->cells.items[at];
            cell->field = rp_numbering_find(&schema->field_keys, cell->name_key);
        }
        if (step->type == RP_RESULT_STEP) RP_TRY(rp_order_records(transcript, schema, step, error));
    }
    return RIPOSTE_OK;
}

riposte_status rp_transcribe(rp_pool *pool, const rp_schema *schema, const riposte_dialog *dialog,
                             const rp_day *today, rp_transcript *transcript, riposte_error *error) {
    RP_TRY(rp_transcript_read(pool, schema, dialog, transcript, error));
    RP_TRY(rp_transcript_bind(transcript, schema, error));
    return rp_transcript_mark(transcript, schema, today, error);
}

const rp_cell *rp_record_cell(const rp_transcript *transcript, uint32_t record, uint32_t field) {
    if (record >= transcript->records.count) return NULL;
    const rp_cell *cells = transcript->cells.items;
    for (uint32_t at = transcript->records.items[record].first; at != RP_ABSENT;
         at = cells[at].next)
        if (cells[at].field == field) return &cells[at];
    return NULL;
}

const rp_cell *rp_call_cell(const rp_transcript *transcript, const rp_step *call, uint32_t slot) {
    for (uint32_t at = call->own_cells.from; at < call->own_cells.to; at++)
        if (transcript->cells.items[at].field == slot) return &transcript->cells.items[at];
    return NULL;
}

bool rp_step_says(const rp_step *step, uint64_t key) {
    for (size_t i = 0; i < step->mention_count; i++)
        if (step->mentions[i].value.key == key) return true;
    for (size_t i = 0; i < step->guess_count; i++)
        if (step->guesses[i].value.key == key) return true;
    return false;
}
