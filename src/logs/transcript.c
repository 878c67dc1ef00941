/* DSTC6 track 2 text: "U: ..." and "S: ..." lines, and an empty line after each dialog. */
#include "logs/formats.h"

enum { MOST_SPEAKER_BYTES = 40, LINES_TO_RECOGNISE = 12 };

/* Takes "NAME:" off the front of the line. Empty if there is none. */
static rp_span cut_speaker(rp_span *line) {
    const char *colon = memchr(line->text, ':', RP_MIN(line->length, MOST_SPEAKER_BYTES));
    rp_span name = colon ? rp_span_trim(rp_span_cut(line, ':')) : (rp_span){"", 0};
    *line = rp_span_trim(*line);
    return name;
}

static rp_speaker speaker_named(const riposte_read_options *options, rp_span name) {
    if (!options->agents && !options->customers && name.length == 1) {
        if (*name.text == 'S') return RP_STAFF;
        if (*name.text == 'U') return RP_CUSTOMER;
    }
    rp_name folded = rp_name_of(name);
    if (rp_name_rank(&folded, "sref")) return RP_STAFF;
    rp_speaker speaker = rp_speaker_of(options, name, (rp_span){"", 0});
    if (speaker == RP_EVENT && rp_name_rank(&folded, "system")) return RP_BOT;
    return speaker ? speaker : RP_CUSTOMER;
}

/* The title of a table may look like a few turns. */
bool rp_is_transcript(rp_source source) {
    bool known = false;
    rp_span line;
    int i = 0;
    for (; i < LINES_TO_RECOGNISE && rp_source_filled_line(&source, &line); i++) {
        rp_span name = cut_speaker(&line);
        if (i == 0 && (rp_span_is(name, "U") || rp_span_is(name, "S"))) return true;
        if (!name.length) return false;
        for (size_t at = 0; at < name.length; at++)
            if (strchr(",;\t|\"", name.text[at])) return false;
        known |= rp_usual_speaker(name) || rp_span_starts(name, "S_");
    }
    return known || i > 1;
}

/* `after_q` says whether the line above was a "Q:", which makes an "A:" the answer. */
static riposte_status read_turn(rp_reader *reader, rp_span text, bool *after_q,
                                riposte_error *error) {
    rp_span name = cut_speaker(&text);
    if (!name.length)
        return RP_FAIL(RIPOSTE_BAD_INPUT, "this line has no speaker; start it with \"U: \" for "
                                          "the customer or \"S: \" for the agent");
    if (name.length > 1 && strcmp(rp_name_of(name).text, "shyp") == 0) {
        rp_reader_note(reader, RP_DROPPED_HYPOTHESIS);
        return RIPOSTE_OK;
    }
    if (rp_span_is(text, "__UNDISCLOSED__") || rp_span_is(text, "__MISSING__")) {
        rp_reader_note(reader, RP_CHANGED_HIDDEN);
        text.length = 0;
    }
    riposte_turn turn = {0};
    RP_TRY(rp_reader_copy(reader, text, &turn.text, error));
    bool answers = *after_q && rp_span_is(name, "A");
    *after_q = rp_span_is(name, "Q");
    rp_speaker speaker = answers ? RP_STAFF : speaker_named(reader->options, name);
    return rp_reader_add(reader, speaker, turn, error);
}

riposte_status rp_read_transcript(rp_reader *reader, riposte_error *error) {
    reader->file.format = "DSTC6 text";
    rp_source_plain_spaces(&reader->source);
    bool after_q = false;
    for (rp_span line; rp_source_line(&reader->source, &line);) {
        line = rp_span_trim(line);
        RP_TRY(line.length ? read_turn(reader, line, &after_q, error)
                           : rp_reader_end_turns(reader, error));
        rp_source_release(&reader->source);
    }
    return rp_reader_end_turns(reader, error);
}
