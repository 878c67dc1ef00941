#include "generate/encoder.h"

static bool is_mark(int word) {
    return word == RP_USER_MARK || word == RP_AGENT_MARK;
}

/* The length of a context's opening stretch: up to the next turn of `speaker`. */
static int stretch_before(rp_phrase rest, int speaker) {
    int length = 0;
    while (length < rest.count && rest.words[length] != speaker) length++;
    return length;
}

/* Where the last exchange begins: at the first user turn after the last agent turn. */
static int last_exchange(rp_phrase context) {
    int start = context.count;
    for (int i = context.count - 1; i >= 0; i--) {
        if (context.words[i] == RP_AGENT_MARK) return start;
        if (context.words[i] == RP_USER_MARK) start = i;
    }
    return 0;
}

int rp_context_rows(const rp_design *design, rp_phrase context) {
    return context.count - (design->kind == RIPOSTE_SYSTEM_BASELINE ? last_exchange(context) : 0);
}

/* Moves every state over one speaker's next stretch of its history, if there is one. */
static riposte_status read_stretches(const rp_pass *pass, rp_phrase *histories, bool by_agent,
                                     rp_state state, bool *more, riposte_error *error) {
    const rp_seq2seq *model = pass->model;
    rp_sequences stretches = {0};
    *more = false;
    for (int i = 0; i < state.hidden.rows; i++) {
        rp_phrase *rest = &histories[i];
        int length = stretch_before(*rest, by_agent ? RP_USER_MARK : RP_AGENT_MARK);
        int skipped = by_agent && length; /* the decoder starts on <eos>, not on the marker */
        RP_TRY(rp_sequences_add(pass->pool, &stretches, skipped ? RP_END : -1,
                                &(rp_phrase){rest->words + skipped, length - skipped}, 1, error));
        *rest = (rp_phrase){rest->words + length, rest->count - length};
        *more |= rest->count > 0;
    }
    rp_lstm_pass reading = {by_agent ? &model->decoder : &model->encoder,
                            rp_sequences_ragged(&stretches)};
    rp_matrix x = rp_embed(pass->compute, by_agent ? model->target : model->source,
                           (rp_picks){stretches.words.items}, (int)stretches.words.count);
    rp_lstm_forward(pass->compute, &reading, x, state, state);
    return RIPOSTE_OK;
}

/* The baseline carries one state through the dialog, the encoder reading the user and the decoder
 * the agent, and learns from the last exchange only. This runs the earlier ones and cuts them off.
 */
static riposte_status carry_history(const rp_pass *pass, const rp_phrase **contexts, rp_state state,
                                    riposte_error *error) {
    int count = state.hidden.rows;
    rp_phrase *histories, *exchanges;
    RP_NEW(pass->pool, histories, count);
    RP_NEW(pass->pool, exchanges, count);
    for (int i = 0; i < count; i++) {
        rp_phrase context = (*contexts)[i];
        int start = last_exchange(context);
        histories[i] = (rp_phrase){context.words, start};
        exchanges[i] = (rp_phrase){context.words + start, context.count - start};
    }
    rp_clear(pass->compute, state.hidden);
    rp_clear(pass->compute, state.cell);
    for (bool more = true, by_agent = false; more; by_agent = !by_agent)
        RP_TRY(read_stretches(pass, histories, by_agent, state, &more, error));
    *contexts = exchanges;
    return RIPOSTE_OK;
}

/* A turn stands for the mean of its rows, or for the last. */
static riposte_status add_turn(const rp_pass *pass, int first, int end, rp_encoding *encoding,
                               riposte_error *error) {
    if (!pass->model->design.pooled) first = end - 1;
    RP_TRY(rp_sequences_begin(pass->pool, &encoding->turn_rows, error));
    for (int row = first; row < end; row++) {
        RP_TRY(rp_sequences_extend(pass->pool, &encoding->turn_rows, (rp_phrase){&row, 1}, error));
        RP_PUSH(pass->pool, encoding->shares, 1 / (float)(end - first));
    }
    return RIPOSTE_OK;
}

/* Every turn of each context, or just the last. */
static riposte_status find_turns(const rp_pass *pass, bool every, rp_encoding *encoding,
                                 riposte_error *error) {
    rp_ragged contexts = encoding->word_pass.sequences;
    RP_PUSH(pass->pool, encoding->first_turns, 0);
    for (int i = 0; i < contexts.count; i++) {
        int first = contexts.starts[i], end = contexts.starts[i + 1];
        for (int row = first + 1; row < end; row++) {
            if (!is_mark(encoding->words.words.items[row])) continue;
            if (every) RP_TRY(add_turn(pass, first, row, encoding, error));
            first = row;
        }
        if (first < end || !every) RP_TRY(add_turn(pass, first, end, encoding, error));
        RP_PUSH(pass->pool, encoding->first_turns, rp_sequences_ragged(&encoding->turn_rows).count);
    }
    return RIPOSTE_OK;
}

static rp_picks turn_picks(const rp_encoding *encoding) {
    return (rp_picks){encoding->turn_rows.words.items, encoding->turn_rows.starts.items,
                      encoding->shares.items};
}

/* The summary is the last turn, or in HRED what the sentence layer makes of them all. */
static riposte_status summarise(const rp_pass *pass, rp_matrix outputs, rp_encoding *encoding,
                                riposte_error *error) {
    bool hierarchical = pass->model->design.kind == RIPOSTE_SYSTEM_HRED;
    RP_TRY(find_turns(pass, hierarchical, encoding, error));
    rp_matrix turns = rp_temporary(pass->compute, rp_sequences_ragged(&encoding->turn_rows).count,
                                   outputs.columns);
    rp_gather(pass->compute, outputs, turn_picks(encoding), turns);
    encoding->thought.summary = turns;
    if (!hierarchical) return RIPOSTE_OK;
    rp_ragged contexts = {encoding->first_turns.items, encoding->word_pass.sequences.count};
    encoding->turn_pass = (rp_lstm_pass){&pass->model->sentences, contexts, pass->learning};
    encoding->thought.summary = rp_temporary(pass->compute, contexts.count, outputs.columns);
    rp_lstm_forward(pass->compute, &encoding->turn_pass, turns, (rp_state){0},
                    (rp_state){encoding->thought.summary});
    return RIPOSTE_OK;
}

riposte_status rp_encode(const rp_pass *pass, const rp_phrase *contexts, int count,
                         rp_encoding *encoding, riposte_error *error) {
    const rp_seq2seq *model = pass->model;
    rp_compute *compute = pass->compute;
    rp_state first = {0}, last = rp_lstm_state(compute, &model->encoder, count);
    if (model->design.kind == RIPOSTE_SYSTEM_BASELINE) {
        RP_TRY(carry_history(pass, &contexts, last, error));
        first = last;
    }
    rp_sequences *words = &encoding->words;
    RP_TRY(rp_sequences_add(pass->pool, words, -1, contexts, count, error));
    rp_matrix x =
        rp_embed(compute, model->source, (rp_picks){words->words.items}, (int)words->words.count);
    rp_drop(compute, rp_context_noise(pass), RP_SOURCE_NOISE, x);
    encoding->word_pass =
        (rp_lstm_pass){&model->encoder, rp_sequences_ragged(words), pass->learning,
                       rp_noise_between_layers(pass, RP_ENCODER_NOISE)};
    rp_matrix outputs = rp_lstm_forward(compute, &encoding->word_pass, x, first, last);
    encoding->thought.state = last;
    if (model->decoder.inputs == model->design.embedding) return RIPOSTE_OK;
    return summarise(pass, outputs, encoding, error);
}

void rp_encode_backward(const rp_pass *pass, const rp_encoding *encoding, rp_thought gradient) {
    rp_compute *compute = pass->compute;
    rp_matrix doutputs = {0};
    if (gradient.summary.data) {
        rp_matrix dturns = gradient.summary;
        if (encoding->turn_pass.lstm)
            dturns = rp_lstm_backward(compute, &encoding->turn_pass, (rp_matrix){0},
                                      (rp_state){gradient.summary}, (rp_state){0});
        doutputs = rp_zeros(compute, (int)encoding->words.words.count, dturns.columns);
        rp_scatter(compute, dturns, turn_picks(encoding), doutputs, NULL);
    }
    rp_matrix dx =
        rp_lstm_backward(compute, &encoding->word_pass, doutputs, gradient.state, (rp_state){0});
    rp_drop(compute, rp_context_noise(pass), RP_SOURCE_NOISE, dx);
    rp_embed_backward(compute, pass->model->source, (rp_picks){encoding->words.words.items}, dx);
}
