#include "logs/facts.h"

static const char *find_marked_word(rp_span line) {
    for (size_t at = 1; at + 2 < line.length; at++)
        if (line.text[at + 1] == '_' && (line.text[at] | 32) == 'r' &&
            rp_is_blank(line.text[at - 1]))
            return line.text + at;
    return NULL;
}

static rp_span cut_word(rp_span *rest) {
    size_t length = 0;
    while (length < rest->length && !rp_is_blank(rest->text[length])) length++;
    rp_span word = {rest->text, length};
    *rest = rp_span_trim(rp_span_from(*rest, length));
    return word;
}

bool rp_fact_split(rp_span line, rp_fact_line *fact) {
    line = rp_span_trim(line);
    if (rp_is_api_call(line)) return false;
    const char *field = find_marked_word(line);
    const char *tab = memchr(line.text, '\t', line.length);
    *fact = (rp_fact_line){.marked = field != NULL};
    if (tab && tab != memrchr(line.text, '\t', line.length)) {
        fact->entity = rp_span_trim(rp_span_cut(&line, '\t'));
        fact->field = rp_span_trim(rp_span_cut(&line, '\t'));
    } else {
        if (!field && tab)
            field =
                memrchr(line.text, ' ', rp_span_trim((rp_span){line.text, tab - line.text}).length);
        if (!field) field = memchr(line.text, ' ', line.length);
        if (!field) return false;
        fact->entity = rp_span_trim((rp_span){line.text, (size_t)(field - line.text)});
        line = rp_span_trim(rp_span_from(line, (size_t)(field - line.text)));
        fact->field = cut_word(&line);
    }
    fact->value = rp_span_trim(line);
    return fact->entity.length && fact->field.length && fact->value.length;
}

/* Facts come entity by entity, so the last one's name is usually there to share. */
riposte_status rp_facts_add(rp_pool *pool, rp_facts *facts, const rp_fact_line *fact,
                            riposte_error *error) {
    const char *entity = facts->count ? facts->items[facts->count - 1].entity : NULL;
    if (!entity || !rp_span_is(fact->entity, entity))
        entity = rp_pool_copy(pool, fact->entity.text, fact->entity.length);
    rp_fact made = {entity, rp_pool_copy(pool, fact->field.text, fact->field.length),
                    rp_pool_copy(pool, fact->value.text, fact->value.length)};
    RP_NEED(made.entity && made.field && made.value);
    RP_PUSH(pool, *facts, made);
    return RIPOSTE_OK;
}

size_t rp_cut_line_number(rp_span *line) {
    size_t number = 0, at = 0;
    while (at < RP_MIN(line->length, 9) && rp_is_digit(line->text[at]))
        number = number * 10 + (size_t)(line->text[at++] - '0');
    rp_span rest = rp_span_from(*line, at);
    if (!number || (rest.length && rp_span_trim(rest).text == rest.text)) return 0;
    *line = rest;
    return number;
}

riposte_status rp_fact_run_add(rp_reader *reader, rp_fact_run *run, rp_span line,
                               riposte_error *error) {
    if (run->text.count) RP_TRY(rp_buffer_append(reader->scratch, &run->text, "\n", 1, error));
    else run->line = reader->source.place;
    return rp_buffer_append(reader->scratch, &run->text, line.text, line.length, error);
}

riposte_status rp_fact_run_end(rp_reader *reader, rp_fact_run *run, riposte_error *error) {
    if (!run->text.count) return RIPOSTE_OK;
    rp_span text = {run->text.items, run->text.count};
    RP_TRY(rp_reader_say(reader, RP_TOOL_RESULT, text, error));
    reader->turns.items[reader->turns.count - 1].line = run->line;
    run->text.count = 0;
    return RIPOSTE_OK;
}
