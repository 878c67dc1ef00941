/* Dialog bAbI: numbered lines of the user's text, a tab and the agent's; no tab marks a fact. */
#include "logs/facts.h"
#include "logs/formats.h"

bool rp_is_babi(rp_source source) {
    rp_span line;
    if (!rp_source_filled_line(&source, &line) || rp_cut_line_number(&line) != 1) return false;
    if (!line.length || *line.text == '\t') return false;
    return !rp_source_filled_line(&source, &line) || rp_cut_line_number(&line);
}

/* Knowledge bases and candidate lists number every line 1, with no empty lines between. */
static bool is_list(rp_source source) {
    rp_span first, second;
    rp_fact_line fact;
    if (!rp_source_filled_line(&source, &first) || !rp_source_line(&source, &second)) return false;
    return rp_cut_line_number(&second) == 1 && (!memchr(first.text, '\t', first.length) ||
                                                (rp_fact_split(first, &fact) && fact.marked));
}

static riposte_status read_line(rp_reader *reader, rp_fact_run *facts, rp_span line,
                                riposte_error *error) {
    rp_fact_line fact;
    bool has_tab = memchr(line.text, '\t', line.length);
    rp_span reply = line;
    rp_span said = rp_span_trim(rp_span_cut(&reply, '\t'));
    bool tabbed_fact = has_tab && rp_fact_split(line, &fact) && fact.marked &&
                       fact.field.text + fact.field.length == said.text + said.length;
    if (!has_tab || tabbed_fact) return rp_fact_run_add(reader, facts, rp_span_trim(line), error);
    RP_TRY(rp_fact_run_end(reader, facts, error));
    RP_TRY(rp_reader_say(reader, RP_CUSTOMER, said, error));
    /* Further columns hold ParlAI's rewards and candidates. */
    reply = rp_span_trim(rp_span_cut(&reply, '\t'));
    return reply.length ? rp_reader_say(reader, RP_STAFF, reply, error) : RIPOSTE_OK;
}

/* The last line of a dialog that waits for its reply has no tab, yet is no fact. */
static riposte_status end_dialog(rp_reader *reader, rp_fact_run *facts, riposte_error *error) {
    rp_span text = {facts->text.items, facts->text.count};
    const char *newline = text.length ? memrchr(text.text, '\n', text.length) : NULL;
    rp_span last = newline ? rp_span_from(text, (size_t)(newline + 1 - text.text)) : text;
    rp_fact_line fact;
    const riposte_turn *turn =
        reader->turns.count ? &reader->turns.items[reader->turns.count - 1] : NULL;
    bool called = turn && rp_is_api_call(rp_span_of(turn->text));
    bool said = last.length && !rp_is_api_call(last) &&
                !(rp_fact_split(last, &fact) && (fact.marked || newline || called));
    if (said) facts->text.count = newline ? (size_t)(newline - text.text) : 0;
    RP_TRY(rp_fact_run_end(reader, facts, error));
    if (said) RP_TRY(rp_reader_say(reader, RP_CUSTOMER, last, error));
    return rp_reader_end_turns(reader, error);
}

riposte_status rp_read_babi(rp_reader *reader, riposte_error *error) {
    reader->file.format = "dialog bAbI";
    reader->file.task_corpus = true;
    rp_source_plain_spaces(&reader->source);
    if (is_list(reader->source))
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this is a knowledge base or a list of candidates, not "
                                          "dialogs; give a knowledge base with --kb");
    rp_fact_run facts = {0};
    for (rp_span line; rp_source_line(&reader->source, &line);) {
        rp_span trimmed = rp_span_trim(line);
        if (!trimmed.length) continue;
        line = rp_span_from(line, (size_t)(trimmed.text - line.text));
        size_t number = rp_cut_line_number(&line);
        if (!number)
            return RP_FAIL(RIPOSTE_BAD_INPUT, "this line has no number; write a number, the "
                                              "user's text, a tab and the agent's text");
        if (number == 1) RP_TRY(end_dialog(reader, &facts, error));
        RP_TRY(read_line(reader, &facts, line, error));
        rp_source_release(&reader->source);
    }
    return end_dialog(reader, &facts, error);
}
