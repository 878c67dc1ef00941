/* Turns as "NAME: ..." lines. In a file, as in DSTC6 track 2, an empty line ends a dialog. */
#include "logs/transcript.h"

#include "logs/clean.h"
#include "logs/formats.h"

enum { MOST_SPEAKER_BYTES = 40, MOST_STAMP_BYTES = 40, LINES_TO_RECOGNISE = 12 };

/* The length of a time at the start, such as "[10:02]", "(1/2/24 10:02 AM)" or "10:02:33 - ". */
static size_t stamp_length(rp_span text) {
    size_t most = RP_MIN(text.length, (size_t)MOST_STAMP_BYTES), length = 0;
    bool bracketed = most > 1 && strchr("[(", *text.text) && rp_is_digit(text.text[1]);
    if (bracketed) {
        while (length < most && !strchr("])", text.text[length])) length++;
        return length < most ? length + 1 : 0;
    }
    while (length < most && strchr("0123456789:./-, ", text.text[length])) length++;
    const char *colon = memchr(text.text, ':', length);
    if (!colon || colon == text.text || !rp_is_digit(colon[-1]) || !rp_is_digit(colon[1])) return 0;
    rp_span rest = rp_span_from(text, length);
    return length + 2 * (size_t)(rp_span_starts(rest, "AM ") || rp_span_starts(rest, "PM "));
}

/* Takes "NAME:" off the front of the line, with a time before or after the name. Empty if there is
 * none. */
static rp_span cut_speaker(rp_span *line) {
    rp_span rest = rp_span_trim(rp_span_from(*line, stamp_length(*line))), name = {rest.text, 0};
    size_t most = RP_MIN(rest.length, (size_t)MOST_SPEAKER_BYTES), stamp = 0;
    for (; name.length < most && rest.text[name.length] != ':'; name.length++)
        if (strchr("[(", rest.text[name.length]) &&
            (stamp = stamp_length(rp_span_from(rest, name.length))))
            break;
    rest = rp_span_from(rest, name.length + stamp);
    if (name.length == most || !rp_span_starts(rest, ":")) return rp_span_of("");
    *line = rp_span_trim(rp_span_from(rest, 1));
    return rp_span_trim(name);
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
    bool known = false, sides[RP_SPEAKER_KINDS] = {0};
    rp_span line;
    int i = 0;
    for (; i < LINES_TO_RECOGNISE && rp_source_filled_line(&source, &line); i++) {
        rp_span name = cut_speaker(&line);
        if (i == 0 && (rp_span_is(name, "U") || rp_span_is(name, "S"))) return true;
        if (!name.length) return sides[RP_CUSTOMER] && sides[RP_STAFF];
        sides[rp_usual_speaker(name)] = true;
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

bool rp_holds_transcript(rp_span text) {
    bool sides[RP_SPEAKER_KINDS] = {0};
    for (bool first = true; text.length; first = false) {
        rp_span line = rp_span_cut(&text, '\n');
        rp_speaker speaker = rp_usual_speaker(cut_speaker(&line));
        if (first && !speaker) return false;
        sides[speaker] = true;
    }
    return sides[RP_CUSTOMER] && (sides[RP_STAFF] || sides[RP_BOT]);
}

static riposte_status add_said(rp_reader *reader, rp_speaker speaker, rp_span said,
                               riposte_error *error) {
    riposte_turn turn = {0};
    said = rp_span_trim(said);
    if (!speaker || !said.length) {
        if (said.length) rp_reader_note(reader, RP_DROPPED_NO_SPEAKER);
        return RIPOSTE_OK;
    }
    if (speaker == RP_TOOL_RESULT) speaker = RP_EVENT;
    RP_TRY(rp_clean_message(reader, said, rp_span_of(""), &speaker, &turn, error));
    return rp_reader_add(reader, speaker, turn, error);
}

riposte_status rp_add_transcript(rp_reader *reader, rp_span text, riposte_error *error) {
    const riposte_read_options *options = reader->options;
    rp_speaker speaker = RP_UNKNOWN_SPEAKER;
    rp_span said = {text.text, 0};
    while (text.length) {
        rp_span line = rp_span_cut(&text, '\n'), words = line, name = cut_speaker(&words);
        if (rp_usual_speaker(name) || rp_is_listed(options->agents, name) ||
            rp_is_listed(options->customers, name)) {
            RP_TRY(add_said(reader, speaker, said, error));
            speaker = rp_speaker_of(options, name, rp_span_of(""));
            said = words;
        } else said.length = (size_t)(line.text + line.length - said.text);
    }
    return add_said(reader, speaker, said, error);
}
