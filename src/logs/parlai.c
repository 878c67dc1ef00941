/* ParlAI text: one exchange a line, as key:value fields between tabs. */
#include "logs/formats.h"

typedef struct {
    rp_span text, labels, candidates; /* with a NULL text where absent */
    bool last;
} exchange;

static exchange parse_exchange(rp_span line) {
    exchange found = {0};
    while (line.length) {
        rp_span value = rp_span_cut(&line, '\t');
        if (!memchr(value.text, ':', value.length)) continue;
        rp_span key = rp_span_trim(rp_span_cut(&value, ':'));
        if (rp_span_is(key, "text")) found.text = value;
        else if (rp_span_is(key, "labels") || rp_span_is(key, "eval_labels")) found.labels = value;
        else if (rp_span_is(key, "label_candidates")) found.candidates = value;
        /* ParlAI ends the episode on any value at all, but whoever wrote False meant no. */
        else if (rp_span_is(key, "episode_done"))
            found.last = value.length && rp_truth_of(value) != RP_NO;
    }
    return found;
}

bool rp_is_parlai(rp_source source) {
    rp_span line;
    return rp_source_filled_line(&source, &line) && parse_exchange(line).text.text;
}

static riposte_status unescape(rp_reader *reader, rp_span value, const char **text,
                               riposte_error *error) {
    static const struct {
        const char *escape;
        char meaning;
    } escapes[] = {{"\\n", '\n'}, {"\\t", '\t'}, {"__PIPE__", '|'}};
    RP_TRY(rp_reader_copy(reader, rp_span_trim(value), text, error));
    char *out = (char *)*text;
    for (const char *in = out; *in; out++) {
        size_t length = 1;
        char meaning = *in;
        for (size_t i = 0; (*in == '\\' || *in == '_') && i < RP_COUNT(escapes); i++) {
            if (strncmp(in, escapes[i].escape, strlen(escapes[i].escape)) != 0) continue;
            length = strlen(escapes[i].escape);
            meaning = escapes[i].meaning;
        }
        *out = meaning;
        in += length;
    }
    *out = '\0';
    return RIPOSTE_OK;
}

static riposte_status add_turn(rp_reader *reader, rp_speaker speaker, rp_span value,
                               riposte_error *error) {
    riposte_turn turn = {0};
    RP_TRY(unescape(reader, value, &turn.text, error));
    return rp_reader_add(reader, speaker, turn, error);
}

static riposte_status end_episode(rp_reader *reader, rp_span candidates, riposte_error *error) {
    RP_ARRAY(riposte_candidate) list = {0};
    while (candidates.length) {
        riposte_candidate candidate = {.id = rp_pool_format(reader->pool, "%zu", list.count + 1)};
        RP_NEED(candidate.id);
        RP_TRY(unescape(reader, rp_span_cut(&candidates, '|'), &candidate.text, error));
        RP_PUSH(reader->pool, list, candidate);
    }
    riposte_dialog dialog = {.candidates = list.items, .candidate_count = list.count};
    RP_TRY(rp_reader_end_dialog(reader, dialog, error));
    rp_source_release(&reader->source);
    return RIPOSTE_OK;
}

riposte_status rp_read_parlai(rp_reader *reader, riposte_error *error) {
    reader->file.format = "ParlAI text";
    exchange found = {0};
    for (rp_span line; rp_source_filled_line(&reader->source, &line);) {
        found = parse_exchange(line);
        if (!found.text.text && !found.labels.text)
            return RP_FAIL(RIPOSTE_BAD_INPUT, "this line has no text: or labels: field; write "
                                              "each exchange on one line, with \\n for a newline");
        if (found.text.text) RP_TRY(add_turn(reader, RP_CUSTOMER, found.text, error));
        if (found.labels.length)
            RP_TRY(add_turn(reader, RP_STAFF, rp_span_cut(&found.labels, '|'), error));
        if (found.last) RP_TRY(end_episode(reader, found.candidates, error));
    }
    return reader->turns.count ? end_episode(reader, found.candidates, error) : RIPOSTE_OK;
}
